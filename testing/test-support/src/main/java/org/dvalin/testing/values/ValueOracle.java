package org.dvalin.testing.values;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Steps an {@code oracle} sample by instruction in gdb, and checks each value that it shows against HotSpot. */
public final class ValueOracle {
    /** How a variable that gdb shows in one frame at one instruction compares with HotSpot. */
    public enum Verdict {
        /** The variable holds that value during the line that gdb shows for the frame. */
        RIGHT,
        /** It holds that value in the method, but during other lines only. */
        OTHER_LINE,
        /** It never holds that value. */
        WRONG,
        UNAVAILABLE
    }

    /**
     * What gdb showed {@code count} times.
     *
     * @param pc the frame's, as an address in the file
     * @param inCaller whether the frame is that of a call in progress, and not the stopped one or inlined into it
     */
    public record Observation(
            Verdict verdict,
            int count,
            String method,
            int line,
            String variable,
            long pc,
            boolean inCaller,
            String value) {}

    /** The observations of one run, in the stopped frame and its callers. */
    public record Report(int stepCount, int collectionCount, List<Observation> observations) {
        public List<Observation> select(Verdict verdict) {
            return observations.stream()
                    .filter(each -> each.verdict() == verdict)
                    .toList();
        }

        public int count(Verdict verdict) {
            return select(verdict).stream().mapToInt(Observation::count).sum();
        }
    }

    private record Symbol(long start, long size, String name) {}

    private final String arguments;
    private final HotSpotTrace trace;

    /** Records {@code program}, which is {@code ledger}, {@code routes} or {@code warehouse}, on HotSpot. */
    public ValueOracle(Sample sample, String program, int roundCount) {
        arguments = program + " 7919 " + roundCount;
        trace = HotSpotTrace.record(sample.getImage(), arguments);
    }

    /** Runs the program in {@code image}, which is any build of the sample, to its end or for {@code maxSteps}. */
    public Report check(Gdb gdb, Path image, int maxSteps) {
        List<Symbol> symbols = readSymbols(image);
        long main = findAddress(symbols, "main"::equals);
        String functions = symbols.stream()
                .filter(symbol -> symbol.name().matches("_ZN\\d+oracle\\..*"))
                .map(symbol -> "(" + (symbol.start() - main) + "," + (symbol.start() + symbol.size() - main) + ")")
                .collect(Collectors.joining(",", "[", "]"));
        long collector = findAddress(symbols, name -> name.contains("GCImpl16collectOperation")) - main;
        Path output = TempFiles.createPath("values.tsv");
        gdb.createCommand(
                        List.of("-iex", "set auto-load off", image),
                        "source "
                                + Project.resolvePath(
                                        "testing/test-support/src/main/resources/values/observe_values.py"),
                        "python observe('%s', %s, %d, %d, '%s')"
                                .formatted(arguments, functions, collector, maxSteps, output))
                .timeout(Duration.ofMinutes(30))
                .runForOutput();
        List<String[]> rows = Tool.of("cat", output)
                .runForOutput()
                .lines()
                .map(row -> row.split("\t", -1))
                .toList();
        List<Observation> observations = new ArrayList<>();
        for (String[] row : rows.subList(1, rows.size())) {
            if (trace.hasVariable(row[1], row[3])) {
                int line = Integer.parseInt(row[2]);
                Verdict verdict = judge(row[1], line, row[3], row[6]);
                observations.add(new Observation(
                        verdict,
                        Integer.parseInt(row[0]),
                        row[1],
                        line,
                        row[3],
                        main + Long.parseLong(row[4]),
                        Boolean.parseBoolean(row[5]),
                        row[6]));
            }
        }
        return new Report(Integer.parseInt(rows.get(0)[0]), Integer.parseInt(rows.get(0)[1]), observations);
    }

    private Verdict judge(String method, int line, String variable, String value) {
        if (value.equals("unavailable")) {
            return Verdict.UNAVAILABLE;
        }
        Set<Integer> lines = trace.findLines(method, variable, value);
        return lines.isEmpty() ? Verdict.WRONG : lines.contains(line) ? Verdict.RIGHT : Verdict.OTHER_LINE;
    }

    private static List<Symbol> readSymbols(Path image) {
        return Tool.of("nm", "--defined-only", "--print-size", image)
                .runForOutput()
                .lines()
                .map(line -> line.split(" ", 4))
                .filter(words -> words.length == 4 && words[2].equalsIgnoreCase("t"))
                .map(words -> new Symbol(Long.parseLong(words[0], 16), Long.parseLong(words[1], 16), words[3]))
                .toList();
    }

    private static long findAddress(List<Symbol> symbols, Predicate<String> name) {
        return symbols.stream()
                .filter(symbol -> name.test(symbol.name()))
                .findFirst()
                .orElseThrow()
                .start();
    }
}
