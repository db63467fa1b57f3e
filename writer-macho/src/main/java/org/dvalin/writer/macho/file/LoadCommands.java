package org.dvalin.writer.macho.file;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.dvalin.formats.macho.MachO.*;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.ModelException;

/** Encodes a {@code mach_header_64} and its load commands ({@code mach-o/loader.h}). */
public final class LoadCommands {
    public static final int HEADER_SIZE = 32;
    public static final int SEGMENT_SIZE = 72;
    public static final int SECTION_SIZE = 80;

    // Field offsets in the body of a segment_command_64, which follows cmd and cmdsize, and in a section_64.
    public static final int SEGMENT_MEMORY_SIZE = 24;
    public static final int SEGMENT_FILE_OFFSET = 32;
    public static final int SEGMENT_FILE_SIZE = 40;
    public static final int SEGMENT_SECTION_COUNT = 56;
    public static final int SEGMENT_SECTIONS = 64;
    public static final int SECTION_FILE_OFFSET = 48;
    public static final int SECTION_RELOCATIONS = 56;

    private static final int NAME_SIZE = 16;
    private static final long MAX_FILE_OFFSET = 0xffffffffL;

    /**
     * A {@code section_64}.
     *
     * @param alignment the base-2 logarithm of the alignment
     */
    public record SectionFields(
            String segment, String name, long address, long size, long fileOffset, int alignment, int flags) {

        /** Appends the header, with {@code relocationCount} relocations at the file offset {@code relocations}. */
        public void write(ByteSink out, long relocations, int relocationCount) {
            writeName(writeName(out, name), segment).u64(address).u64(size);
            out.u32(requireFileOffset(fileOffset)).u32(alignment);
            out.u32(requireFileOffset(relocations)).u32(relocationCount);
            out.u32(flags).zeros(12);
        }
    }

    private final ByteSink commands = new ByteSink();
    private int count;

    /** Returns the body of a {@code segment_command_64}, to which the caller appends {@code sectionCount} sections. */
    public static ByteSink encodeSegment(
            String name, long address, long size, long fileOffset, long fileSize, int protection, int sectionCount) {
        ByteSink body = writeName(new ByteSink(), name).u64(address).u64(size);
        body.u64(fileOffset).u64(fileSize).u32(protection).u32(protection);
        return body.u32(sectionCount).u32(0);
    }

    /** Appends a command. {@code body} follows {@code cmd} and {@code cmdsize}. */
    public LoadCommands add(int type, ByteSink body) {
        body.align(Long.BYTES);
        commands.u32(type).u32(body.size() + 8L).bytes(body);
        count++;
        return this;
    }

    /** Returns the header, followed by the commands. */
    public ByteSink encode(MachOFile.Header header) {
        ByteSink out = new ByteSink().u32(MH_MAGIC_64).u32(header.cpuType()).u32(header.cpuSubtype());
        out.u32(header.fileType()).u32(count).u32(commands.size());
        return out.u32(header.flags()).u32(0).bytes(commands);
    }

    /** Rounds {@code value} up to a multiple of {@code alignment}, which is a power of two. */
    public static long alignUp(long value, int alignment) {
        return (value + alignment - 1) & -(long) alignment;
    }

    /** Returns {@code offset}, or throws a {@link ModelException} if it does not fit a 32-bit file offset. */
    public static long requireFileOffset(long offset) {
        if (offset > MAX_FILE_OFFSET) {
            throw new ModelException("the program", "exceeds Mach-O's limit of 4 GiB per file; limit the inline depth");
        }
        return offset;
    }

    private static ByteSink writeName(ByteSink out, String name) {
        return out.bytes(name.getBytes(US_ASCII)).zeros(NAME_SIZE - name.length());
    }
}
