# The printers as gdb calls them.
import gdb
import gdb.printing

COMPOSITES = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)


def name_of(type_):
    # gdb respells names that parse as C++, such as "int[]".
    return (type_.name or "").replace(" [", "[")


def is_object_type(type_):
    """Whether a class, or the first implementor of an interface, starts with the object header."""
    while type_.code in COMPOSITES and name_of(type_) != HEADER:
        fields = type_.fields()
        if not fields or not (fields[0].is_base_class or type_.code == gdb.TYPE_CODE_UNION):
            return False
        type_ = fields[0].type.strip_typedefs()
    return name_of(type_) == HEADER


def is_encoded(type_):
    return name_of(type_).rpartition("::")[2].startswith(ENCODED)


class GdbHeap(Heap):
    def __init__(self, objfile):
        super().__init__()
        self.objfile = objfile

    def read(self, address, size):
        try:
            return bytes(gdb.selected_inferior().read_memory(address, size))
        except (gdb.error, OverflowError) as error:
            raise Unreadable() from error

    def register(self, name):
        return int(gdb.selected_frame().read_register(name))

    def read_global(self, name):
        symbol = self.objfile.lookup_global_symbol(name)
        return int(symbol.value()) if symbol else 0

    def find_layout(self, name):
        finders = (self.objfile.lookup_global_symbol, self.objfile.lookup_static_symbol)
        for spelling, find in itertools.product((name, name.replace("[", " [", 1)), finders):
            symbol = find(spelling, gdb.SYMBOL_STRUCT_DOMAIN)
            if symbol:
                return self.layout_of(symbol.type)
        return None

    def layout_of(self, type_):
        lineage, fields = [name_of(type_)], []
        for member in type_.fields() if type_.code == gdb.TYPE_CODE_STRUCT else []:
            if member.is_base_class:
                inherited = self.layout_of(member.type.strip_typedefs())
                lineage, fields = lineage + inherited.lineage, inherited.fields + fields
            elif hasattr(member, "bitpos"):
                fields.append(self.field_of(member))
        return Layout(lineage, fields)

    @staticmethod
    def field_of(member):
        type_ = member.type.target() if member.type.code == gdb.TYPE_CODE_ARRAY else member.type
        is_reference = type_.code == gdb.TYPE_CODE_PTR and (is_encoded(type_.target()) or is_object_type(type_.target()))
        kind = "reference" if is_reference else PRIMITIVE_KINDS.get(type_.name)
        return Field(member.name, member.bitpos // 8, type_.sizeof, kind, type_)


class Text:
    def __init__(self, text):
        self.text = text

    def to_string(self):
        charset = gdb.host_charset() if hasattr(gdb, "host_charset") else "ascii"
        return self.text.encode(charset, "backslashreplace").decode(charset)


class Printer:
    """
    gdb prints each child while the generator that gave it is paused, and would follow references without end. So a
    child is printed as one bounded text while it is the one being given. An IDE that opens it later gets its children.
    """

    given = None

    def __init__(self, source, shape):
        self.source, self.shape = source, shape

    def ancestors(self):
        address, ancestors = Printer.given or (None, ())
        return ancestors if address == self.source.address else ()

    def to_string(self):
        ancestors = self.ancestors()
        return Text(object_text(self.source, ancestors=ancestors) if ancestors else self.shape.title).to_string()

    def display_hint(self):
        return None if self.shape.style == "fields" else self.shape.style

    def children(self):
        return iter(()) if self.ancestors() else self.give_children()

    def give_children(self):
        is_map = self.shape.style == "map"
        for index, part in enumerate(parts_of(shape_of(self.source, 0))):
            if part is None:
                yield from [("[%d]" % index, UNREADABLE)] * (2 if is_map else 1)
                return
            for slot in part if is_map else [part]:
                yield from self.give(slot.field.name if self.shape.style == "fields" else "[%d]" % index, slot)

    def give(self, name, slot):
        try:
            Printer.given = (slot.view.decode(slot.bits()), (self.source.address,))
            yield name, gdb.Value(slot.address).cast(slot.field.type.pointer()).dereference()
        except Unreadable:
            yield name, UNREADABLE
        finally:
            Printer.given = None


class Printers(gdb.printing.PrettyPrinter):
    def __init__(self, objfile):
        super().__init__("dvalin")
        self.heap = GdbHeap(objfile)

    def __call__(self, value):
        type_ = value.type.strip_typedefs()
        is_pointer = type_.code == gdb.TYPE_CODE_PTR
        target = type_.target().strip_typedefs() if is_pointer else type_
        if not (is_encoded(target) or is_object_type(target)) or not (is_pointer or value.address):
            return None
        try:
            view = View(self.heap)
            address = int(value if is_pointer else value.address)
        except gdb.error:
            # There is no process, or the value is optimized out. gdb says so best.
            return None
        if is_pointer and is_encoded(target):
            address = view.decode(address)
        try:
            source = view.object(address, name_of(target).replace(ENCODED, "", 1))
        except DAMAGE:
            return Text("<no object at %#x>" % address)
        shape = shape_of(source, gdb.parameter("print elements") or 1 << 31)
        return Printer(source, shape) if shape.style else Text(shape.title)


# Last in the list, so that GraalVM's own helper goes first where an image has it.
gdb.current_objfile().pretty_printers.append(Printers(gdb.current_objfile()))
