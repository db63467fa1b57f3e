package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;

/** Compares the cost of verifying a rewrite with that of the rewrite. */
final class VerifyBenchmark implements Benchmark {
    @Override
    public List<MarkdownTable> run() throws IOException {
        Path original = Sample.BIG_FULL.getImage();
        Path output = TempFiles.createPath("big-full");
        ProcessCost rewrite =
                ProcessCost.measureMedian(Dvalin.createPackagedProcess("rewrite", original, "-o", output));
        ProcessCost against = ProcessCost.measureMedian(
                        Dvalin.createPackagedProcess("verify", output, "--against", original))
                .requireOutput("no faults");
        ProcessCost alone = ProcessCost.measureOnce(Dvalin.createPackagedProcess("verify", output))
                .requireOutput("no faults");
        ProcessCost stats = ProcessCost.measureOnce(Dvalin.createPackagedProcess("stats", output))
                .requireOutput(".debug_info");
        return List.of(new MarkdownTable(
                        "Commands on `big-full`", "Command", "Cost", "Time as a share of the rewrite's")
                .addRow("rewrite", rewrite, "1.00")
                .addRow("verify --against", against, MarkdownTable.formatRatio(against.seconds(), rewrite.seconds()))
                .addRow("verify", alone, MarkdownTable.formatRatio(alone.seconds(), rewrite.seconds()))
                .addRow("stats", stats, MarkdownTable.formatRatio(stats.seconds(), rewrite.seconds())));
    }
}
