package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.SectionSizes;
import org.dvalin.testing.TempFiles;

/** Measures how time and memory scale with input size. Each value is from one run. Needs 5 GB of temporary files. */
final class ImageScaleBenchmark implements Benchmark {
    private static final int COPY_COUNT = 10;
    private static final int ADDRESS_COUNT = 100_000;
    private static final int ITEM_COUNT = 40_000;
    private static final int SCALE_FACTOR = 4;

    @Override
    public List<MarkdownTable> run() throws IOException {
        return List.of(measureRepeatedImage(), measurePathologicalPrograms());
    }

    private static MarkdownTable measureRepeatedImage() throws IOException {
        Path small = Sample.BIG_FULL.getImage();
        Path large = TempFiles.createPath("repeated");
        RepeatedImage.write(small, COPY_COUNT, large);
        long before = SectionSizes.sumDebugSections(small);
        long after = SectionSizes.sumDebugSections(large);
        MarkdownTable table =
                new MarkdownTable("Ten times the input", "", "`big-full`", "Repeated", "Time grows", "Memory grows");
        table.addRow("DWARF", MarkdownTable.formatMegabytes(before), MarkdownTable.formatMegabytes(after), "", "");
        Map<String, ProcessCost> baselineCosts = measureCommands(small, ADDRESS_COUNT);
        measureCommands(large, COPY_COUNT * ADDRESS_COUNT).forEach((command, cost) -> {
            ProcessCost base = baselineCosts.getOrDefault(command, cost);
            table.addRow(
                    command,
                    base,
                    cost,
                    formatTimeRatio(base, cost),
                    MarkdownTable.formatFactor((double) cost.peakBytes(), (double) base.peakBytes()));
        });
        Files.delete(large);
        return table;
    }

    private static Map<String, ProcessCost> measureCommands(Path image, int addresses) throws IOException {
        Path output = TempFiles.createPath("rewritten");
        Map<String, ProcessCost> costs = new LinkedHashMap<>();
        costs.put("`rewrite`", ProcessCost.measureOnce(Dvalin.createPackagedProcess("rewrite", image, "-o", output)));
        costs.put("`verify` of the result", ProcessCost.measureOnce(Dvalin.createPackagedProcess("verify", output)));
        Files.delete(output);
        costs.put("`stats`", ProcessCost.measureOnce(Dvalin.createPackagedProcess("stats", image)));
        costs.put(
                "`symbolize`, ten times the addresses",
                ProcessCost.measureOnce(Dvalin.createPackagedProcess("symbolize", image)
                        .input(CodeAddresses.sampleText(image, addresses).file())
                        .outputTo(Path.of("/dev/null"))));
        return costs;
    }

    private static MarkdownTable measurePathologicalPrograms() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "`rewrite` of programs with one very large method, class or unit",
                "Shape",
                MarkdownTable.formatCount(ITEM_COUNT) + " items",
                MarkdownTable.formatCount(SCALE_FACTOR * ITEM_COUNT) + " items",
                "Time grows");
        for (PathologicalProgram program : PathologicalProgram.values()) {
            List<ProcessCost> costs = new ArrayList<>();
            for (int count : List.of(ITEM_COUNT, SCALE_FACTOR * ITEM_COUNT)) {
                Path image = program.linkImage(count);
                costs.add(ProcessCost.measureOnce(Dvalin.createPackagedProcess("rewrite", image, "--in-place")));
                Files.delete(image);
            }
            table.addRow(program, costs.get(0), costs.get(1), formatTimeRatio(costs.get(0), costs.get(1)));
        }
        return table;
    }

    private static String formatTimeRatio(ProcessCost before, ProcessCost after) {
        return MarkdownTable.formatFactor(after.seconds(), before.seconds());
    }
}
