package org.dvalin.writer.codeview.pdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The hashes and hash tables of a PDB (microsoft-pdb: misc.h, gsi.cpp and tpi.cpp). */
class PdbHashEncodingTest {
    /** LHashPbCb: XOR the 32-bit words, a 16-bit word and a byte; set 0x20202020; h ^= h >> 11; h ^= h >> 16. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # 20202020 ^ 00040404 = 20242424, ^ 2024
            '', 0x20240400
            # 20202061 ^ 00040404 = 20242465, ^ 2024
            a, 0x20240441
            A, 0x20240441
            # 20206261 ^ 0004040c = 2024666d, ^ 2024
            ab, 0x20244649
            # 6261 ^ 63 = 6202; 20206222 ^ 0004040c = 2024662e, ^ 2024
            abc, 0x2024460a
            # 6e69616d ^ 000dcd2c = 6e64ac41, ^ 6e64
            main, 0x6e64c225
            # Equal words cancel.
            mainmain, 0x20240400
            # e2 82 ac are unsigned: 82e2 ^ ac = 824e; 2020a26e ^ 00040414 = 2024a67a, ^ 2024
            €, 0x2024865e
            """)
    void hashesName(String name, int expected) {
        assertThat(NameHash.computeHash(name.getBytes(UTF_8))).isEqualTo(expected);
    }

    @Test
    void bucketIsUnsignedRemainder() {
        // a0202020 ^ 00140404 = a0342424, ^ a034 = a0348410, which is 2,687,796,240.
        assertThat(NameHash.computeBucket(HexListing.parse("00000080"), 1000)).isEqualTo(240);
    }

    @Test
    void emptyStringTableHasOneBucket() {
        assertBytes(NameHash.encodeEmptyTable().toArray(), """
                feeffeef 01000000  # signature, hash version
                01000000 00        # the empty string
                01000000 00000000  # buckets
                00000000           # name count
                """);
    }

    @Test
    void symbolHashHasRecordsBitmapAndBucketOffsets() {
        SymbolHash table = new SymbolHash();
        table.add("a".getBytes(UTF_8), 0);
        table.add("main".getBytes(UTF_8), 16);
        assertBytes(table.encode().toArray(), """
                ffffffff 1a092ff1      # signature, 0xeffe0000 + 19990810
                10000000 0c020000      # sizes: 2 records; 516 bytes of bitmap and 2 buckets
                11000000 01000000      # main, in bucket 0x225: offset + 1, reference count
                01000000 01000000      # a, in bucket 0x441
                00*68 20 00*67 02 00*379  # bits 549 and 1089
                00000000 0c000000      # record indices times 12
                """);
    }

    @Test
    void bucketIsSortedByLengthThenIgnoringCase() {
        SymbolHash table = new SymbolHash();
        // Each name's words cancel except for bit 5 of each byte, so all are in bucket 0x400.
        table.add("aaaaaaaaaaaaaaaa".getBytes(UTF_8), 0);
        table.add("ZZZZzzzz".getBytes(UTF_8), 4);
        table.add("bbbbbbbb".getBytes(UTF_8), 8);
        assertBytes(table.encode().toArray(), """
                ..*8 18000000 08020000
                09000000 01000000  05000000 01000000  01000000 01000000
                00*128 01 00*387 00000000
                """);
    }
}
