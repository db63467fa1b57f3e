package org.dvalin.unwind.capture;

import static org.dvalin.formats.capture.Minidump.MINIDUMP_SIGNATURE;
import static org.dvalin.formats.capture.Perf.PERF_MAGIC;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.CodeModule;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.jspecify.annotations.Nullable;

/** A file that contains stacks: the threads of a core or minidump, or the samples of a recording. */
public interface Capture extends Closeable {
    /**
     * The callbacks that a reader needs.
     *
     * @param modules creates the module for a mapping
     * @param warnings receives a message, on any thread, for each missing or corrupt part of the file
     */
    record ReaderContext(Function<Mapping, CodeModule> modules, Consumer<String> warnings) {}

    /**
     * One stack, valid until the next call to the function that returned it.
     *
     * @param event the sampled event, or the signal or exception that the thread received; empty if neither
     * @param time in nanoseconds, or -1
     * @param kernel the kernel frames, which precede those of {@code trace}
     * @param trace the user frames, if there are any
     */
    record WalkResult(
            long threadId,
            String threadName,
            String event,
            long time,
            AddressSpace space,
            @Nullable StackTrace kernel,
            @Nullable StackTrace trace,
            WalkEnd end) {}

    /** Detects the format of a file and reads its headers. */
    static Capture read(Path path, ByteSource bytes, ReaderContext context) throws IOException {
        if (ElfFile.isElf(bytes)) {
            return CoreFile.read(ElfFile.of(path, bytes), context);
        } else if (bytes.size() >= 4 && bytes.cursor().i32() == MINIDUMP_SIGNATURE) {
            return MinidumpFile.read(bytes, context);
        } else if (bytes.size() >= 8 && bytes.cursor().u64() == PERF_MAGIC) {
            return PerfRecording.read(bytes, context);
        }
        throw new BadInputException(path, "not an ELF core file, a minidump or a perf recording");
    }

    /** The number of stacks. */
    int getStackCount();

    /** Whether the stacks are samples over time, which can be walked in any order. Threads of a dump cannot. */
    boolean isSampled();

    /** The kernel's mapping, if the stacks have kernel frames. */
    default @Nullable Mapping kernel() {
        return null;
    }

    /** Returns a single-threaded function from an index to its stack, or to null if that stack is corrupt. */
    IntFunction<@Nullable WalkResult> newWalker();

    @Override
    default void close() throws IOException {}
}
