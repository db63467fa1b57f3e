package org.dvalin.inspect.verify;

import static org.dvalin.formats.dwarf.Dwarf.DW_UT_type;
import static org.dvalin.inspect.verify.FindingCollector.formatHex;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.inspect.verify.UnitCheckResult.DieRange;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.UnitIndex;
import org.jspecify.annotations.Nullable;

/** Checks each unit of a file, and then the consistency between units. */
final class FileChecks {
    private final DwarfFile dwarf;
    private final CodeBounds code;
    private final boolean isNativeImage;
    private final FindingCollector findings;
    private final List<DwarfUnit> units;
    private final List<DieRange> functions = new ArrayList<>();
    private @Nullable GdbIndexTable gdbIndex;

    FileChecks(DwarfFile dwarf, CodeBounds code, boolean isNativeImage, FindingCollector findings) {
        this.isNativeImage = isNativeImage;
        this.dwarf = dwarf;
        this.code = code;
        this.findings = findings;
        units = new ArrayList<>(dwarf.units());
        units.addAll(dwarf.readUnits(DebugSection.TYPES));
    }

    /** Runs the checks. {@code gdbIndexSection} is empty if the file has no {@code .gdb_index}. */
    void run(ByteSource gdbIndexSection, Workers workers) {
        checkPadding(DebugSection.INFO);
        checkPadding(DebugSection.TYPES);
        findings.runCatching(() -> gdbIndex = GdbIndexTable.read(gdbIndexSection, dwarf, findings));
        LongSet signatures = new LongOpenHashSet();
        units.stream().filter(unit -> unit.type() == DW_UT_type).forEach(unit -> signatures.add(unit.signature()));
        List<UnitCheckResult> results = workers.map(
                "checking units", units, () -> new UnitChecks(dwarf, code, isNativeImage, signatures, gdbIndex)::check);
        List<DieRange> ranges = new ArrayList<>();
        for (UnitCheckResult unit : results) {
            findings.add(unit.findings);
            functions.addAll(unit.functions);
            ranges.addAll(unit.ranges);
            unit.referrers.forEach((target, dieOffset) -> {
                DwarfUnit targetUnit = dwarf.findUnit(target);
                UnitCheckResult other = targetUnit == null ? null : results.get(targetUnit.index());
                if (other == null || (!other.hasDieAt(target) && !other.findings.has(Check.UNREADABLE))) {
                    unit.reportDangling(dieOffset, target, findings);
                }
            });
        }
        functions.sort(Comparator.comparingLong(DieRange::start));
        checkOverlaps(ranges);
        findings.runCatching(this::checkAddressIndex);
        if (gdbIndex != null) {
            checkGdbIndexAddresses(gdbIndex, ranges);
        }
    }

    int unitCount() {
        return units.size();
    }

    /** The ranges of all functions, by address. */
    List<DieRange> functions() {
        return functions;
    }

    /** The reader skips zeros between units, and gdb reads them as a unit header. */
    private void checkPadding(DebugSection section) {
        long previousEnd = 0;
        for (DwarfUnit unit : units) {
            if (unit.section() == section) {
                reportPadding(section, previousEnd, unit.offset());
                previousEnd = unit.end();
            }
        }
        reportPadding(section, previousEnd, dwarf.getSection(section).size());
    }

    private void reportPadding(DebugSection section, long start, long end) {
        if (start != end) {
            findings.report(
                    Check.UNIT_PADDING,
                    () -> section.sectionName() + " has zeros from " + formatHex(start) + " to " + formatHex(end));
        }
    }

    /** Each address of a function must map to a unit that covers it, which after linker folding may be another. */
    private void checkGdbIndexAddresses(GdbIndexTable index, List<DieRange> unitRanges) {
        Map<Integer, AddressSet> addressesByUnit = new HashMap<>();
        for (List<DieRange> rangeList : List.of(unitRanges, functions)) {
            rangeList.forEach(range -> addressesByUnit
                    .computeIfAbsent(index.getUnitNumber(range.unit()), key -> new AddressSet())
                    .add(range.start(), range.end()));
        }
        addressesByUnit.remove(GdbIndexTable.NOT_LISTED);
        addressesByUnit.values().forEach(AddressSet::normalize);
        AddressMap map = index.getUnitNumbersByAddress();
        long checkedEnd = Long.MIN_VALUE;
        for (DieRange function : functions) {
            long address = Math.max(function.start(), checkedEnd);
            for (int run = map.findRun(address); address < function.end(); run++) {
                AddressSet covered = run < 0 ? null : addressesByUnit.get(map.value(run));
                long end = run + 1 < map.count() ? Math.min(map.start(run + 1), function.end()) : function.end();
                if (covered == null || covered.findFirstMissing(address, end) != AddressSet.NONE) {
                    findings.report(Check.GDB_INDEX, () -> "the address area lacks the unit of " + function.describe());
                    break;
                }
                address = end;
            }
            checkedEnd = Math.max(checkedEnd, function.end());
        }
    }

    private void checkOverlaps(List<DieRange> ranges) {
        ranges.sort(Comparator.comparingLong(DieRange::start));
        DieRange furthest = null;
        for (DieRange range : ranges) {
            DieRange other = furthest;
            // Linkers keep one copy of an inline function, and relocate every unit that had a copy to it.
            if (other != null
                    && range.start() < other.end()
                    && !other.unit().equals(range.unit())
                    && (range.start() != other.start() || range.end() != other.end())) {
                findings.report(
                        Check.OVERLAPPING_UNITS,
                        () -> formatHex(range.start()) + " is in "
                                + other.unit().getRoot().name() + " and in "
                                + range.unit().getRoot().name());
            }
            furthest = other == null || range.end() > other.end() ? range : other;
        }
    }

    /** The index may omit a unit, but must be complete for each unit that it lists. */
    private void checkAddressIndex() {
        Map<DwarfUnit, AddressSet> listed = new HashMap<>();
        UnitIndex.readAranges(
                dwarf,
                (unit, start, end) ->
                        listed.computeIfAbsent(unit, key -> new AddressSet()).add(start, end));
        listed.values().forEach(AddressSet::normalize);
        for (DieRange function : functions) {
            AddressSet addresses = listed.get(function.unit());
            if (addresses != null && addresses.findFirstMissing(function.start(), function.end()) != AddressSet.NONE) {
                findings.report(Check.ADDRESS_INDEX, function::describe);
            }
        }
    }
}
