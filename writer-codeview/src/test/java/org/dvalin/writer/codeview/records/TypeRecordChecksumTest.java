package org.dvalin.writer.codeview.records;

import static org.assertj.core.api.Assertions.assertThat;

import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;

/** The hash of a type record in the TPI stream: a reflected CRC-32 with initial value 0 and no final inversion. */
class TypeRecordChecksumTest {
    @Test
    void checksumCoversLengthAndPadding() {
        TypeRecords records = new TypeRecords();
        records.begin(0x1001).u32(0x74).u16(1);
        records.end();
        int expected = 0;
        for (byte octet : HexListing.parse("0a00 0110 74000000 0100 f2f1  # LF_MODIFIER: const int")) {
            expected ^= octet & 0xff;
            for (int bit = 0; bit < 8; bit++) {
                expected = (expected >>> 1) ^ ((expected & 1) == 0 ? 0 : 0xedb88320);
            }
        }
        assertThat(records.checksum(0)).isEqualTo(expected);
    }
}
