package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Comparison;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.InlineStacks;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.VariableLocations;

/** Compares the large images with their rewritten copies using LLVM's tools, which share no code with dvalin. */
final class LosslessRewriteBenchmark implements Benchmark {
    @Override
    public List<MarkdownTable> run() throws IOException {
        MarkdownTable table = new MarkdownTable("Before and after a rewrite", "Image", "Check", "Result");
        for (Sample sample : List.of(Sample.BIG_FULL, Sample.OTHER_FULL)) {
            Path before = sample.getImage();
            Path after = sample.getRewrittenImage();
            Comparison stacks = InlineStacks.compare(CodeAddresses.ofLineTable(before), before, after);
            table.addRow(sample, "Inline stacks at line-table addresses, by llvm-symbolizer", formatComparison(stacks));
            table.addRow(
                    sample,
                    "Recorded variable locations, by llvm-dwarfdump",
                    formatComparison(VariableLocations.compare(before, after)));
            Tool verify =
                    Tool.of("llvm-dwarfdump-19", "--verify", "--quiet", after).timeout(Duration.ofMinutes(20));
            table.addRow(sample, "`llvm-dwarfdump --verify`", verify.run().status() == 0 ? "passes" : "FAILS");
            table.addRow(
                    sample,
                    "The program's output",
                    formatEquality(Tool.of(before, 3)
                            .runForOutput()
                            .equals(Tool.of(after, 3).runForOutput())));
            boolean stable = true;
            for (int threads : new int[] {1, 2, 8}) {
                stable &= compareAndDelete(Dvalin.rewrite(before, "--threads", threads), after);
            }
            table.addRow(sample, "Bytes at 1, 2 and 8 threads", formatEquality(stable));
            table.addRow(
                    sample,
                    "Bytes after a second rewrite",
                    formatEquality(compareAndDelete(Dvalin.rewrite(after), after)));
        }
        return List.of(table);
    }

    private static boolean compareAndDelete(Path scratch, Path reference) throws IOException {
        boolean same = Files.mismatch(scratch, reference) == -1;
        TempFiles.delete(scratch);
        return same;
    }

    private static String formatEquality(boolean same) {
        return same ? "same" : "DIFFERENT";
    }

    private static String formatComparison(Comparison comparison) {
        if (comparison.differenceCount() != 0) {
            System.err.println(comparison);
        }
        return MarkdownTable.formatCount(comparison.differenceCount()) + " of "
                + MarkdownTable.formatCount(comparison.comparedCount()) + " differ";
    }
}
