package org.dvalin.formats.dwarf;

import org.dvalin.formats.io.Cursor;

/**
 * The initial length field of a unit, table, CIE or FDE (DWARF 5 section 7.4).
 *
 * @param end the exclusive end offset of the structure
 * @param offsetSize 4, or 8 in the 64-bit format
 */
public record InitialLength(long end, int offsetSize) {
    /** The escape value of the 32-bit length that selects the 64-bit format. */
    private static final long DWARF64 = 0xffffffffL;

    /** Reads the length, and checks that it does not exceed the remaining bytes. */
    public static InitialLength read(Cursor in) {
        long start = in.position();
        long first = in.u32();
        long length = first == DWARF64 ? in.u64() : first;
        if (length < 0 || length > in.remaining()) {
            throw in.seek(start).error("truncated: a length reaches past the end of the section");
        }
        return new InitialLength(in.position() + length, first == DWARF64 ? 8 : 4);
    }
}
