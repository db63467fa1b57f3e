"""Single-steps a GraalVM image, and compares gdb's caller at each instruction with a shadow call stack."""
import os

import gdb

KEPT_FOR_C = ("rbx", "rbp", "r12", "r13", "r14", "r15")
WATCHED = ("rax", "rdi", "rsi") + KEPT_FOR_C[:4]
MASK = (1 << 64) - 1
instructions = {}
# The caller names the file with the Java code, which is the program or a library of it.
image = None
bias = image_end = 0


def register(frame, name):
    value = frame.read_register(name)
    return None if value.is_optimized_out else int(value) & MASK


def word(address):
    return int.from_bytes(gdb.selected_inferior().read_memory(address, 8), "little")


def instruction(frame):
    """The mnemonic at the frame's pc, and whether it lies in the image."""
    pc = frame.pc()
    if pc not in instructions:
        words = frame.architecture().disassemble(pc)[0]["asm"].split()
        mnemonic = next(w for w in words if w not in ("bnd", "notrack", "repz", "addr32"))
        instructions[pc] = mnemonic, bias <= pc < image_end
    return instructions[pc]


def caller_of(frame):
    while frame is not None and frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    return None if frame is None else frame.older()


class Call:
    """What the caller had at the first instruction of a call."""

    def __init__(self, frame, from_c):
        top = register(frame, "rsp")
        self.pc, self.sp, self.from_c = word(top), top + 8, from_c
        self.values = {name: register(frame, name) for name in (KEPT_FOR_C if from_c else WATCHED)}

    def is_found(self, caller):
        return caller is not None and caller.pc() == self.pc and register(caller, "rsp") == self.sp

    def wrong_register(self, caller):
        """A register may be unavailable but not wrong. The frames of C's callees must give all that C keeps."""
        for name, value in self.values.items():
            found = register(caller, name)
            if found != value and (found is not None or self.from_c):
                return name
        return None


def step(name, limit, from_c):
    shadow = [Call(gdb.newest_frame(), from_c)]
    checked = wrong_callers = wrong_registers = 0
    while shadow and checked < limit:
        frame = gdb.newest_frame()
        mnemonic, in_image = instruction(frame)
        if in_image:
            checked += 1
            # A thrown exception can leave by a return to another frame's handler.
            thrown = mnemonic == "ret" and register(frame, "rsp") + 8 != shadow[-1].sp
            expected = Call(frame, False) if thrown else shadow[-1]
            try:
                caller = caller_of(frame)
                found = expected.is_found(caller)
            except gdb.error:
                found = False
            if not found:
                wrong_callers += 1
                print("wrong caller at", hex(frame.pc()), frame.name())
            # At a return, gdb ignores the file's rules for an unwinder of its own that knows no registers.
            elif mnemonic != "ret" and expected.wrong_register(caller):
                wrong_registers += 1
                print("wrong", expected.wrong_register(caller), "at", hex(frame.pc()), frame.name())
            gdb.execute("stepi", to_string=True)
        else:
            mnemonic = "ret"
            gdb.execute("tbreak *%d thread %d" % (shadow[-1].pc, gdb.selected_thread().num), to_string=True)
            gdb.execute("continue", to_string=True)
        if gdb.selected_inferior().pid == 0:
            break
        if mnemonic == "call":
            shadow.append(Call(gdb.newest_frame(), False))
        elif mnemonic in ("ret", "jmp"):
            top = register(gdb.newest_frame(), "rsp")
            while shadow and shadow[-1].sp <= top:
                shadow.pop()
    print("stepped", name, checked, wrong_callers, wrong_registers)


def mapped_bounds():
    with open("/proc/%d/maps" % gdb.selected_inferior().pid) as maps:
        ranges = [line.split()[0] for line in maps if line.rstrip().endswith(os.path.realpath(image))]
    return [int(bound, 16) for text in ranges for bound in text.split("-")]


def run_to(offset, arguments):
    """Starts the program, and stops at a link-time address."""
    global bias, image_end
    gdb.execute("delete")
    gdb.execute("starti %s >/dev/null 2>&1" % arguments, to_string=True)
    if not mapped_bounds():
        gdb.execute("tbreak -qualified main", to_string=True)
        gdb.execute("continue", to_string=True)
    bias, *_, image_end = mapped_bounds()
    gdb.execute("tbreak *%d" % (bias + offset), to_string=True)
    gdb.execute("continue", to_string=True)


def forge_call(offset, takes_lengths):
    """Enters a routine that the program never needs. Its pointer arguments lead to zeros in unused stack."""
    top = register(gdb.newest_frame(), "rsp") - 0x1000
    gdb.selected_inferior().write_memory(top, gdb.newest_frame().pc().to_bytes(0x800, "little"))
    gdb.execute("set language c", to_string=True)
    second = 64 if takes_lengths else top + 0x400
    for name, value in dict(rdi=top + 0x100, rsi=second, rdx=top + 0x400, rcx=64).items():
        gdb.execute("set $%s = %d" % (name, value))
    gdb.execute("set $xmm0.v2_double[0] = 2.5")
    gdb.execute("set $xmm1.v2_double[0] = 1.5")
    gdb.execute("set $rsp = %d" % top)
    gdb.execute("set $rip = %d" % (bias + offset))


for setting in ("confirm off", "backtrace past-main on", "suppress-cli-notifications on", "print frame-arguments none"):
    gdb.execute("set " + setting)
