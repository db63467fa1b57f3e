package org.dvalin.writer.elf;

import static org.dvalin.testing.hex.HexListing.assertBytes;

import org.dvalin.formats.io.ByteSink;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Extended section numbering (gABI chapter 4, "Sections"). SHN_LORESERVE is 0xff00. */
class SectionTableTest {
    @ParameterizedTest
    @CsvSource({
        "0xfeff, 0xfefe, fffe fefe, 0000000000000000 00000000",
        "0xff00, 0xfeff, 0000 fffe, 00ff000000000000 00000000",
        "0x10001, 0xff00, 0000 ffff, 0100010000000000 00ff0000"
    })
    void largeValuesMoveToSectionZero(int count, int namesIndex, String shnumAndShstrndx, String sizeAndLink) {
        SectionTable table = new SectionTable(count, namesIndex);
        assertBytes(table.writeCounts(new ByteSink()).toArray(), shnumAndShstrndx);
        assertBytes(table.beginTable(0).toArray(), "00*32 " + sizeAndLink + " 00*20");
    }
}
