package org.dvalin.writer.dwarf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.util.Arrays;
import java.util.List;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.model.Address;
import org.dvalin.model.Code;
import org.junit.jupiter.api.Test;

/** Range lists and location lists (DWARF 5, 7.25, 7.7.3, 7.28 and 7.29). */
class ListTableTest {
    private static final int HEADER_SIZE = 12;

    private static void addList(ListTable table, Address origin, int expectedEntryCount) {
        table.beginList();
        table.setBaseAddress(origin, expectedEntryCount);
        table.addRange(1, 2);
        table.endList();
    }

    private static byte[] encodeBody(ListTable table) {
        byte[] bytes = table.finish().bytes.toArray();
        return Arrays.copyOfRange(bytes, HEADER_SIZE, bytes.length);
    }

    private static ListTable createLinkedTable(DebugSection section) {
        return new ListTable(section, DwarfFixtures.createLinkedAddresses());
    }

    @Test
    void linkedTableHasNoOffsetArray() {
        ListTable table = createLinkedTable(DebugSection.RNGLISTS);
        addList(table, Address.of(0), 1);
        assertBytes(table.finish().bytes.toArray(), """
                0c000000 0500 08 00  # unit_length, version, address and segment selector sizes
                00000000             # offset_entry_count
                04 01 02 00          # DW_RLE_offset_pair, DW_RLE_end_of_list
                """);
    }

    @Test
    void linkedListIsIdentifiedBySectionOffset() {
        ListTable table = createLinkedTable(DebugSection.RNGLISTS);
        addList(table, Address.of(0), 1);
        assertThat(table.beginList()).isEqualTo(HEADER_SIZE + 4);
    }

    @Test
    void offsetsAreRelativeToUnitBase() {
        List<Code> code = DwarfFixtures.createProgram(Address.of(0x401000), 0x100, body -> {})
                .code();
        ListTable table = new ListTable(DebugSection.RNGLISTS, new AddressEncoder(symbol -> 0, code));
        addList(table, Address.of(0x40107e), 1);
        assertBytes(encodeBody(table), "04 7f 8001 00  # DW_RLE_offset_pair 127, 128");
    }

    @Test
    void longRangeListFarFromUnitBaseSetsBaseAddress() {
        ListTable table = createLinkedTable(DebugSection.RNGLISTS);
        addList(table, Address.of(0x401000), 3);
        assertBytes(encodeBody(table), "05 0010400000000000 04 01 02 00  # DW_RLE_base_address");
    }

    @Test
    void locationListHasItsOwnBaseAddressCode() {
        ListTable table = createLinkedTable(DebugSection.LOCLISTS);
        table.beginList();
        table.setBaseAddress(Address.symbol("run").plus(8), 1);
        table.addRange(1, 2).uleb(1).u8(0x50);
        table.endList();
        assertBytes(encodeBody(table), """
                06 0810400000000000  # DW_LLE_base_address is 6, where DW_RLE_base_address is 5
                04 01 02 01 50       # DW_LLE_offset_pair, and the counted expression DW_OP_reg0
                00
                """);
    }

    @Test
    void baseAddressLastsUntilEndOfList() {
        ListTable table = createLinkedTable(DebugSection.RNGLISTS);
        table.beginList();
        table.setBaseAddress(Address.of(0x401000), 3);
        table.addRange(0, 1);
        table.setBaseAddress(Address.of(0x10), 1);
        table.addRange(0, 1);
        table.endList();
        addList(table, Address.of(0x10), 1);
        assertBytes(encodeBody(table), """
                05 0010400000000000 04 00 01
                05 1000000000000000 04 00 01 00  # the unit's base no longer applies
                04 11 12 00                      # it does in the next list
                """);
    }

    @Test
    void relocatableTableIndexesListsAndAddresses() {
        ListTable table = new ListTable(DebugSection.RNGLISTS, DwarfFixtures.createRelocatableAddresses());
        addList(table, Address.symbol("first"), 1);
        addList(table, Address.symbol("second"), 1);
        addList(table, Address.symbol("first"), 1);
        assertBytes(table.finish().bytes.toArray(), """
                26000000 0500 08 00 03000000  # unit_length 8 + 12 + 18; offset_entry_count 3
                0c000000 12000000 18000000    # relative to the start of this array
                01 00 04 01 02 00             # DW_RLE_base_addressx 0
                01 01 04 01 02 00
                01 00 04 01 02 00             # the address is in .debug_addr once
                """);
    }
}
