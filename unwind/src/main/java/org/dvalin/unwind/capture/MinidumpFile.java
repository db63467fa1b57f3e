package org.dvalin.unwind.capture;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.dvalin.formats.capture.Minidump.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.ExpansionLimit;
import org.dvalin.model.X64Register;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.RegisterSet;
import org.dvalin.unwind.WindowsWalker;
import org.dvalin.unwind.capture.Capture.ReaderContext;
import org.dvalin.unwind.capture.ProcessDump.StoppedThread;

/** Reads the threads, modules and memory of a Windows x64 minidump. */
final class MinidumpFile {
    private static final int THREAD_SIZE = 48;
    private static final int MODULE_SIZE = 108;
    /** The offset of {@code ExceptionInformation[1]}, the address that an access violation could not access. */
    private static final int EXCEPTION_ACCESSED_ADDRESS = 48;

    private static final int EXCEPTION_ACCESS_VIOLATION = 0xc0000005;
    private static final int EXCEPTION_CONTEXT = 160;
    private static final int CONTEXT_FLAGS = 0x30;
    private static final int CONTEXT_RAX = 0x78;
    private static final int CONTEXT_RIP = 0xf8;
    /** The maximum length of a Windows path, in bytes. */
    private static final int MAX_NAME_LENGTH = 1 << 16;

    private record Fault(String description, RegisterSet registers) {}

    private final ByteSource file;
    private final ReaderContext context;
    private final Map<Integer, Long> streams = new HashMap<>();
    private final DumpMemory memory;
    private final ExpansionLimit names;
    private final Map<Long, String> threadNames = new HashMap<>();
    private final Map<Long, Fault> faults = new HashMap<>();
    private final Set<Long> badCallTargets = new HashSet<>();
    private final List<StoppedThread> threads = new ArrayList<>();
    private AddressSpace space = AddressSpace.EMPTY;

    private MinidumpFile(ByteSource file, ReaderContext context) {
        this.file = file;
        this.context = context;
        memory = new DumpMemory(file);
        names = new ExpansionLimit(file);
    }

    static ProcessDump read(ByteSource file, ReaderContext context) {
        return new MinidumpFile(file, context).read();
    }

    private ProcessDump read() {
        Cursor in = file.cursor(8);
        long count = in.u32();
        for (int remaining = in.seek(in.u32()).requireCount(count, 12); remaining > 0; remaining--) {
            streams.putIfAbsent(in.i32(), in.skip(4).u32());
        }
        Long system = streams.get(SystemInfoStream);
        if (system != null
                && (in.seek(system).u16() != PROCESSOR_ARCHITECTURE_AMD64
                        || in.skip(18).i32() != VER_PLATFORM_WIN32_NT)) {
            throw new BadInputException(file, "only minidumps of x64 Windows are supported");
        }
        readList(ModuleListStream, MODULE_SIZE, "modules", this::readModule);
        readList(ThreadNamesStream, 12, "thread names", entry -> threadNames.put(entry.u32(), readString(entry, 8)));
        readStream(ExceptionStream, "the exception", this::readException);
        readList(ThreadListStream, THREAD_SIZE, "threads", this::readThread);
        readList(MemoryListStream, 16, "ranges of memory", this::readRange);
        readStream(Memory64ListStream, "ranges of memory", this::readFullMemory);
        if (threads.isEmpty()) {
            throw new BadInputException(file, "contains no thread with registers; it is truncated or corrupt");
        }
        if (memory.isTruncated()) {
            context.warnings()
                    .accept(file + ": truncated at " + file.size() + " bytes; the memory after that is missing");
        }
        return new ProcessDump(threads, space, memory, () -> new WindowsWalker(badCallTargets));
    }

    private void readStream(int type, String description, Consumer<Cursor> reader) {
        Long offset = streams.get(type);
        try {
            if (offset != null) {
                reader.accept(file.cursor(offset));
            }
        } catch (BadInputException e) {
            context.warnings().accept(e.getMessage() + "; cannot read " + description);
        }
    }

