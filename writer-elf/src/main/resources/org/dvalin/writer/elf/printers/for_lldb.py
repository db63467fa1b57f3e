# The printers as lldb calls them.
import lldb

MAX_CHILDREN = 10000
MAX_TEXT = 600
COMPOSITES = lldb.eTypeClassClass | lldb.eTypeClassStruct | lldb.eTypeClassUnion


def is_encoded(type_):
    return (type_.name or "").rpartition("::")[2].startswith(ENCODED)


def is_object_type(type_):
    """Whether a class, or the first implementor of an interface, starts with the object header."""
    while type_.GetTypeClass() & COMPOSITES and type_.name != HEADER:
        is_interface = type_.GetTypeClass() == lldb.eTypeClassUnion
        type_ = (type_.GetFieldAtIndex(0) if is_interface else type_.GetDirectBaseClassAtIndex(0)).GetType()
    return type_.name == HEADER


def is_reference(type_, _=None):
    return type_.IsPointerType() and (is_encoded(type_.GetPointeeType()) or is_object_type(type_.GetPointeeType()))


class LldbHeap(Heap):
    def __init__(self, value):
        super().__init__()
        self.value = value

    def read(self, address, size):
        error = lldb.SBError()
        data = self.value.GetProcess().ReadMemory(address % (1 << 64), size, error) if size else b""
        if error.Fail() or len(data) != size:
            raise Unreadable()
        return data

    def register(self, name):
        frame = self.value.GetFrame() or self.value.GetProcess().GetSelectedThread().GetSelectedFrame()
        return frame.FindRegister(name).GetValueAsUnsigned()

    def read_global(self, name):
        return self.value.GetTarget().FindFirstGlobalVariable(name).GetValueAsSigned()

    def find_layout(self, name):
        type_ = self.value.GetTarget().FindFirstType(name)
        return self.layout_of(type_) if type_ else None

    def layout_of(self, type_):
        inherited = self.layout_of(type_.bases[0].GetType()) if type_.bases else Layout([], [])
        members = [] if type_.GetTypeClass() == lldb.eTypeClassUnion else type_.fields
        fields = [self.field_of(member, type_.name) for member in members]
        return Layout([type_.name] + inherited.lineage, inherited.fields + fields)

    @staticmethod
    def field_of(member, class_name):
        type_ = member.GetType().GetArrayElementType() if member.GetType().IsArrayType() else member.GetType()
        kind = "reference" if is_reference(type_) else primitive_kind(type_)
        # lldb ignores the DW_AT_byte_size of a pointer type.
        if (class_name, member.name) == (HEADER, "hub"):
            size = HUB_SIZE
        else:
            size = REFERENCE_SIZE if is_encoded(type_.GetPointeeType()) else type_.size
        return Field(member.name, member.byte_offset, size, kind, type_)


def primitive_kind(type_):
    # lldb replaces the name of a base type with that of the C type of the same size.
    names = {"bool": "?", "signed char": "b", "char": "b", "unsigned short": "character", "char16_t": "character"}
    return names.get(type_.name) or PRIMITIVE_KINDS.get(type_.name)


def object_of(value):
    value = value.GetNonSyntheticValue()
    view, target = View(LldbHeap(value)), value.GetType().GetPointeeType()
    address = view.decode(value.unsigned % (1 << 8 * REFERENCE_SIZE)) if is_encoded(target) else value.unsigned
    return view.object(address, target.name.replace(ENCODED, "", 1))


def summary(value, _):
    try:
        return object_text(object_of(value), MAX_TEXT)
    except DAMAGE:
        return "<no object here>"


class Children:
    """Lets paths such as this->list[0] and the trees of IDEs follow encoded references."""

    def __init__(self, value, _):
        self.value = value
        self.children = None

    def update(self):
        self.children = None
        return False

    def has_children(self):
        return True

    def named_slots(self):
        if self.children is None:
            self.children = []
            try:
                shape = shape_of(object_of(self.value), 0)
                for index, part in enumerate(itertools.islice(shape.parts, MAX_CHILDREN)):
                    if shape.style == "map":
                        self.children.append(("[%s]" % slot_text(part[0], 40, ()), part[1]))
                    else:
                        self.children.append((part.field.name if shape.style == "fields" else "[%d]" % index, part))
            except DAMAGE:
                pass
        return self.children

    def num_children(self):
        return len(self.named_slots())

    def get_child_index(self, name):
        return next((index for index, (label, _) in enumerate(self.named_slots()) if label == name), -1)

    def get_child_at_index(self, index):
        name, slot = self.named_slots()[index]
        return self.value.CreateValueFromAddress(name, slot.address, slot.field.type)


def __lldb_init_module(debugger, _):
    match = "-w dvalin --recognizer-function %s.is_reference" % __name__
    debugger.HandleCommand("type summary add -F %s.summary %s" % (__name__, match))
    debugger.HandleCommand("type synthetic add -l %s.Children %s" % (__name__, match))
    debugger.HandleCommand("type category enable dvalin")
    if min(REFERENCE_SIZE, HUB_SIZE) < 8:
        # lldb's expression compiler widens 4-byte pointers, and then reads every later field at a wrong offset.
        for alias in ("p", "print"):
            debugger.HandleCommand("command unalias " + alias)
            debugger.HandleCommand("command alias %s frame variable" % alias)
