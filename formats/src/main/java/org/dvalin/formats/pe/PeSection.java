package org.dvalin.formats.pe;

import org.dvalin.formats.io.ByteSink;

/**
 * A section header of an image, with its long name resolved (PE/COFF, "Section Table").
 *
 * @param number the 1-based section number, as used by symbols and PDB files
 * @param rva the load address relative to the image base
 * @param rawSize the size in the file, including padding
 */
public record PeSection(
        int number, String name, long virtualSize, long rva, long rawSize, long rawOffset, int characteristics) {

    /** The size of a section header in bytes. */
    public static final int SIZE = 40;

    /** The size in memory. Old linkers leave the virtual size at zero. */
    public long size() {
        return virtualSize == 0 ? rawSize : virtualSize;
    }

    /** The size of the data in the file, without padding. The remainder is zero-filled in memory. */
    public long fileSize() {
        return Math.min(size(), rawSize);
    }

    public boolean contains(long address) {
        return address >= rva && address - rva < size();
    }

    /**
     * Writes the header. {@code storedName} has at most 8 bytes: the section name, or a slash and a string table
     * offset.
     */
    public void write(ByteSink out, byte[] storedName) {
        out.bytes(storedName).zeros(Pe.IMAGE_SIZEOF_SHORT_NAME - storedName.length);
        out.u32(virtualSize).u32(rva).u32(rawSize).u32(rawOffset).zeros(12).u32(characteristics);
    }

    public boolean isExecutable() {
        return (characteristics & Pe.IMAGE_SCN_MEM_EXECUTE) != 0;
    }
}
