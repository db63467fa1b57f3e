package org.dvalin.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Variable locations as llvm-dwarfdump prints them: for each name, inline depth and location, the address ranges within
 * the variable's scope. The result is independent of how scopes and location lists are split.
 */
public final class VariableLocations {
    private static final int TAG_COLUMN = "0x00000000: ".length();

    private final Map<String, List<Range>> rangesByLocation = new HashMap<>();
    private final List<DumpedDie> openDies = new ArrayList<>();

    private record Range(long start, long end) {
        @Override
        public String toString() {
            return "[0x" + Long.toHexString(start) + ", 0x" + Long.toHexString(end) + ")";
        }
    }

    private record LocatedRange(Range range, String expression) {}

    private static final class DumpedDie {
        final int indent;
        final boolean isFrame;
        final List<Range> ranges = new ArrayList<>(0);
        final List<LocatedRange> locations = new ArrayList<>(0);
        String name = "";
        long lowPc;

        DumpedDie(int indent, boolean isFrame) {
            this.indent = indent;
            this.isFrame = isFrame;
        }
    }

    private VariableLocations(Path image) {
        try (Stream<String> lines =
                Tool.of("llvm-dwarfdump-19", "--debug-info", image).runForLines()) {
            lines.forEach(this::readLine);
        }
        closeFrom(0);
    }

    /**
     * Checks that {@code after} has each location of {@code before} at the first address of its range, which is where
     * GraalVM recorded it. All stack slots count as equal, since a rewrite makes them relative to the CFA.
     */
    public static Comparison compare(Path before, Path after) {
        Map<String, List<Range>> expected = new VariableLocations(before).rangesByLocation;
        Map<String, List<Range>> actual = new VariableLocations(after).rangesByLocation;
        Comparison comparison = new Comparison();
        for (String variable : new TreeSet<>(expected.keySet())) {
            // A rewrite removes a null receiver, which GraalVM writes for a constant that is not in the image heap.
            if (variable.matches("this at .* DW_OP_implicit_value 0x8( 0x00)+")) {
                continue;
            }
            TreeMap<Long, Long> actualRanges = new TreeMap<>(mergeRanges(actual.getOrDefault(variable, List.of())));
            for (long start :
                    mergeRanges(expected.getOrDefault(variable, List.of())).keySet()) {
                Map.Entry<Long, Long> range = actualRanges.floorEntry(start);
                boolean isKept = range != null && start < range.getValue();
                comparison.add(variable, new Range(start, start + 1), new Range(start, isKept ? start + 1 : start));
            }
        }
        return comparison;
    }

    /** Merges adjacent and overlapping ranges, and maps each start to its end. */
    private static Map<Long, Long> mergeRanges(List<Range> ranges) {
        Map<Long, Long> joined = new HashMap<>();
        long start = 0;
        long end = -1;
        for (Range range :
                ranges.stream().sorted(Comparator.comparingLong(Range::start)).toList()) {
            start = range.start() > end ? range.start() : start;
            end = Math.max(end, range.end());
            joined.put(start, end);
        }
        return joined;
    }

    private void readLine(String line) {
        if (line.startsWith("0x")) {
            int indent = line.indexOf("DW_TAG_", TAG_COLUMN);
            if (indent >= 0) {
                closeFrom(indent);
                openDies.add(
                        new DumpedDie(indent, line.endsWith("_subprogram") || line.endsWith("_inlined_subroutine")));
            }
        } else if (!openDies.isEmpty()) {
            readAttribute(line.stripLeading(), openDies.get(openDies.size() - 1));
        }
    }

    private static void readAttribute(String text, DumpedDie die) {
        int value = text.indexOf("\t(") + 2;
        if (text.startsWith("[0x")) {
            Range range = new Range(parseHex(text, 1), parseHex(text, 21));
            int expression = text.indexOf("DW_OP_");
            if (expression < 0) {
                die.ranges.add(range);
            } else {
                die.locations.add(new LocatedRange(range, parseExpression(text, expression)));
            }
        } else if (text.startsWith("DW_AT_low_pc")) {
            die.lowPc = parseHex(text, value);
        } else if (text.startsWith("DW_AT_high_pc")) {
            die.ranges.add(new Range(die.lowPc, parseHex(text, value)));
        } else if (text.startsWith("DW_AT_location\t(DW_OP_")) {
            die.locations.add(new LocatedRange(new Range(0, Long.MAX_VALUE), parseExpression(text, value)));
        } else if (text.startsWith("DW_AT_name")
                || text.startsWith("DW_AT_abstract_origin")
                || text.startsWith("DW_AT_specification")) {
            die.name = text.substring(text.indexOf('"') + 1, Math.max(text.lastIndexOf('"'), 0));
        }
    }

    private static long parseHex(String text, int index) {
        return Long.parseUnsignedLong(text, index + 2, index + 18, 16);
    }

    private static String parseExpression(String text, int index) {
        return text.substring(index, text.length() - (text.endsWith(")") ? 1 : 0))
                .strip();
    }

    private void closeFrom(int indent) {
        while (!openDies.isEmpty() && openDies.get(openDies.size() - 1).indent >= indent) {
            DumpedDie die = openDies.remove(openDies.size() - 1);
            if (!die.locations.isEmpty()) {
                recordVariable(die);
            }
        }
    }

    private void recordVariable(DumpedDie variable) {
        List<DumpedDie> frames = openDies.stream().filter(die -> die.isFrame).toList();
        if (frames.isEmpty()) {
            return;
        }
        for (LocatedRange located : variable.locations) {
            String key = variable.name + " at depth " + (frames.size() - 1) + " in "
                    + located.expression().replaceFirst("^DW_OP_(breg7 RSP|fbreg )[-+]?\\d+$", "a stack slot");
            for (Range scope : frames.get(frames.size() - 1).ranges) {
                long start = Math.max(scope.start(), located.range().start());
                long end = Math.min(scope.end(), located.range().end());
                if (start < end) {
                    rangesByLocation
                            .computeIfAbsent(key, absent -> new ArrayList<>())
                            .add(new Range(start, end));
                }
            }
        }
    }
}
