# Turns objects into text. Whatever lies inside a value is cut off by depth and by length.

MAX_DEPTH = 3
MAX_NESTED_TEXT = 400
BOXES = {"java.lang." + name for name in "Boolean Byte Short Character Integer Long Float Double".split()}
ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\"}
# A null where the JDK allows none, or a field of the wrong class, shows up as one of the last four.
DAMAGE = (Unreadable, KeyError, TypeError, AttributeError, ZeroDivisionError)
UNREADABLE = "<unreadable>"

# style is None for a value without parts, or "fields", "array" or "map". parts are slots, or for a map pairs of them.
Shape = collections.namedtuple("Shape", "title style parts")


def quoted(text, quote='"'):
    def escaped(character):
        if character == quote:
            return "\\" + quote
        if character.isprintable() or character in ESCAPES:
            return ESCAPES.get(character, character)
        units = character.encode("utf-16-be", "surrogatepass").hex()
        return "".join("\\u" + units[at:at + 4] for at in range(0, len(units), 4))

    return quote + "".join(map(escaped, text)) + quote


def primitive_text(slot):
    value, kind = slot.value(), slot.field.kind
    if kind == "character":
        return quoted(chr(value), "'")
    if kind == "f":
        # The fewest digits that mean this float, not those of the double that it widens to.
        shorter = (float("%.*g" % (digits, value)) for digits in range(1, 10))
        value = next((text for text in shorter if struct.pack("f", text) == struct.pack("f", value)), value)
    return hex(value) if kind is None else str(value).lower()


def scalar_text(source, limit):
    """The text of an object that reads best as one value, or None."""
    lineage = source.layout.lineage
    if source.name == "java.lang.String" or "java.lang.AbstractStringBuilder" in lineage:
        is_string = source.name == "java.lang.String"
        text, more = source.text(limit, None if is_string else source["count"])
        return ("" if is_string else source.name + " ") + quoted(text) + ("..." if more else "")
    if source.name in BOXES:
        return primitive_text(source.slot("value"))
    if source.name == "java.lang.Class":
        return "class " + source_name(source["name"].text(limit)[0])
    if "java.lang.Enum" in lineage:
        return quoted(source["name"].text(limit)[0], "")
    return None


def special_shape(source, limit):
    text = scalar_text(source, limit)
    if text is not None:
        return Shape(text, None, [])
    if source.name.endswith("[]"):
        size, parts = whole(source)
        return Shape(source.name.replace("[", "[%d" % size, 1), "array", parts)
    for style, walks in (("array", SEQUENCES), ("map", MAPS)):
        walk = walk_of(source, walks)
        contents = walk and walk(source)
        if contents:
            return Shape("%s(%d)" % (source.name, contents[0]), style, contents[1])
    return None


def shape_of(source, limit):
    """How to show an object, with at most limit characters of a string."""
    if source is None:
        return Shape("null", None, [])
    try:
        shape = special_shape(source, limit)
    except DAMAGE:
        # The image builder drops fields that nothing reads, and an object may be half built. Show what is there.
        shape = None
    header = [(field.name, field.offset) for field in source.view.header]
    fields = [slot for slot in source.slots() if (slot.field.name, slot.field.offset) not in header]
    return shape or Shape("%s@%x" % (quoted(source.name, ""), source.address), "fields", fields)


def parts_of(shape):
    """A shape's parts, and then None if the rest cannot be read."""
    try:
        yield from shape.parts
    except DAMAGE:
        yield None


def slot_text(slot, room, ancestors):
    try:
        if slot.field.kind != "reference":
            return primitive_text(slot)
        return object_text(slot.value(), room, ancestors)
    except DAMAGE:
        return UNREADABLE


def object_text(source, room=MAX_NESTED_TEXT, ancestors=()):
    """An object on one line of about room characters, in the form that gdb gives to structures."""
    shape = shape_of(source, max(room, 40))
    if source and source.address in ancestors:
        return shape.title + " <cycle>"
    texts = []
    for part in parts_of(shape):
        inside = ancestors + (source.address,)
        if room <= 0 or len(ancestors) >= MAX_DEPTH:
            texts.append("...")
            break
        if part is None:
            texts.append(UNREADABLE)
        elif shape.style == "map":
            texts.append("[%s] = %s" % tuple(slot_text(slot, room // 2, inside) for slot in part))
        else:
            label = part.field.name + " = " if shape.style == "fields" else ""
            texts.append(label + slot_text(part, room // 2, inside))
        room -= len(texts[-1]) + 2
    return shape.title + (" = {%s}" % ", ".join(texts) if texts else "")
