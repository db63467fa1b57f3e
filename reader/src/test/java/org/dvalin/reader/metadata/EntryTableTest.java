package org.dvalin.reader.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import org.dvalin.formats.io.ByteSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntryTableTest {
    private static final ByteSource DEFAULTS = parseHex("00 01 00 00");

    private static ByteSource parseHex(String hex) {
        return ByteSource.of("entries", HexFormat.ofDelimiter(" ").parseHex(hex));
    }

    @Test
    void flagsSelectFieldWidths() {
        EntryTable table = EntryTable.decode(
                parseHex("c2 09 13 01 05 00 00 00 a4 07 10 22 00 09 00 00 00 c1 00 21 0d 00 00 00"), null);

        assertThat(table.methodOffsets.toIntArray()).containsExactly(0, 0x10);
        assertThat(table.frameSizes.toIntArray()).containsExactly(0x110, 0x20);
        assertThat(table.defaultFrames.toIntArray()).containsExactly(5, 13);
        assertThat(table.siteOffsets.toIntArray()).containsExactly(9);
        assertThat(table.siteFrames.toIntArray()).containsExactly(9);
    }

    @ParameterizedTest
    @CsvSource({"fd, fe, ff", "2f, 3f, 4f"})
    void extendedEntriesAreRelativeToChunkDefault(String plain, String plusByte, String plusShort) {
        EntryTable table = EntryTable.decode(
                parseHex(plain + " 09 01 11 " + plusByte + " 05 10 fe " + plusShort + " 00 10 00 02"), DEFAULTS);

        assertThat(table.defaultFrames.toIntArray()).containsExactly(0x100);
        assertThat(table.siteFrames.toIntArray()).containsExactly(0xfe, 0x300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 08"})
    void deoptimizationEntryMayHaveExtraByte(String extraByte) {
        EntryTable table =
                EntryTable.decode(parseHex("01 09 11 50 05 07 00 00 00" + extraByte + " 90 00 09 00 00 00"), null);

        assertThat(table.siteOffsets.toIntArray()).containsExactly(9, 14);
        assertThat(table.deoptimizationSites.stream()).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource({
        "01 f0 11 00 20 00 00, no entry for the code offset 0x100",
        "01 00 11 00, data follows the last entry",
        "01 00 10, invalid frame size 16 at the code offset 0x0",
        "01 09 11 90 00 07, truncated"
    })
    void damageIsRejected(String hex, String message) {
        assertThatThrownBy(() -> EntryTable.decode(parseHex(hex), null)).hasMessageContaining(message);
    }
}
