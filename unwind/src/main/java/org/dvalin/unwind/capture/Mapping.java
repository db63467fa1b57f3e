package org.dvalin.unwind.capture;

import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * An address range that contained code, and its backing file.
 *
 * @param offset interpreted according to {@code kind}
 * @param path the path in the captured process, in the syntax of its system
 * @param identity the build id, or a Windows image's time stamp and size, if the capture has it
 * @param image the file's bytes, if they are embedded in the capture
 */
public record Mapping(
        Kind kind,
        long start,
        long end,
        long offset,
        String path,
        @Nullable String identity,
        @Nullable ByteSource image) {

    public enum Kind {
        /** Part of an ELF file. The offset is that of {@code start} in the file. */
        ELF,
        /** Part of an ELF executable. The offset is that of the entry point from {@code start}. */
        ELF_BY_ENTRY,
        /** A whole Windows image. */
        PE,
        /** The Linux kernel. The offset is the address of the symbol that the path ends in. */
        KERNEL,
        /** Code with no file. */
        ANONYMOUS
    }

    static Mapping anonymous(long start, long end) {
        return new Mapping(Kind.ANONYMOUS, start, end, 0, "[anonymous]", null, null);
    }

    /** Formats a Windows image's code id as symbol stores do. */
    public static String formatPeIdentity(long timeStamp, long size) {
        return String.format("%08X%x", timeStamp, size);
    }

    /** The last path component, using the separators of the captured system. */
    public String getFileName() {
        int slash = Math.max(path.lastIndexOf('/'), kind == Kind.PE ? path.lastIndexOf('\\') : -1);
        return path.substring(slash + 1);
    }
}
