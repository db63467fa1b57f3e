package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;

/** Whole gdb sessions on GraalVM's debug info and on the same image rewritten with default options. */
final class GdbBenchmark implements Benchmark {
    /** A session that takes longer than this is run only once. */
    private static final int SINGLE_RUN_THRESHOLD_SECONDS = 5;

    private static final Pattern LOCATIONS = Pattern.compile("\\((\\d+) locations\\)");

    /** gdb commands, and text that gdb prints only if they succeed. */
    private record Session(String expectedOutput, List<String> commands) {
        Session(String expectedOutput, String... commands) {
            this(expectedOutput, List.of(commands));
        }
    }

    @Override
    public List<MarkdownTable> run() throws IOException {
        List<MarkdownTable> tables = new ArrayList<>();
        tables.add(
                measureSample(Sample.BIG_FULL, "Big::countRuns", "BigInteger.java:2601", "java.math.BigInteger::pow"));
        tables.add(measureSample(
                Sample.OTHER_FULL,
                "Other::rankWords",
                "TreeMultiset.java:270",
                "com.google.common.collect.TreeMultiset::add"));
        return tables;
    }

    private static MarkdownTable measureSample(Sample sample, String method, String line, String reachedMethod)
            throws IOException {
        String breakpointSet = "Breakpoint 1 at 0x";
        List<Session> sessions = List.of(
                new Session(breakpointSet, "break " + method),
                new Session(breakpointSet, "break " + line),
                new Session(method, "break '" + reachedMethod + "'", "run", "backtrace"),
                new Session(breakpointSet, "break 'java.lang.String::length'"));
        MarkdownTable table = new MarkdownTable(
                "gdb on " + sample + ", from start to exit",
                "gdb",
                "Commands",
                "GraalVM",
                "dvalin",
                "Faster",
                "Share of memory");
        for (Gdb gdb : Gdb.listInstalled()) {
            for (Session session : sessions) {
                ProcessCost before = measureSession(gdb, sample.getImage(), session);
                ProcessCost after = measureSession(gdb, sample.getRewrittenImage(), session);
                table.addRow(
                        gdb.getMajorVersion(),
                        "`" + String.join("`, `", session.commands()) + "`",
                        before + formatLocationCount(before),
                        after + formatLocationCount(after),
                        MarkdownTable.formatFactor(before.seconds(), after.seconds()),
                        MarkdownTable.formatRatio(after.peakBytes(), before.peakBytes()));
            }
        }
        return table;
    }

    private static ProcessCost measureSession(Gdb gdb, Path image, Session session) throws IOException {
        Tool tool = gdb.createCommand(List.of(image), session.commands().toArray(String[]::new));
        ProcessCost first = ProcessCost.measureOnce(tool);
        return (first.seconds() > SINGLE_RUN_THRESHOLD_SECONDS ? first : ProcessCost.measureMedian(tool))
                .requireOutput(session.expectedOutput());
    }

    /** The time for a breakpoint grows with its locations, and these differ between the two files. */
    private static String formatLocationCount(ProcessCost cost) {
        Matcher matcher = LOCATIONS.matcher(cost.output());
        return matcher.find() ? ", " + MarkdownTable.formatCount(Long.parseLong(matcher.group(1))) + " locations" : "";
    }
}
