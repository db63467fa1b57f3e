package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.Cursor;

/** Reads an attribute that is a location expression or a location list (DWARF 5 section 2.6). */
public final class LocationLists {
    /** The end address of a range that denotes the DIE's entire scope. Its start address is 0. */
    public static final long WHOLE_SCOPE = Long.MAX_VALUE;

    /** Receives the entries of a location list. */
    @FunctionalInterface
    public interface Visitor {
        /** The cursor is limited to the expression, and is valid only during the call. */
        void visitEntry(long start, long end, Cursor expression);
    }

    private LocationLists() {}

    /** Visits the locations of an attribute of the current DIE, if the attribute is present. */
    public static void readLocations(DieCursor die, int attribute, Visitor visitor) {
        int form = die.getForm(attribute);
        boolean isList = form != 0 && !Forms.isBlock(form);
        readAllLocations(
                die,
                attribute,
                !isList
                        ? visitor
                        : (start, end, expression) -> {
                            if (Long.compareUnsigned(start, end) < 0) {
                                visitor.visitEntry(start, end, expression);
                            }
                        });
    }

    /** Also visits entries with empty ranges, which are significant with location views. */
    public static void readAllLocations(DieCursor die, int attribute, Visitor visitor) {
        int form = die.getForm(attribute);
        if (Forms.isBlock(form)) {
            die.readBlock(attribute, expression -> {
                visitor.visitEntry(0, WHOLE_SCOPE, expression);
                return expression;
            });
        } else if (form != 0 && die.unit().version() == 5) {
            readLocationList(die, attribute, visitor);
        } else if (form != 0) {
            readDwarf4LocationList(die, attribute, visitor);
        }
    }

    /** Decodes {@code .debug_loclists} (DWARF 5 sections 2.6.2 and 7.7.3). */
    private static void readLocationList(DieCursor die, int attribute, Visitor visitor) {
        long offset = die.getListOffset(
                attribute, DebugSection.LOCLISTS, die.root().bases().locationLists());
        Cursor in = die.getSectionCursor(DebugSection.LOCLISTS).seek(offset);
        int size = die.unit().addressSize();
        long base = die.root().baseAddress();
        for (int kind = in.u8(); kind != DW_LLE_end_of_list; kind = in.u8()) {
            switch (kind) {
                case DW_LLE_base_addressx -> base = die.getIndexedAddress(in.uleb());
                case DW_LLE_base_address -> base = in.unsigned(size);
                case DW_LLE_offset_pair -> visitExpression(base + in.uleb(), base + in.uleb(), in, in.uleb(), visitor);
                case DW_LLE_startx_endx ->
                    visitExpression(
                            die.getIndexedAddress(in.uleb()), die.getIndexedAddress(in.uleb()), in, in.uleb(), visitor);
                case DW_LLE_start_end -> visitExpression(in.unsigned(size), in.unsigned(size), in, in.uleb(), visitor);
                case DW_LLE_startx_length, DW_LLE_start_length -> {
                    long start = kind == DW_LLE_start_length ? in.unsigned(size) : die.getIndexedAddress(in.uleb());
                    visitExpression(start, start + in.uleb(), in, in.uleb(), visitor);
                }
                case DW_LLE_default_location -> visitExpression(0, WHOLE_SCOPE, in, in.uleb(), visitor);
                case DW_LLE_GNU_view_pair -> {
                    in.uleb();
                    in.uleb();
                }
                default -> throw in.error("unknown kind of location list entry, " + kind);
            }
        }
        die.countBytesRead(DebugSection.LOCLISTS, in.position() - offset);
    }

    /** Decodes {@code .debug_loc} (DWARF 4 section 2.6.2). */
    private static void readDwarf4LocationList(DieCursor die, int attribute, Visitor visitor) {
        long offset = die.getNumber(attribute, 0);
        Cursor in = die.getSectionCursor(DebugSection.LOC).seek(offset);
        int size = die.unit().addressSize();
        long base = die.root().baseAddress();
        for (long start = in.unsigned(size), end = in.unsigned(size);
                start != 0 || end != 0;
                start = in.unsigned(size), end = in.unsigned(size)) {
            if (AddressRanges.isBaseAddressSelection(start, size)) {
                base = end;
            } else {
                visitExpression(base + start, base + end, in, in.u16(), visitor);
            }
        }
        die.countBytesRead(DebugSection.LOC, in.position() - offset);
    }

    private static void visitExpression(long start, long end, Cursor in, long length, Visitor visitor) {
        long limit = in.limit();
        long next = in.position() + in.requireCount(length, 1);
        try {
            visitor.visitEntry(start, end, in.limit(next));
        } finally {
            in.limit(limit).seek(next);
        }
    }
}
