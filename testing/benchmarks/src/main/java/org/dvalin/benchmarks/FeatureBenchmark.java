package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Builds one sample twice, with GraalVM's emitter and with the feature, and compares the builder's own reports. */
final class FeatureBenchmark implements Benchmark {
    private static final Sample SAMPLE = Sample.BIG_FULL;
    private static final String BREAKPOINT = "break Big::countRuns";

    /** An image. Its object file and the builder's reports are in the same directory. */
    private record Build(Path image, long residentBytes) {
        static Build of(String... options) throws IOException {
            ProcessCost cost = ProcessCost.measureOnce(Tool.of(
                    Project.resolvePath("gdb-tests/native-image/build-sample"),
                    SAMPLE,
                    TempFiles.createDirectory(),
                    options));
            return new Build(Path.of(cost.output().strip()), cost.peakBytes());
        }

        double readTimerSeconds(String timer) throws IOException {
            return readReportNumbers(".json", "\"" + timer + "\": (\\d+)").max().orElseThrow() / 1000.0;
        }

        long getObjectSize() throws IOException {
            return Files.size(image.resolveSibling(SAMPLE + ".o"));
        }

        /** Uses the heap size after a collection: the size before one depends on the heap capacity. */
        long readPeakHeapBytes() throws IOException {
            return readReportNumbers("gc.log", "->(\\d+)M").max().orElseThrow() << 20;
        }

        private LongStream readReportNumbers(String reportSuffix, String pattern) throws IOException {
            try (Stream<Path> reports = Files.list(image.resolveSibling("reports"))) {
                Path report = reports.filter(path -> path.toString().endsWith(reportSuffix))
                        .findFirst()
                        .orElseThrow();
                Stream<MatchResult> matches = Pattern.compile(pattern)
                        .matcher(Files.readString(report))
                        .results();
                return matches.mapToLong(match -> Long.parseLong(match.group(1)));
            }
        }
    }

    @Override
    public List<MarkdownTable> run() throws IOException {
        Build feature = Build.of("--dvalin");
        Build stock = Build.of();
        return List.of(
                createBuilderTable(stock, feature),
                createGdbTable(Dvalin.rewrite(stock.image(), List.of()), feature.image()));
    }

    private static MarkdownTable createBuilderTable(Build stock, Build feature) throws IOException {
        MarkdownTable table = new MarkdownTable(
                "Building " + SAMPLE + ", one run each", "", "GraalVM", "With the feature", "Reduction");
        addTimeRow(
                table,
                "`dbginfo_time`",
                stock.readTimerSeconds("dbginfo_time"),
                feature.readTimerSeconds("dbginfo_time"));
        addTimeRow(
                table,
                "`write_time`, which includes it",
                stock.readTimerSeconds("write_time"),
                feature.readTimerSeconds("write_time"));
        addSizeRow(table, "Object file", stock.getObjectSize(), feature.getObjectSize());
        addSizeRow(table, "Peak heap after a collection", stock.readPeakHeapBytes(), feature.readPeakHeapBytes());
        addSizeRow(table, "Peak resident size", stock.residentBytes(), feature.residentBytes());
        return table;
    }

    private static void addTimeRow(MarkdownTable table, String label, double stock, double feature) {
        table.addRow(
                label,
                MarkdownTable.formatSeconds(stock),
                MarkdownTable.formatSeconds(feature),
                MarkdownTable.formatFactor(stock, feature));
    }

    private static void addSizeRow(MarkdownTable table, String label, long stock, long feature) {
        table.addRow(
                label,
                MarkdownTable.formatMegabytes(stock),
                MarkdownTable.formatMegabytes(feature),
                MarkdownTable.formatFactor((double) stock, (double) feature));
    }

    private static MarkdownTable createGdbTable(Path rewritten, Path built) throws IOException {
        MarkdownTable table = new MarkdownTable(
                "`" + BREAKPOINT + "`, from start to exit",
                "gdb",
                "With the feature",
                "Rewritten, without the index",
                "Rewritten");
        Path withoutIndex = TempFiles.createPath("unindexed");
        Tool.of("objcopy", "--remove-section", ".gdb_index", rewritten, withoutIndex)
                .runForOutput();
        for (Gdb gdb : Gdb.listInstalled()) {
            table.addRow(
                    gdb.getMajorVersion(),
                    measureFirstBreakpoint(gdb, built),
                    measureFirstBreakpoint(gdb, withoutIndex),
                    measureFirstBreakpoint(gdb, rewritten));
        }
        return table;
    }

    private static ProcessCost measureFirstBreakpoint(Gdb gdb, Path image) throws IOException {
        return ProcessCost.measureMedian(gdb.createCommand(List.of(image), BREAKPOINT))
                .requireOutput("Breakpoint 1 at 0x");
    }
}