    /** Reads the entries that the file contains. An entry with an out-of-range offset does not affect the others. */
    private void readList(int type, int entrySize, String description, Consumer<Cursor> reader) {
        readStream(type, description, in -> {
            long count = in.u32();
            long start = in.position();
            long availableCount = Math.min(count, in.remaining() / entrySize);
            long missingCount = count - availableCount;
            for (long i = 0; i < availableCount; i++) {
                try {
                    reader.accept(in.seek(start + i * entrySize));
                } catch (BadInputException e) {
                    missingCount++;
                }
            }
            if (missingCount > 0) {
                context.warnings()
                        .accept(file + ": " + missingCount + " of " + count + " " + description
                                + " are truncated or corrupt");
            }
        });
    }

    private void readModule(Cursor in) {
        long base = in.u64();
        long size = in.u32();
        String identity = Mapping.formatPeIdentity(in.skip(4).u32(), size);
        if (base + size <= base) {
            throw in.error("a module has an invalid address range, with size " + size);
        }
        Mapping mapping = new Mapping(Mapping.Kind.PE, base, base + size, 0, readString(in, 4), identity, null);
        space = space.load(base, base + size, context.modules().apply(mapping));
    }

    private void readException(Cursor in) {
        long start = in.position();
        long thread = in.u32();
        int code = in.skip(4).i32();
        long accessedAddress = in.seek(start + EXCEPTION_ACCESSED_ADDRESS).u64();
        RegisterSet registers = readContext(in.seek(start + EXCEPTION_CONTEXT));
        faults.put(thread, new Fault("exception 0x" + Integer.toHexString(code), registers));
        if (code == EXCEPTION_ACCESS_VIOLATION && accessedAddress == registers.pc()) {
            badCallTargets.add(accessedAddress);
        }
    }

    /** A thread that faulted is shown as it was at the fault, not inside the handler that wrote the dump. */
    private void readThread(Cursor in) {
        long id = in.u32();
        readRange(in.skip(20));
        String name = threadNames.getOrDefault(id, "");
        Fault fault = faults.get(id);
        if (fault == null && file.cursor(in.position()).u32() == 0) {
            context.warnings().accept(file + ": thread " + id + " is omitted, because its registers were not saved");
        } else if (fault == null) {
            threads.add(new StoppedThread(id, name, "", readContext(in)));
        } else {
            threads.add(0, new StoppedThread(id, name, fault.description(), fault.registers()));
        }
    }

    private void readRange(Cursor in) {
        long start = in.u64();
        long size = in.u32();
        long offset = in.u32();
        // A full-memory dump sets a stack's offset to 0 and stores the stack in Memory64ListStream.
        if (offset != 0) {
            memory.addRegion(start, offset, size);
        }
    }

    private void readFullMemory(Cursor in) {
        long count = in.u64();
        long offset = in.u64();
        for (int remaining = in.requireCount(count, 16); remaining > 0; remaining--) {
            long start = in.u64();
            long size = in.u64();
            memory.addRegion(start, offset, size);
            offset += size;
        }
    }

    /** Reads the {@code CONTEXT} that a location descriptor points to. */
    private RegisterSet readContext(Cursor location) {
        long size = location.u32();
        Cursor in = file.slice(file + ": thread context", location.u32(), size).cursor();
        int flags = in.seek(CONTEXT_FLAGS).i32();
        if ((flags & CONTEXT_CONTROL) == 0) {
            throw in.error("the registers were not saved");
        }
        RegisterSet registers = new RegisterSet().reset(in.seek(CONTEXT_RIP).u64());
        in.seek(CONTEXT_RAX);
        // The model orders the registers by hardware encoding, as a CONTEXT does.
        for (X64Register register : List.of(X64Register.values()).subList(0, 16)) {
            long value = in.u64();
            if (register == X64Register.RSP || (flags & CONTEXT_INTEGER) != 0) {
                registers.set(register.number(), value);
            }
        }
        return registers;
    }

    /** Reads an offset of {@code size} bytes, and returns the {@code MINIDUMP_STRING} that it references. */
    private String readString(Cursor entry, int size) {
        long field = entry.position();
        Cursor in = file.cursor(entry.unsigned(size));
        long length = in.u32();
        if (length > MAX_NAME_LENGTH) {
            throw in.error("a name is longer than the limit of 64 KiB");
        }
        names.recordReference(field, length);
        // Wine includes the terminating NUL in the length.
        return new String(in.bytes(length), UTF_16LE).replace("\0", "");
    }
}
