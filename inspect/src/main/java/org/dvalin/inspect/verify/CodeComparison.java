package org.dvalin.inspect.verify;

import static org.dvalin.inspect.verify.FindingCollector.formatHex;
import static org.dvalin.reader.dwarf.AddressMap.NONE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.dwarf.UnitIndex;
import org.dvalin.reader.dwarf.UnitRoot;

/** Compares the stack, line and variables at every address of two files, regardless of their unit boundaries. */
final class CodeComparison {
    /** An address range that maps to a single unit, or {@link AddressMap#NONE}, in each file. */
    private record AddressChunk(long start, long end, int before, int after) {}

    private final UnitCache before;
    private final UnitCache after;
    /** Whether {@link LocationChecks} compares the variables of corrected units. */
    private final boolean checksLocations;

    private CodeComparison(UnitCache before, UnitCache after, boolean checksLocations) {
        this.before = before;
        this.after = after;
        this.checksLocations = checksLocations;
    }

    static void run(
            DwarfFile before,
            DwarfFile after,
            UnitNormalizer.Options options,
            boolean checksLocations,
            Workers workers,
            FindingCollector findings) {
        CodeBounds code = options.code();
        FunctionNameResolver names = new FunctionNameResolver();
        List<List<AddressChunk>> tasks = partition(UnitIndex.of(before, code), UnitIndex.of(after, code));
        workers.<List<AddressChunk>, FindingCollector>map(
                        "comparing code",
                        tasks,
                        () -> new CodeComparison(
                                new UnitCache(before, options, names),
                                new UnitCache(after, options, names),
                                checksLocations)::compare)
                .forEach(findings::add);
    }

    /**
     * Creates one task per unit of the original. Addresses that the original lacks are assigned to the preceding unit.
     */
    private static List<List<AddressChunk>> partition(AddressMap before, AddressMap after) {
        Map<Integer, List<AddressChunk>> byUnit = new TreeMap<>();
        int task = NONE;
        for (long address = Long.MIN_VALUE, end; address != Long.MAX_VALUE; address = end) {
            end = Math.min(findNextBoundary(before, address), findNextBoundary(after, address));
            AddressChunk chunk = new AddressChunk(address, end, before.get(address), after.get(address));
            task = chunk.before() == NONE ? task : chunk.before();
            if (chunk.before() != NONE || chunk.after() != NONE) {
                byUnit.computeIfAbsent(task, key -> new ArrayList<>()).add(chunk);
            }
        }
        byUnit.values().forEach(chunks -> chunks.sort(Comparator.comparingInt(AddressChunk::after)));
        return List.copyOf(byUnit.values());
    }

    private static long findNextBoundary(AddressMap map, long address) {
        int next = map.findRun(address) + 1;
        return next < map.count() ? map.start(next) : Long.MAX_VALUE;
    }

    private FindingCollector compare(List<AddressChunk> chunks) {
        FindingCollector findings = new FindingCollector();
        // Between two units of the first revision nothing was corrected, so they must match exactly.
        boolean isGraalVm = chunks.stream()
                .anyMatch(chunk -> before.isGraalVmUnit(chunk.before())
                        || (before.hasUncheckedStatements(chunk.before())
                                && !after.hasUncheckedStatements(chunk.after())));
        BreakpointComparison breakpoints = new BreakpointComparison(isGraalVm, findings);
        for (AddressChunk chunk : chunks) {
            compareLanguages(chunk, findings);
            NormalizedUnit.AddressCursor expected =
                    before.getUnit(chunk.before()).openCursor(chunk.start());
            NormalizedUnit.AddressCursor actual = after.getUnit(chunk.after()).openCursor(chunk.start());
            boolean isCorrected = checksLocations
                    && chunk.before() != NONE
                    && chunk.after() != NONE
                    && LocationChecks.isCorrection(
                            before.file.units().get(chunk.before()),
                            after.file.units().get(chunk.after()));
            for (long address = chunk.start(), end; address < chunk.end(); address = end) {
                end = Math.min(chunk.end(), Math.min(expected.advance(address), actual.advance(address)));
                compareAt(address, end - address, expected, actual, isGraalVm, !isCorrected, breakpoints, findings);
            }
        }
        breakpoints.reportLostStatements();
        return findings;
    }

