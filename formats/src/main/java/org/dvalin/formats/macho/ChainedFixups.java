package org.dvalin.formats.macho;

import static org.dvalin.formats.macho.MachO.DYLD_CHAINED_PTR_64;
import static org.dvalin.formats.macho.MachO.DYLD_CHAINED_PTR_64_OFFSET;
import static org.dvalin.formats.macho.MachO.DYLD_CHAINED_PTR_START_NONE;

import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/** Resolves the pointers that {@code LC_DYLD_CHAINED_FIXUPS} stores as links of a chain, one chain for each page. */
final class ChainedFixups {
    private static final long TARGET_MASK = (1L << 36) - 1;
    private static final int NEXT_SHIFT = 51;
    private static final int NEXT_MASK = 0xfff;
    private static final int STRIDE = 4;

    private ChainedFixups() {}

    /**
     * Returns the pointer at {@code offset} in a segment, as it is when the file is loaded at {@code imageBase}. A
     * pointer that binds to another library is 0.
     *
     * @param fixups the payload of the load command, which starts with {@code dyld_chained_fixups_header}
     */
    static long readPointer(ByteSource fixups, int segmentIndex, ByteSource segment, long offset, long imageBase) {
        Cursor content = segment.cursor(offset);
        long stored = content.u64();
        Cursor in = fixups.cursor(4);
        long imageStarts = in.u32();
        long segmentStarts = segmentIndex < in.seek(imageStarts).u32()
                ? in.skip(4L * segmentIndex).u32()
                : 0;
        if (segmentStarts == 0) {
            return stored;
        }
        // dyld_chained_starts_in_segment
        int pageSize = in.seek(imageStarts + segmentStarts + 4).u16();
        int format = in.u16();
        if (pageSize == 0 || (format != DYLD_CHAINED_PTR_64 && format != DYLD_CHAINED_PTR_64_OFFSET)) {
            throw in.error("unsupported chained fixups: pointer_format " + format + ", page_size " + pageSize);
        }
        long page = offset / pageSize;
        int pageStart = page < in.skip(12).u16() ? in.skip(2 * page).u16() : DYLD_CHAINED_PTR_START_NONE;
        if (pageStart == DYLD_CHAINED_PTR_START_NONE || !isInChain(content, page * pageSize + pageStart, offset)) {
            return stored;
        }
        boolean isBind = stored < 0;
        return isBind ? 0 : (stored & TARGET_MASK) + (format == DYLD_CHAINED_PTR_64_OFFSET ? imageBase : 0);
    }

    private static boolean isInChain(Cursor content, long first, long offset) {
        long link = first;
        while (link < offset) {
            long next = content.seek(link).u64() >>> NEXT_SHIFT & NEXT_MASK;
            if (next == 0) {
                return false;
            }
            link += next * STRIDE;
        }
        return link == offset;
    }
}
