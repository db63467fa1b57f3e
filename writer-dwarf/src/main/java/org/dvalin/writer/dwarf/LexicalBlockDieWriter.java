package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.IntList;
import org.dvalin.model.CodeColumns;

/** Writes {@code DW_TAG_lexical_block} DIEs (DWARF 5, 3.5). */
final class LexicalBlockDieWriter {
    private static final String LINE_COPY_NAME = "__line_copy";

    private final DieWriter dies;
    private final AddressEncoder addresses;
    private final ListTable rangeLists;

    LexicalBlockDieWriter(DieWriter dies, AddressEncoder addresses, ListTable rangeLists) {
        this.dies = dies;
        this.addresses = addresses;
        this.rangeLists = rangeLists;
    }

    /** Opens a block, whose children follow. {@code ranges} has a start and an end offset for each range. */
    void begin(CodeColumns code, IntList ranges) {
        dies.begin(DW_TAG_lexical_block);
        if (ranges.size() == 2 && !addresses.isRelocatable()) {
            dies.address(DW_AT_low_pc, addresses.resolve(code.address()) + ranges.getInt(0));
            dies.number(DW_AT_high_pc, ranges.getInt(1) - ranges.getInt(0));
        } else {
            int list = rangeLists.beginList();
            rangeLists.setBaseAddress(code.address(), ranges.size() / 2);
            for (int index = 0; index < ranges.size(); index += 2) {
                rangeLists.addRange(ranges.getInt(index), ranges.getInt(index + 1));
            }
            rangeLists.endList();
            rangeLists.addReference(dies, DW_AT_ranges, list);
        }
        dies.end(true);
    }

    /**
     * gdb and lldb give a line one breakpoint location in each block, so the first byte of each copy gets a block. gdb discards a
     * block that declares nothing, and a typedef is a declaration that {@code info locals} does not list.
     */
    void writeLineCopy(CodeColumns code, int row) {
        int start = code.rows().offset(row);
        begin(code, IntList.of(start, start + 1));
        dies.begin(DW_TAG_typedef).string(DW_AT_name, LINE_COPY_NAME).end(false);
        dies.endChildren();
    }
}
