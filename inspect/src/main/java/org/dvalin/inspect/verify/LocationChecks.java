package org.dvalin.inspect.verify;

import static org.dvalin.inspect.verify.FindingCollector.formatHex;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.dvalin.analysis.LocationChecker;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.inspect.verify.UnitCheckResult.DieRange;
import org.dvalin.model.Location;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.dwarf.UnitIndex;
import org.dvalin.reader.dwarf.UnitStacks;
import org.jspecify.annotations.Nullable;

/**
 * Checks the variable locations of GraalVM's code against that code. If the original has GraalVM's unchecked
 * ranges, it also checks that each location is kept where GraalVM recorded it, and counts the other differences.
 */
final class LocationChecks {
    private static final int NONE = VariableRanges.NONE;

    /** The original's units, and their index by address. */
    private record Original(DwarfFile file, AddressMap units) {}

    private final ElfFile binary;
    private final UnitNormalizer reader;
    private final @Nullable Original original;
    private final @Nullable UnitNormalizer originalReader;
    private final LocationChecker checker;
    private int originalUnit = AddressMap.NONE;
    private VariableRanges originalRanges = NormalizedUnit.EMPTY.indexRanges();

    private LocationChecks(
            ElfFile binary,
            DwarfFile file,
            @Nullable Original original,
            UnitNormalizer.Options options,
            FunctionNameResolver names) {
        this.binary = binary;
        checker = new LocationChecker(binary.architecture());
        this.original = original;
        reader = new UnitNormalizer(file, options, names);
        originalReader = original == null ? null : new UnitNormalizer(original.file(), options, names);
    }

    /** Whether {@code binary} has GraalVM's code. {@code oldest} is the original's debug info, or its own. */
    static boolean appliesTo(ElfFile binary, DwarfFile oldest) {
        return binary.hasSupportedArchitecture()
                && (Producer.isGraalVmImage(binary)
                        || oldest.units().stream().anyMatch(unit -> Producer.of(unit.getRoot()) == Producer.GRAALVM));
    }

    /** Whether unit {@code after} is a correction of unit {@code before}, so that their locations may differ. */
    static boolean isCorrection(DwarfUnit before, DwarfUnit after) {
        return (Producer.of(before.getRoot()) == Producer.GRAALVM || Producer.isFirstRevision(before.getRoot()))
                && Producer.of(after.getRoot()).isDvalin()
                && !Producer.isFirstRevision(after.getRoot());
    }

    static void run(
            ElfFile binary,
            DwarfFile file,
            @Nullable DwarfFile old,
            List<DieRange> functions,
            UnitNormalizer.Options options,
            Workers workers,
            FindingCollector findings) {
        Map<Integer, List<DieRange>> byUnit = functions.stream()
                .filter(function -> function.isWhole()
                        && Producer.of(function.unit().getRoot()).isJava())
                .collect(Collectors.groupingBy(function -> function.unit().index(), TreeMap::new, Collectors.toList()));
        Original original = old == null ? null : new Original(old, UnitIndex.of(old, options.code()));
        FunctionNameResolver names = new FunctionNameResolver();
        workers.<List<DieRange>, FindingCollector>map(
                        "checking variables",
                        List.copyOf(byUnit.values()),
                        () -> new LocationChecks(binary, file, original, options, names)::checkUnit)
                .forEach(findings::add);
    }

    private FindingCollector checkUnit(List<DieRange> functions) {
        FindingCollector findings = new FindingCollector();
        findings.runCatching(() ->
                checkFunctions(functions, reader.read(functions.get(0).unit()).indexRanges(), findings));
        return findings;
    }

    private void checkFunctions(List<DieRange> functions, VariableRanges ranges, FindingCollector findings) {
        for (DieRange function : functions) {
            ByteSource code = binary.findLoadedBytes(function.start(), function.end() - function.start());
            boolean isDecoded = code != null && checker.load(code.toArray());
            if (isDecoded) {
                findContradictions(function, ranges, findings);
            }
            if (selectOriginal(function)) {
                for (int range = originalRanges.findFirstFrom(function.start());
                        range < originalRanges.getCount() && originalRanges.getEnd(range) <= function.end();
                        range++) {
                    compareRange(function, range, isDecoded, ranges, findings);
                }
            }
        }
    }

