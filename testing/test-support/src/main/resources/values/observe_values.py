"""Steps a program by instruction, and counts the value that gdb shows for each variable of its frames.

It steps through all code of the package `oracle`, and through the first instructions of each call that leaves it.
HotSpotTrace.java formats values in the same way.
"""
import collections
import re
import struct

import gdb

PACKAGE = "oracle."
LIBRARY_STEPS = 8
FORMATS = {1: "<b", 2: "<h", 4: "<i", 8: "<q"}


def run(command):
    return gdb.execute(command, to_string=True)


def read_memory(address, size):
    return bytes(gdb.selected_inferior().read_memory(address, size))


def read_integer(address, size):
    return struct.unpack(FORMATS[size], read_memory(address, size))[0]


class Heap:
    """Decodes objects from raw memory, so that a stale reference cannot pass for a valid one."""

    def __init__(self, base):
        self.base = base
        self.offsets = {}

    def find_field(self, class_name, field_name):
        if (class_name, field_name) not in self.offsets:
            layout = gdb.lookup_type(class_name)
            offsets = [field.bitpos // 8 for field in layout.fields() if field.name == field_name]
            self.offsets[class_name, field_name] = offsets[0] if offsets else None
        return self.offsets[class_name, field_name]

    def read_reference(self, address, class_name, field_name):
        return self.base + read_integer(address + self.find_field(class_name, field_name), 8)

    def read_length(self, array):
        return read_integer(array + self.find_field("byte[]", "len"), 4)

    def read_string(self, address):
        array = self.read_reference(address, "java.lang.String", "value")
        length = min(max(self.read_length(array), 0), 200)
        return read_memory(array + self.find_field("byte[]", "data"), length).decode("latin-1")

    def format_object(self, address):
        if address in (0, self.base):
            return "null"
        hub = self.base + (read_integer(address, 8) & ~7)
        name = self.read_string(self.read_reference(hub, "java.lang.Class", "name"))
        if name == "java.lang.String":
            return name + " " + self.read_string(address)
        if name.startswith("["):
            return "array %d" % self.read_length(address)
        if "$$Lambda" in name:
            return "lambda"
        offset = self.find_field(name, "id") if name.startswith(PACKAGE) else None
        return name if offset is None else "%s %d" % (name, read_integer(address + offset, 4))


def format_value(symbol, frame, heap):
    try:
        value = symbol.value(frame)
        if value.is_optimized_out:
            return "unavailable"
        value.fetch_lazy()
    except gdb.MemoryError:
        return "unreadable"
    except gdb.error:
        return "unavailable"
    value_type = value.type.strip_typedefs()
    if value_type.code == gdb.TYPE_CODE_FLT:
        return str(struct.unpack("<q", struct.pack("<d", float(value)))[0])
    if value_type.code != gdb.TYPE_CODE_PTR:
        return str(int(value))
    try:
        return heap.format_object(int(value)).encode("unicode_escape").decode()
    except (gdb.error, OverflowError, ValueError):
        return "no object"


class Observer:
    def __init__(self, functions, collector):
        """`functions` has the start and end of each compiled method of the package, relative to `main`."""
        self.origin = int(gdb.parse_and_eval("(long) &main"))
        self.functions = [(self.origin + start, self.origin + end) for start, end in functions]
        self.collector = self.origin + collector
        self.breakpoints = set()
        self.prepared = set()
        self.counts = collections.Counter()
        self.step_count = 0
        self.collection_count = 0
        self.heap = None

    def add_breakpoint(self, address):
        if address not in self.breakpoints:
            self.breakpoints.add(address)
            gdb.Breakpoint("*%d" % address, internal=True).silent = True

    def find_function(self, pc):
        return next((function for function in self.functions if function[0] <= pc < function[1]), None)

    def prepare_function(self, function, architecture):
        """Sets a breakpoint wherever execution may come back: after each call, and at each exception handler."""
        self.prepared.add(function)
        code = architecture.disassemble(function[0], function[1] - 1)
        targets = {int(match[1], 16) for each in code if (match := re.match(r"j\w+ +(0x\w+)", each["asm"]))}
        for previous, instruction in zip(code, code[1:]):
            may_be_handler = previous["asm"].startswith(("jmp ", "ret")) and "*" not in previous["asm"]
            if previous["asm"].startswith("call") or (may_be_handler and instruction["addr"] not in targets):
                self.add_breakpoint(instruction["addr"])

    def observe_frames(self):
        frame = gdb.newest_frame()
        in_caller = False
        while frame is not None:
            name = (frame.name() or "").split("(")[0]
            if name.startswith(PACKAGE):
                self.observe_variables(frame, name, in_caller)
            elif name.endswith(("Oracle::main", "VirtualThread::run")):
                break
            in_caller = in_caller or frame.type() != gdb.INLINE_FRAME
            frame = frame.older()

    def observe_variables(self, frame, method, in_caller):
        line = frame.find_sal().line
        seen = set()
        block = frame.block()
        while block is not None:
            for symbol in block:
                if (symbol.is_variable or symbol.is_argument) and symbol.name not in seen:
                    seen.add(symbol.name)
                    value = format_value(symbol, frame, self.heap)
                    self.counts[method, line, symbol.name, frame.pc() - self.origin, in_caller, value] += 1
            block = None if block.function else block.superblock

    def step_program(self, max_steps):
        for address in [start for start, _ in self.functions] + [self.collector]:
            self.add_breakpoint(address)
        library_steps = LIBRARY_STEPS
        while self.step_count < max_steps:
            run("stepi" if library_steps < LIBRARY_STEPS else "continue")
            frame = gdb.newest_frame()
            if (frame.name() or "").startswith("Oracle::main"):
                return
            self.heap = self.heap or Heap(int(frame.read_register("r14")))
            function = self.find_function(frame.pc())
            if function and function not in self.prepared:
                self.prepare_function(function, frame.architecture())
            library_steps = 0 if function else library_steps + 1
            self.collection_count += frame.pc() == self.collector
            self.step_count += 1
            self.observe_frames()


def observe(arguments, functions, collector, max_steps, output_path):
    for setting in ("breakpoint always-inserted on", "displaced-stepping off", "print frame-arguments none",
                    "print thread-events off", "suppress-cli-notifications on"):
        run("set " + setting)
    run("starti %s >/dev/null" % arguments)
    run("set scheduler-locking step")
    observer = Observer(functions, collector)
    observer.step_program(max_steps)
    with open(output_path, "w") as output:
        print(observer.step_count, observer.collection_count, sep="\t", file=output)
        for key, count in observer.counts.items():
            print(count, *key, sep="\t", file=output)
