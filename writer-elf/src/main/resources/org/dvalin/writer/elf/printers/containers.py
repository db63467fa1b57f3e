# Walks the JDK's collections. Each function gives the size and a lazy series of slots, or of pairs of them.

MAX_TABLE = 1 << 24
TABLE_BLOCK = 1024


def prefix(array, size):
    return size, (array.element(index) for index in range(size))


def whole(array):
    return prefix(array, array["len"])


def occupied(table):
    """The indexes of a table's elements that are not null. Tables can be large and nearly empty."""
    length = table["len"] if table else 0
    for start in range(0, length, TABLE_BLOCK):
        if start >= MAX_TABLE:
            raise Unreadable()
        first = table.element(start)
        size = first.field.size
        block = table.view.heap.read(first.address, min(TABLE_BLOCK, length - start) * size)
        if block.count(0) < len(block):
            yield from (start + at // size for at in range(0, len(block), size) if any(block[at:at + size]))


def chain(node, link):
    seen = set()
    while node:
        if node.address in seen:
            raise Unreadable()
        seen.add(node.address)
        yield node
        node = node[link]


def entries(nodes, value="value"):
    return ((node.slot("key"), node.slot(value)) for node in nodes)


def hash_map(source):
    table = source["table"]
    nodes = (node for index in occupied(table) for node in chain(table.element(index).value(), "next"))
    return source["size"], entries(nodes)


def tree_map(source):
    def in_order(node):
        path, seen = [], set()
        while node or path:
            if not node:
                yield path[-1]
                node = path.pop()["right"]
            elif node.address in seen:
                raise Unreadable()
            else:
                seen.add(node.address)
                path.append(node)
                node = node["left"]

    return source["size"], entries(in_order(source["root"]))


def concurrent_map(source):
    def bin_nodes(table, index):
        head = table.element(index).value()
        if head and head.name.endswith("$ForwardingNode"):
            # During a resize, a bin that has moved is two bins of the next table.
            moved = head["nextTable"]
            if moved["len"] <= table["len"]:
                raise Unreadable()
            yield from bin_nodes(moved, index)
            yield from bin_nodes(moved, index + table["len"])
        elif head and not head.name.endswith("$ReservationNode"):
            yield from chain(head["first"] if head.name.endswith("$TreeBin") else head, "next")

    table, cells = source["table"], source["counterCells"]
    size = source["baseCount"] + sum(cells.element(index).value()["value"] for index in occupied(cells))
    return size, entries((node for index in occupied(table) for node in bin_nodes(table, index)), "val")


def array_deque(source):
    ring, head = source["elements"], source["head"]
    size = (source["tail"] - head) % ring["len"]
    return size, (ring.element((head + index) % ring["len"]) for index in range(size))


def one_or_two(source):
    # The JDK marks an absent second element with a plain Object.
    second = source["e1"]
    names = ["e0", "e1"] if second and second.name != "java.lang.Object" else ["e0"]
    return len(names), map(source.slot, names)


def probed_set(source):
    table = source["elements"]
    return source["size"], map(table.element, occupied(table))


def probed_map(source):
    table = source["table"]
    return source["size"], ((table.element(at), table.element(at + 1)) for at in occupied(table) if at % 2 == 0)


def wrapper(field, walks):
    def walk(source):
        for inner in itertools.islice(chain(source[field], field), 8):
            found = walk_of(inner, walks)
            if not getattr(found, "wraps", None) == field:
                return found(inner) if found else None
        return None

    walk.wraps = field
    return walk


def keys_of(field):
    def walk(source):
        found = walk_of(source[field], MAPS)
        pairs = found and found(source[field])
        return pairs and (pairs[0], (key for key, _ in pairs[1]))

    return walk


def walk_of(source, walks):
    """The walk for an object's class, or for the nearest superclass that has one."""
    for name in source.layout.lineage:
        if name.startswith("java.util.") and name[len("java.util."):] in walks:
            return walks[name[len("java.util."):]]
    return None


MAPS = {
    "HashMap": hash_map,
    "LinkedHashMap": lambda source: (source["size"], entries(chain(source["head"], "after"))),
    "TreeMap": tree_map,
    "concurrent.ConcurrentHashMap": concurrent_map,
    "ImmutableCollections$Map1": lambda source: (1, [(source.slot("k0"), source.slot("v0"))]),
    "ImmutableCollections$MapN": probed_map,
    "Collections$SingletonMap": lambda source: (1, [(source.slot("k"), source.slot("v"))]),
    "Collections$EmptyMap": lambda source: (0, []),
}
MAPS["Collections$UnmodifiableMap"] = MAPS["Collections$SynchronizedMap"] = wrapper("m", MAPS)

SEQUENCES = {
    "ArrayList": lambda source: prefix(source["elementData"], source["size"]),
    "Vector": lambda source: prefix(source["elementData"], source["elementCount"]),
    "PriorityQueue": lambda source: prefix(source["queue"], source["size"]),
    "LinkedList": lambda source: (source["size"], (node.slot("item") for node in chain(source["first"], "next"))),
    "ArrayDeque": array_deque,
    "Arrays$ArrayList": lambda source: whole(source["a"]),
    "concurrent.CopyOnWriteArrayList": lambda source: whole(source["array"]),
    "concurrent.ConcurrentHashMap$KeySetView": keys_of("map"),
    "HashSet": keys_of("map"),
    "TreeSet": keys_of("m"),
    "ImmutableCollections$List12": one_or_two,
    "ImmutableCollections$Set12": one_or_two,
    "ImmutableCollections$ListN": lambda source: whole(source["elements"]),
    "ImmutableCollections$SetN": probed_set,
    "Collections$SingletonList": lambda source: (1, [source.slot("element")]),
    "Collections$SingletonSet": lambda source: (1, [source.slot("element")]),
    "Collections$EmptyList": lambda source: (0, []),
    "Collections$EmptySet": lambda source: (0, []),
}
SEQUENCES["Collections$UnmodifiableCollection"] = SEQUENCES["Collections$SynchronizedCollection"] = wrapper(
    "c", SEQUENCES)