    /** The language selects the debugger's expression syntax. A rewrite replaces GraalVM's DW_LANG_Java. */
    private void compareLanguages(AddressChunk chunk, FindingCollector findings) {
        if (chunk.before() == NONE || chunk.after() == NONE || before.isGraalVmUnit(chunk.before())) {
            return;
        }
        int language = before.getRoot(chunk.before()).language();
        if (language != after.getRoot(chunk.after()).language()) {
            findings.report(
                    Check.CHANGED_TYPE,
                    () -> "only in the original, the unit at " + formatHex(chunk.start()) + " has "
                            + Dwarf.formatConstant("DW_LANG_", language));
        }
    }

    private static void compareAt(
            long address,
            long byteCount,
            NormalizedUnit.AddressCursor expected,
            NormalizedUnit.AddressCursor actual,
            boolean isGraalVm,
            boolean comparesVariables,
            BreakpointComparison breakpoints,
            FindingCollector findings) {
        if (breakpoints.acceptsCorrection(address, expected, actual)) {
            return;
        }
        if (isGraalVm && isFilledGap(expected, actual)) {
            if (comparesVariables) {
                compareVariables(address, byteCount, expected, actual, findings);
            }
        } else if (expected.stackHash() != actual.stackHash()) {
            findings.report(
                    Check.CHANGED_STACK,
                    byteCount,
                    () -> describeDifference(address, expected.formatStack(), actual.formatStack()));
        } else if (expected.line() != actual.line()
                || (expected.line() != 0 && !Objects.equals(expected.file(), actual.file()))) {
            findings.report(
                    Check.CHANGED_LINE,
                    byteCount,
                    () -> describeDifference(
                            address, List.of(expected.formatPosition()), List.of(actual.formatPosition())));
        } else {
            breakpoints.compareFlags(address, expected, actual);
            if (comparesVariables) {
                compareVariables(address, byteCount, expected, actual, findings);
            }
        }
    }

    private static void compareVariables(
            long address,
            long byteCount,
            NormalizedUnit.AddressCursor expected,
            NormalizedUnit.AddressCursor actual,
            FindingCollector findings) {
        if (expected.variablesHash() != actual.variablesHash()) {
            findings.report(
                    Check.CHANGED_VARIABLE,
                    byteCount,
                    () -> describeDifference(
                            address, expected.formatVariables(address), actual.formatVariables(address)));
        }
    }

    /** Where GraalVM has only the method, a rewrite adds the lines and inlined calls of the runtime metadata. */
    private static boolean isFilledGap(NormalizedUnit.AddressCursor expected, NormalizedUnit.AddressCursor actual) {
        if (expected.line() != 0 || (actual.line() == 0 && expected.stackHash() == actual.stackHash())) {
            return false;
        }
        List<String> stack = expected.formatStack();
        return stack.size() == 1 && actual.formatStack().indexOf(stack.get(0)) == 0;
    }

    private static String describeDifference(long address, List<String> expected, List<String> actual) {
        List<String> removed = new ArrayList<>(expected);
        List<String> added = new ArrayList<>(actual);
        actual.forEach(removed::remove);
        expected.forEach(added::remove);
        return "at " + formatHex(address) + " the original has " + describeFirst(removed) + ", and this file has "
                + describeFirst(added);
    }

    private static String describeFirst(List<String> items) {
        return items.isEmpty() ? "no counterpart" : items.get(0);
    }

    /** One thread's reader for one file. It caches a few units, since a large one may span many of the other file's. */
    private static final class UnitCache {
        private static final int MAX_CACHED_UNITS = 3;

        private final DwarfFile file;
        private final UnitNormalizer reader;
        private final Map<Integer, NormalizedUnit> recent = new LinkedHashMap<>(8, 0.75f, true);

        UnitCache(DwarfFile file, UnitNormalizer.Options options, FunctionNameResolver names) {
            this.file = file;
            reader = new UnitNormalizer(file, options, names);
        }

        UnitRoot getRoot(int index) {
            return file.units().get(index).getRoot();
        }

        boolean isGraalVmUnit(int index) {
            return index != NONE && Producer.of(getRoot(index)) == Producer.GRAALVM;
        }

        /** Whether the unit has GraalVM's statements, which the first revision of dvalin copied. */
        boolean hasUncheckedStatements(int index) {
            return isGraalVmUnit(index) || (index != NONE && Producer.isFirstRevision(getRoot(index)));
        }

        NormalizedUnit getUnit(int index) {
            if (index == NONE) {
                return NormalizedUnit.EMPTY;
            }
            NormalizedUnit unit = recent.computeIfAbsent(
                    index, key -> reader.read(file.units().get(key)));
            if (recent.size() > MAX_CACHED_UNITS) {
                recent.remove(recent.keySet().iterator().next());
            }
            return unit;
        }
    }
}
