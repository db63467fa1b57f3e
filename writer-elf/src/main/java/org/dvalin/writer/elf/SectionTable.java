package org.dvalin.writer.elf;

import static org.dvalin.formats.elf.Elf.SHN_LORESERVE;
import static org.dvalin.formats.elf.Elf.SHN_XINDEX;
import static org.dvalin.formats.elf.Elf.SHT_NULL;

import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;

/**
 * The section count and the index of the section name table. Values that exceed 16 bits are stored in the first section
 * header (gABI, "Sections").
 */
public record SectionTable(int count, int namesIndex) {
    /** Starts the table with its first header, whose {@code sh_info} may hold the number of segments. */
    public ByteSink beginTable(int info) {
        ByteSink table = new ByteSink();
        int size = count < SHN_LORESERVE ? 0 : count;
        int link = namesIndex < SHN_LORESERVE ? 0 : namesIndex;
        new SectionHeader(0, "", SHT_NULL, 0, 0, 0, size, link, info, 0, 0).write(table, 0);
        return table;
    }

    /** Adds {@code e_shnum} and {@code e_shstrndx} to a file header. */
    public ByteSink writeCounts(ByteSink header) {
        return header.u16(count < SHN_LORESERVE ? count : 0).u16(namesIndex < SHN_LORESERVE ? namesIndex : SHN_XINDEX);
    }

    /** Appends to a string table that starts with the empty string, and returns the offset. */
    public static int addName(ByteSink names, String name) {
        int offset = name.isEmpty() ? 0 : names.size();
        if (offset != 0) {
            names.string(name);
        }
        return offset;
    }
}
