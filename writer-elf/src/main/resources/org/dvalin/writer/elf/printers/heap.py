# Reads Java objects from a stopped process or a core. Nothing here runs code in the process.
import collections
import itertools
import struct

# kind is "reference", "character", a format of the struct module, or None for what only the debugger can show.
Field = collections.namedtuple("Field", "name offset size kind type")
# lineage is the class and then its superclasses; fields has the superclasses' first.
Layout = collections.namedtuple("Layout", "lineage fields")

HEADER = "_objhdr"
ENCODED = "_z_."
PRIMITIVE_KINDS = {"boolean": "?", "byte": "b", "short": "h", "char": "character", "int": "i", "long": "q",
                   "float": "f", "double": "d"}
DESCRIPTORS = dict(zip("ZBSCIJFD", PRIMITIVE_KINDS))
MAX_NAME = 65535


class Unreadable(Exception):
    """Memory that is missing, or that does not hold what its type says."""


class Heap:
    """A debugger's subclass supplies read(address, size), register(name), read_global(name) and find_layout(class name)."""

    def __init__(self):
        self.layouts = {}

    def layout(self, name):
        if name not in self.layouts:
            self.layouts[name] = self.find_layout(name)
        return self.layouts[name]

    def unsigned(self, address, size):
        return int.from_bytes(self.read(address, size), "little")

    def find_base(self):
        """The global holds the base while there is one isolate. The register holds it only in Java frames."""
        base = self.read_global("__heap_base")
        return base if base > 0 else self.register(BASE_REGISTER)


class View:
    """The heap while one value is printed."""

    def __init__(self, heap):
        self.heap = heap
        self.base = heap.find_base() if BASE_REGISTER else 0
        self.header = heap.layout(HEADER).fields
        self.hub_field = next(field for field in self.header if field.name == "hub")
        self.names = {}

    def decode(self, stored, encoding=REFERENCE_ENCODING):
        tag_bits, shift = encoding
        # GraalVM for JDK 21 also allocates below the base, where the sum has to wrap around.
        return (self.base + (stored >> tag_bits << shift)) % (1 << 64)

    def hub(self, address):
        field = self.hub_field
        return self.decode(self.heap.unsigned(address + field.offset, field.size), HUB_ENCODING)

    def object(self, address, declared="java.lang.Object"):
        """The object at an address, as its runtime class, or None for null."""
        if address in (0, self.base):
            return None
        hub = self.hub(address)
        if hub not in self.names:
            # Only the hub of java.lang.Class is its own hub, so stray bytes do not pass.
            if self.hub(hub) != self.hub(self.hub(hub)):
                raise Unreadable()
            name = Object(self, hub, "java.lang.Class").stored("name")
            self.names[hub] = source_name(Object(self, name, "java.lang.String").text(MAX_NAME)[0])
        return Object(self, address, self.names[hub], declared)


def source_name(name):
    """Turns Class.getName()'s "[[I" into "int[][]"."""
    element = name.lstrip("[")
    depth = len(name) - len(element)
    return (DESCRIPTORS.get(element) or element[1:-1]) + "[]" * depth if depth else name


class Slot:
    """A field or an element of one object."""

    def __init__(self, view, address, field):
        self.view, self.address, self.field = view, address, field

    def bits(self):
        return self.view.heap.unsigned(self.address, self.field.size)

    def value(self):
        if self.field.kind == "reference":
            return self.view.object(self.view.decode(self.bits()))
        if self.field.kind in (None, "character"):
            return self.bits()
        return struct.unpack("<" + self.field.kind, self.view.heap.read(self.address, self.field.size))[0]


class Object:
    def __init__(self, view, address, name, declared="java.lang.Object"):
        self.view, self.address, self.name = view, address, name
        # The debug info has a class of another loader under a qualified name.
        self.layout = view.heap.layout(name) or view.heap.layout(declared) or Layout([], [])

    def slots(self):
        return [Slot(self.view, self.address + field.offset, field) for field in self.layout.fields]

    def slot(self, name):
        """The field that was declared highest up, so that a subclass's field of the same name cannot hide it."""
        for field in self.layout.fields:
            if field.name == name:
                return Slot(self.view, self.address + field.offset, field)
        raise KeyError(name)

    def stored(self, name):
        return self.view.decode(self.slot(name).bits())

    def __getitem__(self, name):
        return self.slot(name).value()

    def element(self, index):
        if not 0 <= index < self["len"]:
            raise Unreadable()
        first = self.slot("data")
        return Slot(self.view, first.address + index * first.field.size, first.field)

    def text(self, limit, length=None):
        """The first characters of a string or builder, and whether there are more."""
        array = Object(self.view, self.stored("value"), "byte[]")
        width = 2 if self["coder"] else 1
        capacity = array["len"] // width
        length = capacity if length is None else length
        if not 0 <= length <= capacity:
            raise Unreadable()
        data = self.view.heap.read(array.slot("data").address, min(length, limit) * width) if length else b""
        return data.decode("utf-16-le" if width == 2 else "latin-1", "surrogatepass"), length > limit
