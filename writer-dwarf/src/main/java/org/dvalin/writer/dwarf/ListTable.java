package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;

/** One unit's range lists or location lists, which have the same layout (DWARF 5 sections 7.28 and 7.29). */
final class ListTable {
    /** The table of offsets, or the first list if there is no such table, starts after this header. */
    static final int HEADER_SIZE = 12;

    private final DebugSection section;
    private final AddressEncoder addresses;
    private final ByteSink lists = new ByteSink();
    /** In an object, DIEs reference a list by its index in this table, which needs no relocation. */
    private final IntArrayList offsets = new IntArrayList();

    private boolean rebased;
    private long bias;

    ListTable(DebugSection section, AddressEncoder addresses) {
        this.section = section;
        this.addresses = addresses;
    }

    /** Starts a list, and returns its index or offset for {@link #addReference}. */
    int beginList() {
        rebased = false;
        if (!addresses.isRelocatable()) {
            return HEADER_SIZE + lists.size();
        }
        offsets.add(lists.size());
        return offsets.size() - 1;
    }

    /** Makes the offsets of the following entries relative to {@code origin}. {@code entryCount} may be an estimate. */
    void setBaseAddress(Address origin, int entryCount) {
        long distance = origin.offset() - addresses.base().offset();
        if (!rebased && origin.hasSameBase(addresses.base()) && isCheaperFromUnitBase(distance, entryCount)) {
            bias = distance;
            return;
        }
        if (addresses.isRelocatable()) {
            lists.u8(DW_RLE_base_addressx).uleb(addresses.getIndex(origin));
        } else {
            lists.u8(section == DebugSection.RNGLISTS ? DW_RLE_base_address : DW_LLE_base_address);
            lists.u64(addresses.resolve(origin));
        }
        rebased = true;
        bias = 0;
    }

    /** A method-relative offset takes about two bytes; a unit-relative one takes as many as {@code distance} does. */
    private boolean isCheaperFromUnitBase(long distance, int entryCount) {
        int extraBytes = (Long.SIZE - Long.numberOfLeadingZeros(distance) + 6) / 7 - 2;
        return 2L * entryCount * extraBytes < (addresses.isRelocatable() ? 2 : 9);
    }

    /** Adds a range, and returns the sink to which a location list adds the expression. */
    ByteSink addRange(long start, long end) {
        return lists.u8(DW_RLE_offset_pair).uleb(bias + start).uleb(bias + end);
    }

    void endList() {
        lists.u8(DW_RLE_end_of_list);
    }

    void addReference(DieWriter dies, int attribute, int list) {
        if (addresses.isRelocatable()) {
            dies.index(attribute, section == DebugSection.RNGLISTS ? DW_FORM_rnglistx : DW_FORM_loclistx, list);
        } else {
            dies.sectionOffset(attribute, section, list);
        }
    }

    boolean isEmpty() {
        return lists.isEmpty();
    }

    SectionContribution finish() {
        int tableSize = 4 * offsets.size();
        SectionContribution contribution = new SectionContribution(HEADER_SIZE + tableSize + lists.size());
        int length = contribution.bytes.beginLength();
        contribution.bytes.u16(5).u8(Architecture.WORD_SIZE).u8(0).u32(offsets.size());
        for (int i = 0; i < offsets.size(); i++) {
            contribution.bytes.u32(tableSize + offsets.getInt(i));
        }
        contribution.bytes.bytes(lists).endLength(length);
        return contribution;
    }
}
