package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.Cursor;

/** The non-empty address ranges of a DIE, in input order (DWARF 5 section 2.17). Not thread-safe. */
public final class AddressRanges {
    private final LongArrayList bounds = new LongArrayList();

    /** Replaces the content with the ranges of the cursor's current DIE. */
    public AddressRanges read(DieCursor die) {
        bounds.clear();
        if (die.has(DW_AT_ranges)) {
            if (die.unit().version() == 5) {
                readRangeList(die);
            } else {
                readDwarf4RangeList(die);
            }
        } else if (die.has(DW_AT_low_pc)) {
            long low = die.getAddress(DW_AT_low_pc);
            add(low, die.getHighPc(low));
        }
        return this;
    }

    /** Decodes {@code .debug_rnglists} (DWARF 5 sections 2.17.3 and 7.25). */
    private void readRangeList(DieCursor die) {
        long offset = die.getListOffset(
                DW_AT_ranges, DebugSection.RNGLISTS, die.root().bases().rangeLists());
        Cursor in = die.getSectionCursor(DebugSection.RNGLISTS).seek(offset);
        int size = die.unit().addressSize();
        long base = die.root().baseAddress();
        for (int kind = in.u8(); kind != DW_RLE_end_of_list; kind = in.u8()) {
            switch (kind) {
                case DW_RLE_base_addressx -> base = die.getIndexedAddress(in.uleb());
                case DW_RLE_base_address -> base = in.unsigned(size);
                case DW_RLE_offset_pair -> add(base + in.uleb(), base + in.uleb());
                case DW_RLE_startx_endx -> add(die.getIndexedAddress(in.uleb()), die.getIndexedAddress(in.uleb()));
                case DW_RLE_start_end -> add(in.unsigned(size), in.unsigned(size));
                case DW_RLE_startx_length, DW_RLE_start_length -> {
                    long start = kind == DW_RLE_start_length ? in.unsigned(size) : die.getIndexedAddress(in.uleb());
                    add(start, start + in.uleb());
                }
                default -> throw in.error("unknown kind of range list entry, " + kind);
            }
        }
        die.countBytesRead(DebugSection.RNGLISTS, in.position() - offset);
    }

    /** Decodes {@code .debug_ranges} (DWARF 4 section 2.17.3). */
    private void readDwarf4RangeList(DieCursor die) {
        // The base offset is nonzero only in a split unit.
        long offset = die.root().bases().rangeLists() + die.getNumber(DW_AT_ranges, 0);
        Cursor in = die.getSectionCursor(DebugSection.RANGES).seek(offset);
        int size = die.unit().addressSize();
        long base = die.root().baseAddress();
        for (long start = in.unsigned(size), end = in.unsigned(size);
                start != 0 || end != 0;
                start = in.unsigned(size), end = in.unsigned(size)) {
            if (isBaseAddressSelection(start, size)) {
                base = end;
            } else {
                add(base + start, base + end);
            }
        }
        die.countBytesRead(DebugSection.RANGES, in.position() - offset);
    }

    /** Before DWARF 5, an entry whose start is the maximum address selects a new base address. */
    static boolean isBaseAddressSelection(long start, int addressSize) {
        return start == -1L >>> (64 - 8 * addressSize);
    }

    private void add(long start, long end) {
        if (Long.compareUnsigned(start, end) < 0) {
            bounds.add(start);
            bounds.add(end);
        }
    }

    public int count() {
        return bounds.size() / 2;
    }

    public long start(int index) {
        return bounds.getLong(2 * index);
    }

    /** The first address past a range. */
    public long end(int index) {
        return bounds.getLong(2 * index + 1);
    }
}
