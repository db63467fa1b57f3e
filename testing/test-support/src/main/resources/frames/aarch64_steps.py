"""Single-steps an AArch64 program under qemu-user, to check gdb's callers or to write a perf recording."""
import contextlib
import os
import struct
import subprocess
import tempfile
import time

import gdb

CALLEE_SAVED = ["x%d" % number for number in range(19, 30)]
PERF_REGISTERS = ["x%d" % number for number in range(31)] + ["sp", "pc"]
RET = 0xD65F03C0
CONNECT_TIMEOUT_SECONDS = 60


@contextlib.contextmanager
def start_emulator(*arguments):
    """Runs qemu with ARGUMENTS, stopped at the first instruction and connected to gdb."""
    with tempfile.TemporaryDirectory() as directory:
        socket_path = os.path.join(directory, "gdb")
        # A CPU without SVE has a small register packet.
        emulator = subprocess.Popen(["qemu-aarch64", "-cpu", "neoverse-n1", "-g", socket_path, *arguments],
                                    stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            deadline = time.monotonic() + CONNECT_TIMEOUT_SECONDS
            while not os.path.exists(socket_path) and time.monotonic() < deadline:
                time.sleep(0.05)
            gdb.execute("target remote " + socket_path, to_string=True)
            yield
            gdb.execute("disconnect", to_string=True)
        finally:
            emulator.kill()
            emulator.wait()


def step_instruction():
    """Steps the selected thread with one packet, where `stepi` needs several round trips."""
    gdb.execute("maint packet vCont;s:p%x.%x" % gdb.selected_thread().ptid[:2], to_string=True)
    gdb.execute("maint flush register-cache", to_string=True)
    gdb.execute("maint flush dcache", to_string=True)


def read_register(frame, name):
    value = frame.read_register(name)
    return None if value.is_optimized_out else int(value) % (1 << 64)


def read_instruction(address):
    return int.from_bytes(gdb.selected_inferior().read_memory(address, 4), "little")


def is_call(instruction):
    return instruction >> 26 == 0x25 or instruction & 0xFFFFFC1F == 0xD63F0000


def capture_caller(frame):
    """The caller's registers, at the first instruction of a call."""
    return {"pc": read_register(frame, "x30"), **{name: read_register(frame, name) for name in ["sp", *CALLEE_SAVED]}}


def find_wrong_register(frame, expected):
    """The first register that gdb has wrong in the caller of FRAME. Only pc and sp must be available."""
    try:
        while frame.type() == gdb.INLINE_FRAME:
            frame = frame.older()
        caller = frame.older()
        for name, value in expected.items():
            actual = caller and read_register(caller, name)
            if actual != value and (actual is not None or name in ("pc", "sp")):
                return name
    except gdb.error:
        return "pc"
    return None


def check_callers(phase, function, step_limit):
    """Runs to the entry of FUNCTION, and compares gdb's caller with a shadow stack at each Java instruction."""
    gdb.execute("tbreak *'%s'" % function, to_string=True)
    gdb.execute("continue", to_string=True)
    shadow = [capture_caller(gdb.newest_frame())]
    step_count = wrong_caller_count = wrong_register_count = 0
    while shadow and step_count < step_limit:
        frame = gdb.newest_frame()
        instruction = read_instruction(frame.pc())
        if frame.find_sal().symtab is None and "::" not in (frame.name() or ""):
            # C code runs at full speed.
            gdb.execute("tbreak *%d thread %d" % (shadow[-1]["pc"], gdb.selected_thread().num), to_string=True)
            gdb.execute("continue", to_string=True)
            instruction = RET
        else:
            step_count += 1
            if wrong := find_wrong_register(frame, shadow[-1]):
                wrong_caller_count += wrong in ("pc", "sp")
                wrong_register_count += wrong not in ("pc", "sp")
                print("wrong", wrong, "at", hex(frame.pc()), frame.name())
            step_instruction()
        if is_call(instruction):
            shadow.append(capture_caller(gdb.newest_frame()))
        elif instruction == RET:
            # A thrown exception leaves several frames at once.
            while shadow and shadow[-1]["sp"] <= read_register(gdb.newest_frame(), "sp"):
                shadow.pop()
    print("stepped", phase, step_count, wrong_caller_count, wrong_register_count)


def encode_record(record_type, payload):
    payload += bytes(-len(payload) % 8)
    return struct.pack("<IHH", record_type, 2, 8 + len(payload)) + payload  # 2 is PERF_RECORD_MISC_USER.


def write_recording(program, load_address, output_path):
    """Samples each instruction up to the first svc, as `perf record --call-graph dwarf -o -` does on AArch64."""
    sample_type = 1 | 2 | 4 | 1 << 5 | 1 << 12 | 1 << 13  # IP, TID, TIME, CALLCHAIN, REGS_USER, STACK_USER
    attribute = struct.pack("<IIQQQ48xQI20x", 1, 112, 0, 1, sample_type, (1 << len(PERF_REGISTERS)) - 1, 16384)
    records = [
        encode_record(64, attribute),  # HEADER_ATTR
        encode_record(80, struct.pack("<QI12s", 6, 12, b"aarch64")),  # HEADER_FEATURE with HEADER_ARCH
        encode_record(3, struct.pack("<II8s", 1, 1, b"app")),  # COMM
        encode_record(1, struct.pack("<IIQQQ", 1, 1, load_address, os.path.getsize(program), 0)  # MMAP
                      + program.encode() + b"\0"),
    ]
    with start_emulator(program):
        stack_end = read_register(gdb.newest_frame(), "sp") + 16
        while read_instruction(gdb.newest_frame().pc()) != 0xD4000001:
            registers = [read_register(gdb.newest_frame(), name) for name in PERF_REGISTERS]
            stack = bytes(gdb.selected_inferior().read_memory(registers[-2], stack_end - registers[-2]))
            size = struct.pack("<Q", len(stack))
            # The call chain is empty, and the registers have PERF_SAMPLE_REGS_ABI_64.
            fields = struct.pack("<QIIQQQ33Q", registers[-1], 1, 1, len(records), 0, 2, *registers)
            records.append(encode_record(9, fields + size + stack + size))  # SAMPLE
            step_instruction()
    with open(output_path, "wb") as output:
        output.write(b"PERFILE2" + struct.pack("<Q", 16) + b"".join(records))


for setting in ("confirm off", "backtrace past-main on", "suppress-cli-notifications on", "print frame-arguments none",
                "trust-readonly-sections on"):
    gdb.execute("set " + setting)
