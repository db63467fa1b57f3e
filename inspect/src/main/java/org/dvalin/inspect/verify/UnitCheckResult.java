package org.dvalin.inspect.verify;

import it.unimi.dsi.fastutil.longs.Long2LongLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.FunctionNameResolver;

/** The findings of one unit, and its data for the cross-unit checks. */
final class UnitCheckResult {
    /**
     * One address range of a unit, or of the function at {@code dieOffset}. {@code isWhole} means that it is the only
     * range.
     */
    record DieRange(DwarfUnit unit, long dieOffset, long start, long end, boolean isWhole) {
        /** The function and its address, for an example. */
        String describe() {
            return new FunctionNameResolver().resolveName(new DieCursor(unit.file()).moveTo(dieOffset)) + " at "
                    + FindingCollector.formatHex(start);
        }
    }

    final DwarfUnit unit;
    final FindingCollector findings = new FindingCollector();
    /** The offsets of the DIEs, relative to the unit. */
    final BitSet dieOffsets = new BitSet();
    /** For each referenced offset in another unit, the first DIE that references it. */
    final Long2LongLinkedOpenHashMap referrers = new Long2LongLinkedOpenHashMap(0);

    final List<DieRange> ranges = new ArrayList<>();
    final List<DieRange> functions = new ArrayList<>();

    UnitCheckResult(DwarfUnit unit) {
        this.unit = unit;
    }

    boolean hasDieAt(long offset) {
        return unit.contains(offset) && dieOffsets.get((int) (offset - unit.offset()));
    }

    /** Describes the DIE at {@code offset}, for a finding's example. */
    String describeDie(long offset) {
        String name = unit.getRoot().name();
        return unit.section().sectionName() + "+" + FindingCollector.formatHex(offset)
                + (name == null ? "" : " in " + name);
    }

    void reportDangling(long dieOffset, long target, FindingCollector collector) {
        collector.report(
                Check.DANGLING_REFERENCE,
                () -> describeDie(dieOffset) + " refers to " + FindingCollector.formatHex(target));
    }
}
