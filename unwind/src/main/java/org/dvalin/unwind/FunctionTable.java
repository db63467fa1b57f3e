package org.dvalin.unwind;

import static org.dvalin.formats.pe.Pe.IMAGE_DIRECTORY_ENTRY_EXCEPTION;

import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/** The {@code .pdata} and {@code .xdata} of a Windows x64 image. Its addresses are RVAs. */
public final class FunctionTable implements UnwindTables {
    /** A {@code RUNTIME_FUNCTION}. */
    record RuntimeFunction(long start, long end, long unwindData) {
        static final int SIZE = 12;

        static RuntimeFunction read(Cursor in) {
            return new RuntimeFunction(in.u32(), in.u32(), in.u32());
        }
    }

    /** Real chains have a few entries. A longer one is treated as a cycle. */
    static final int MAX_CHAIN_LENGTH = 32;

    private final PeFile image;
    private final Consumer<BadInputException> errorHandler;
    private final RuntimeFunction[] entries;
    private final long[] starts;
    private final Map<Long, Optional<UnwindInfo>> decoded = new ConcurrentHashMap<>();

    private FunctionTable(PeFile image, Consumer<BadInputException> errorHandler) {
        this.image = image;
        this.errorHandler = errorHandler;
        Cursor in = image.getDirectoryContents(IMAGE_DIRECTORY_ENTRY_EXCEPTION).cursor();
        entries = new RuntimeFunction[in.requireCount(in.remaining() / RuntimeFunction.SIZE, RuntimeFunction.SIZE)];
        Arrays.setAll(entries, i -> RuntimeFunction.read(in));
        Arrays.sort(entries, Comparator.comparingLong(RuntimeFunction::start));
        starts = Arrays.stream(entries).mapToLong(RuntimeFunction::start).toArray();
    }

    /**
     * Reads the function table of an image.
     *
     * @param image the image, which must stay open while the table is in use
     * @param errorHandler receives an error for each corrupt entry that a walk reaches; the walk then ends with {@link
     *     WalkEnd#NO_INFORMATION}
     * @return the table
     * @throws BadInputException if the exception directory is corrupt
     */
    public static FunctionTable of(PeFile image, Consumer<BadInputException> errorHandler) {
        return new FunctionTable(image, errorHandler);
    }

    @Nullable
    RuntimeFunction findEntry(long rva) {
        int index = BinarySearch.findFloorIndex(starts, rva);
        return index >= 0 && rva < entries[index].end() ? entries[index] : null;
    }

    /** Whether no entry starts or ends between two addresses. */
    public boolean isOneFunction(long first, long second) {
        return BinarySearch.findFloorIndex(starts, first) == BinarySearch.findFloorIndex(starts, second)
                && (findEntry(first) == null) == (findEntry(second) == null);
    }

    /**
     * Returns the start of the primary entry that the entry at {@code rva} is chained to, or {@code rva} if it is not
     * chained.
     */
    public long findPrimaryStart(long rva) {
        long start = rva;
        RuntimeFunction entry = findEntry(rva);
        for (int link = 0; entry != null && link < MAX_CHAIN_LENGTH; link++) {
            UnwindInfo info = getUnwindInfo(entry);
            entry = info == null ? null : info.parent();
            start = entry == null ? start : entry.start();
        }
        return start;
    }

    /** An entry's unwind codes, or null if they are corrupt. */
    @Nullable
    UnwindInfo getUnwindInfo(RuntimeFunction entry) {
        return decoded.computeIfAbsent(entry.unwindData(), this::decode).orElse(null);
    }

    private Optional<UnwindInfo> decode(long rva) {
        try {
            return Optional.of(UnwindInfo.read(image, rva));
        } catch (BadInputException | UncheckedIOException e) {
            errorHandler.accept(FrameTable.toBadInputException(e));
            return Optional.empty();
        }
    }

    boolean isCode(long rva) {
        PeSection section = image.findSectionAt(rva);
        return section != null && section.isExecutable();
    }

    /** Returns {@code length} bytes of machine code at {@code rva}, padded with zeros. */
    byte[] readCode(long rva, int length) {
        byte[] code = new byte[length];
        try {
            ByteSource rest = image.findBytesFrom(rva);
            if (rest != null) {
                rest.read(0, code, 0, (int) Math.min(length, rest.size()));
            }
        } catch (BadInputException | UncheckedIOException e) {
            errorHandler.accept(FrameTable.toBadInputException(e));
        }
        return code;
    }
}
