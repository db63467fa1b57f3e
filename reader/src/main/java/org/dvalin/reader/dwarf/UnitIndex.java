package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.DW_UT_compile;
import static org.dvalin.formats.dwarf.Dwarf.DW_UT_skeleton;

import java.util.BitSet;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.dwarf.InitialLength;
import org.dvalin.formats.io.Cursor;

/** Maps addresses to units, reading as little of {@code .debug_info} as possible. */
public final class UnitIndex {
    /** Receives the ranges of {@code .debug_aranges}. */
    @FunctionalInterface
    public interface Visitor {
        void visitRange(DwarfUnit unit, long start, long end);
    }

    private UnitIndex() {}

    /** Maps addresses to indices of {@link DwarfFile#units}. Where units overlap, the first takes precedence. */
    public static AddressMap of(DwarfFile file, CodeBounds code) {
        AddressMap.Builder map = new AddressMap.Builder();
        BitSet listed = new BitSet();
        readAranges(file, (unit, start, end) -> {
            listed.set(unit.index());
            if (code.isLive(start)) {
                map.add(start, end, unit.index());
            }
        });
        DieCursor die = new DieCursor(file);
        AddressRanges ranges = new AddressRanges();
        for (DwarfUnit unit : file.units()) {
            if (!listed.get(unit.index()) && mayHaveCode(unit)) {
                ranges.read(die.openUnit(unit));
                for (int i = 0; i < ranges.count(); i++) {
                    if (code.isLive(ranges.start(i))) {
                        map.add(ranges.start(i), ranges.end(i), unit.index());
                    }
                }
            }
        }
        return map.reverse().build();
    }

    public static boolean mayHaveCode(DwarfUnit unit) {
        return unit.type() == DW_UT_compile || unit.type() == DW_UT_skeleton;
    }

    /** Visits the ranges of {@code .debug_aranges} (DWARF 5, 6.1.2). */
    public static void readAranges(DwarfFile file, Visitor visitor) {
        Cursor in = file.getSection(DebugSection.ARANGES).cursor();
        while (DwarfUnit.skipPadding(in)) {
            long setOffset = in.position();
            InitialLength length = InitialLength.read(in);
            DwarfUnit unit = file.requireUnit(in.limit(length.end()).skip(2).unsigned(length.offsetSize()));
            int size = unit.addressSize();
            in.skip(2).skip(Math.floorMod(setOffset - in.position(), 2 * size));
            while (in.remaining() >= 2L * size) {
                long start = in.unsigned(size);
                long rangeLength = in.unsigned(size);
                if (rangeLength != 0) {
                    visitor.visitRange(unit, start, start + rangeLength);
                }
            }
            in.seek(length.end()).limit(in.source().size());
        }
    }
}
