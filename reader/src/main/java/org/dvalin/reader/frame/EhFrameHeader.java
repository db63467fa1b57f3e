package org.dvalin.reader.frame;

import static org.dvalin.formats.dwarf.CallFrames.*;
import static org.dvalin.formats.elf.Elf.PT_GNU_EH_FRAME;

import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/** An {@code .eh_frame_hdr}: the address of {@code .eh_frame} and a binary search table (LSB 10.6.2). Thread-safe. */
public final class EhFrameHeader {
    private static final int SEARCH_TABLE_ENCODING = DW_EH_PE_datarel | DW_EH_PE_sdata4;
    private static final int ENTRY_SIZE = 8;

    private final ByteSource bytes;
    private final long address;
    private final long ehFrameAddress;
    private final int count;
    private final long tableOffset;

    /** Parses a header that is loaded at {@code address}. */
    public EhFrameHeader(ByteSource bytes, long address) {
        this.bytes = bytes.loadIntoMemory();
        this.address = address;
        Cursor in = this.bytes.cursor();
        if (in.u8() != 1) {
            throw in.error("unknown version of .eh_frame_hdr");
        }
        int ehFramePointerEncoding = in.u8();
        int countEncoding = in.u8();
        boolean searchable = in.u8() == SEARCH_TABLE_ENCODING && countEncoding != DW_EH_PE_omit;
        ehFrameAddress = EncodedPointers.readAddress(in, ehFramePointerEncoding, address);
        count = searchable ? in.requireCount(EncodedPointers.readRawValue(in, countEncoding), ENTRY_SIZE) : 0;
        tableOffset = in.position();
    }

    /** The header that {@code PT_GNU_EH_FRAME} points to, if the file has its bytes. */
    public static @Nullable EhFrameHeader of(ElfFile elf) {
        for (ProgramHeader segment : elf.segments()) {
            if (segment.type() == PT_GNU_EH_FRAME && segment.fileSize() != 0) {
                ByteSource bytes = elf.findLoadedBytes(segment.address(), segment.fileSize());
                return bytes == null ? null : new EhFrameHeader(bytes, segment.address());
            }
        }
        return null;
    }

    /** The address of {@code .eh_frame}. */
    public long ehFrameAddress() {
        return ehFrameAddress;
    }

    /** The number of table entries; 0 if the linker omitted the table. */
    public int count() {
        return count;
    }

    public long getCodeAddress(int index) {
        return readField(index, 0);
    }

    /** The offset of an entry's FDE, for {@link FrameSection#readFdeAt}. */
    public long getFdeOffset(int index) {
        return readField(index, 4) - ehFrameAddress;
    }

    /** The index of the last entry that starts at or before {@code pc}, or -1. Its FDE may end before {@code pc}. */
    public int findIndex(long pc) {
        return BinarySearch.findPartitionPoint(0, count, index -> getCodeAddress(index) <= pc) - 1;
    }

    private long readField(int index, int offset) {
        return address
                + bytes.cursor(tableOffset + (long) index * ENTRY_SIZE + offset).i32();
    }
}
