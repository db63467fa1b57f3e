package org.dvalin.writer.macho.dsym;

import static org.dvalin.testing.hex.HexListing.assertBytes;

import org.junit.jupiter.api.Test;

class AppleNameTableTest {
    @Test
    void namesWithEqualHashShareOneList() {
        AppleNameTable table = new AppleNameTable();
        table.add("bA", 0x20, 0x300);
        table.add("ab", 0x10, 0x100);
        table.add("ab", 0x10, 0x200);

        assertBytes(table.encode().toArray(), """
                'HSAH' 0100 0000              # magic, version, hash function
                01000000 01000000 0c000000    # 1 bucket, 1 hash, size of the header data
                00000000 01000000 0100 0600   # DW_ATOM_die_offset as DW_FORM_data4
                00000000 28775900 2c000000    # bucket, hash (5381 * 33 + 'a') * 33 + 'b', offset of its list
                10000000 02000000 00010000 00020000
                20000000 01000000 00030000
                00000000
                """);
    }

    @Test
    void emptyTableHasOneEmptyBucket() {
        assertBytes(
                new AppleNameTable().encode().toArray(),
                "'HSAH' 0100 0000 01000000 00000000 0c000000 00000000 01000000 0100 0600 ffffffff");
    }
}
