package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** The wall time and peak resident size of a whole process, and its standard output so that it can be checked. */
record ProcessCost(double seconds, long peakBytes, String output) {
    private static final int RUN_COUNT = Integer.parseInt(System.getenv().getOrDefault("BENCHMARK_RUNS", "3"));

    /**
     * Returns the run with the median time, out of {@code BENCHMARK_RUNS} (default 3). {@code tool} must exit with 0.
     */
    static ProcessCost measureMedian(Tool tool) throws IOException {
        List<ProcessCost> runs = new ArrayList<>();
        for (int run = 0; run < RUN_COUNT; run++) {
            runs.add(measureOnce(tool));
        }
        runs.sort(Comparator.comparingDouble(ProcessCost::seconds));
        return runs.get(RUN_COUNT / 2);
    }

    /** One run, for a tool that takes too long to repeat. */
    static ProcessCost measureOnce(Tool tool) throws IOException {
        Path report = TempFiles.createPath("time");
        tool.timeout(Duration.ofMinutes(20));
        String output =
                tool.runUnder("time", "-f", "%e %M", "-o", report).orThrow().out();
        return parseReport(report, output);
    }

    /** Parses {@code report}, which {@code time -f "%e %M"} wrote. */
    static ProcessCost parseReport(Path report, String output) throws IOException {
        String[] fields = Files.readString(report).strip().split(" ", -1);
        return new ProcessCost(Double.parseDouble(fields[0]), Long.parseLong(fields[1]) * 1024, output);
    }

    /** Returns this measurement, or throws if the output does not contain {@code text}. */
    ProcessCost requireOutput(String text) {
        if (!output.contains(text)) {
            throw new IllegalStateException("expected \"" + text + "\" in:\n" + output);
        }
        return this;
    }

    /** Formats a table cell, such as "0.61 s, 170 MB". */
    @Override
    public String toString() {
        return MarkdownTable.formatSeconds(seconds) + ", " + MarkdownTable.formatMegabytes(peakBytes);
    }
}
