package org.dvalin.reader.frame;

/**
 * A frame description entry: the rules for {@code size} bytes of code at the link-time {@code address} (DWARF 5 section
 * 6.4.1; LSB 10.6.1.2). Offsets are relative to the start of the section.
 *
 * @param addressField the offset of the encoded {@code address}
 * @param lsdaField the offset of the pointer to the language-specific data area, or {@link #NO_FIELD}
 * @param instructions the offset of the instructions, which extend to {@code end}
 */
public record Fde(
        Cie cie, long address, long size, long offset, long addressField, long lsdaField, long instructions, long end) {
    public static final long NO_FIELD = -1;

    public boolean containsAddress(long pc) {
        return Long.compareUnsigned(pc - address, size) < 0;
    }
}
