package org.dvalin.benchmarks;

import static org.dvalin.benchmarks.MarkdownTable.formatCount;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.SectionSizes;
import org.dvalin.testing.values.ValueOracle;
import org.dvalin.testing.values.ValueOracle.Observation;
import org.dvalin.testing.values.ValueOracle.Report;
import org.dvalin.testing.values.ValueOracle.Verdict;

/** Steps three programs in each kind of build, and compares each value that gdb shows with HotSpot. */
final class ValuesBenchmark implements Benchmark {
    @Override
    public List<MarkdownTable> run() throws IOException {
        // Each row needs 20,000 instructions, and the code of plain -g is the shortest.
        List<ValueOracle> oneRound = recordPrograms(1);
        MarkdownTable table = new MarkdownTable(
                "Values that gdb shows at each instruction, in all frames of the programs",
                "Image",
                "Debug info",
                "gdb",
                "Instructions",
                "Collections",
                "Wrong",
                "Of another line",
                "Right",
                "Right in the stopped frame");
        MarkdownTable options = new MarkdownTable(
                "What each build gives after a rewrite",
                "Image",
                "Lines seen",
                "Variables seen",
                "Debug info",
                "Machine code");
        for (Sample sample : List.of(Sample.ORACLE, Sample.ORACLE_O0, Sample.ORACLE_FULL)) {
            List<ValueOracle> oracles = sample == Sample.ORACLE ? recordPrograms(2) : oneRound;
            addRow(table, oracles, sample, "GraalVM's", Gdb.SYSTEM, sample.getImage());
            for (Gdb gdb : Gdb.listInstalled()) {
                List<Report> reports = addRow(table, oracles, sample, "Rewritten", gdb, sample.getRewrittenImage());
                if (gdb.equals(Gdb.SYSTEM)) {
                    addOptionsRow(options, sample, reports);
                }
            }
        }
        for (Gdb gdb : Gdb.listInstalled()) {
            addRow(table, oneRound, Sample.ORACLE_FULL, "The feature's", gdb, Sample.ORACLE_FULL.getFeatureImage());
        }
        return List.of(table, options);
    }

    private static List<ValueOracle> recordPrograms(int roundCount) {
        return Stream.of("ledger", "routes", "warehouse")
                .map(program -> new ValueOracle(Sample.ORACLE, program, roundCount))
                .toList();
    }

    private static List<Report> addRow(
            MarkdownTable table, List<ValueOracle> oracles, Sample sample, String debugInfo, Gdb gdb, Path image) {
        List<Report> reports = oracles.stream()
                .map(oracle -> oracle.check(gdb, image, Integer.MAX_VALUE))
                .toList();
        table.addRow(
                sample,
                debugInfo,
                gdb.getMajorVersion(),
                sum(reports, Report::stepCount),
                sum(reports, Report::collectionCount),
                sum(reports, report -> report.count(Verdict.WRONG)),
                sum(reports, report -> report.count(Verdict.OTHER_LINE)),
                sum(reports, report -> report.count(Verdict.RIGHT)),
                sum(
                        reports,
                        report -> report.select(Verdict.RIGHT).stream()
                                .filter(Predicate.not(Observation::inCaller))
                                .mapToInt(Observation::count)
                                .sum()));
        return reports;
    }

    private static void addOptionsRow(MarkdownTable table, Sample sample, List<Report> reports) throws IOException {
        List<Observation> shown = reports.stream()
                .flatMap(report -> report.observations().stream())
                .filter(observation -> observation.verdict() != Verdict.UNAVAILABLE)
                .toList();
        table.addRow(
                sample,
                shown.stream()
                        .map(each -> List.of(each.method(), each.line()))
                        .distinct()
                        .count(),
                shown.stream()
                        .map(each -> List.of(each.method(), each.variable()))
                        .distinct()
                        .count(),
                MarkdownTable.formatMegabytes(SectionSizes.sumDebugSections(sample.getRewrittenImage())),
                MarkdownTable.formatMegabytes(SectionSizes.sumSections(sample.getImage(), ".text")));
    }

    private static String sum(List<Report> reports, ToIntFunction<Report> count) {
        return formatCount(reports.stream().mapToInt(count).sum());
    }
}