    private void findContradictions(DieRange function, VariableRanges ranges, FindingCollector findings) {
        for (int next = ranges.findFirstFrom(function.start());
                next < ranges.getCount() && ranges.getEnd(next) <= function.end();
                next++) {
            int range = next;
            Location location = LocationNormalizer.toLocation(ranges.getLocationKey(range), binary.architecture());
            int offset = checker.findContradiction(
                    (int) (ranges.getStart(range) - function.start()),
                    (int) (ranges.getEnd(range) - function.start()),
                    location);
            if (offset != LocationChecker.NONE) {
                findings.report(
                        Check.VARIABLE_LOCATION,
                        () -> ranges.describe(range) + ", after the instruction at "
                                + formatHex(function.start() + offset));
            }
        }
    }

    /** Reads the original's unit for {@code function}, and returns whether the function's unit corrects it. */
    private boolean selectOriginal(DieRange function) {
        int unit = original == null ? AddressMap.NONE : original.units().get(function.start());
        if (original == null
                || originalReader == null
                || unit == AddressMap.NONE
                || !isCorrection(original.file().units().get(unit), function.unit())) {
            return false;
        }
        if (unit != originalUnit) {
            originalRanges =
                    originalReader.read(original.file().units().get(unit)).indexRanges();
            originalUnit = unit;
        }
        return true;
    }

    private void compareRange(
            DieRange function, int range, boolean isDecoded, VariableRanges actual, FindingCollector findings) {
        long base = function.start();
        int end = (int) (originalRanges.getEnd(range) - base);
        Location given = LocationNormalizer.toLocation(originalRanges.getLocationKey(range), binary.architecture());
        // GraalVM writes null for a constant that is not in the image heap, and a receiver is never null.
        boolean isNullReceiver =
                LocationNormalizer.isNull(originalRanges.getLocationKey(range)) && originalRanges.isReceiver(range);
        boolean isComparable = !isNullReceiver && (isDecoded || !(given instanceof Location.InMemory));
        for (int next, offset = (int) (originalRanges.getStart(range) - base);
                offset != NONE && isComparable;
                offset = next) {
            next = isDecoded ? findNextRecord(range, base, offset, end) : NONE;
            Location expected = isDecoded ? checker.normalize(given, offset) : given;
            int certainEnd = isDecoded ? checker.findCertainEnd(offset, next, expected) : offset + 1;
            long missing = findDifference(range, expected, base + offset, base + Math.min(end, certainEnd), actual);
            if (missing != NONE) {
                findings.report(
                        Check.CHANGED_VARIABLE,
                        () -> "at " + formatHex(missing) + " only the original has " + originalRanges.describe(range));
                return;
            }
        }
        long start = originalRanges.getStart(range);
        Location first = isDecoded ? checker.normalize(given, (int) (start - base)) : given;
        if (findDifference(range, first, start, base + end, actual) != NONE) {
            findings.countCorrection(Correction.VARIABLE);
        }
    }

    /** A range that continues into a row of its own scope at a call or marker was recorded there again. */
    private int findNextRecord(int range, long base, int offset, int end) {
        UnitStacks stacks = originalRanges.stacks;
        for (int row = stacks.findRow(base + offset) + 1;
                row < stacks.rows().count() && stacks.address(row) < base + end;
                row++) {
            int start = (int) (stacks.address(row) - base);
            if (stacks.rows().scope(row) == originalRanges.getScope(range) && checker.isCallOrMarker(start)) {
                return start;
            }
        }
        return NONE;
    }

    /** The first address from {@code start} to {@code end} at which {@code actual} has another location, or none. */
    private long findDifference(int range, Location expected, long start, long end, VariableRanges actual) {
        for (long address = start; address < end; ) {
            int found = actual.find(originalRanges.getVariableKey(range), address, expected, binary.architecture());
            if (found == NONE) {
                return address;
            }
            address = actual.getEnd(found);
        }
        return NONE;
    }
}
