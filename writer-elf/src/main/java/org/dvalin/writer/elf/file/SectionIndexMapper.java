package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;

import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/** Updates section indices. Each {@code newIndex} array is indexed by the old index, and is 0 for a removed section. */
final class SectionIndexMapper {
    private SectionIndexMapper() {}

    static int mapLink(SectionHeader header, int[] newIndex) {
        return mapIndex(header.link(), newIndex);
    }

    static int mapInfo(SectionHeader header, int[] newIndex) {
        boolean isIndex =
                (header.flags() & SHF_INFO_LINK) != 0 || header.type() == SHT_RELA || header.type() == SHT_REL;
        return isIndex ? mapIndex(header.info(), newIndex) : header.info();
    }

    private static int mapIndex(int index, int[] newIndex) {
        return index > 0 && index < newIndex.length ? newIndex[index] : index;
    }

    /** @param addressDeltas the change of each section's address, indexed by the old index */
    static ByteSource mapSymbols(ByteSource symbols, int[] newIndex, long[] addressDeltas) {
        ByteSink copy = new ByteSink().bytes(symbols.toArray());
        Cursor in = copy.asSource(symbols.name()).cursor();
        for (int fieldOffset = 6; fieldOffset + 2 + Long.BYTES <= copy.size(); fieldOffset += ElfSymbol.SIZE) {
            int index = in.seek(fieldOffset).u16();
            if (index != SHN_UNDEF && index < Math.min(SHN_LORESERVE, newIndex.length)) {
                copy.setU16(fieldOffset, newIndex[index] == 0 ? SHN_ABS : newIndex[index]);
                copy.setU64(fieldOffset + 2, in.u64() + addressDeltas[index]);
            }
        }
        return copy.asSource(symbols.name());
    }
}
