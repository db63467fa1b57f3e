package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.recovery.RecoveryAccuracy;

/** Debug info from the runtime metadata: its accuracy, what tools show with it on shipped images, and its cost. */
final class RecoveryBenchmark implements Benchmark {
    @Override
    public List<MarkdownTable> run() throws IOException {
        return List.of(measureAccuracy(), ShippedCompilers.measure(), AsyncProfiler.measure(), measureCost());
    }

    static Path fetchImage(String name) {
        Tool fetch = Tool.of(Project.resolvePath("gdb-tests/native-image/fetch-image"), name);
        return Path.of(fetch.timeout(Duration.ofMinutes(10)).runForOutput().strip());
    }

    static String formatPercent(long part, long total) {
        return String.format(Locale.ROOT, "%.2f%% of %,d", 100.0 * part / total, total);
    }

    private static MarkdownTable measureAccuracy() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "Stripped images against their DWARF",
                "Image",
                "Method starts",
                "Names",
                "Call sites with an identical stack",
                "The same, if the placeholder line 1 counts as none",
                "Conflicting lines");
        for (Sample sample : List.of(Sample.TWINS_21, Sample.TWINS_24, Sample.HELLO_FULL)) {
            RecoveryAccuracy accuracy =
                    new RecoveryAccuracy(sample.getImage(), Dvalin.rewrite(RecoveryAccuracy.strip(sample.getImage())));
            table.addRow(
                    sample,
                    formatPercent(accuracy.foundStartCount, accuracy.methodCount),
                    formatPercent(accuracy.equalNameCount, accuracy.methodCount),
                    formatPercent(accuracy.identicalStackCount, accuracy.callCount),
                    formatPercent(accuracy.identicalButForPlaceholderCount, accuracy.callCount),
                    accuracy.conflicts.size());
        }
        return table;
    }

    private static MarkdownTable measureCost() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "Recovering, as a whole process", "Image", "Size", "Methods", "Cost", "Per 10,000 methods", "`verify`");
        Map<String, Path> images = new LinkedHashMap<>();
        images.put("hello-full, stripped", RecoveryAccuracy.strip(Sample.HELLO_FULL.getImage()));
        Stream.of("closure-musl", "js-isolate").forEach(name -> images.put(name, fetchImage(name)));
        Path output = TempFiles.createPath("out");
        for (Map.Entry<String, Path> image : images.entrySet()) {
            ProcessCost cost =
                    ProcessCost.measureMedian(Dvalin.createPackagedProcess("rewrite", image.getValue(), "-o", output));
            int methodCount = countMethods(image.getValue());
            Dvalin.run("verify", output).orThrow();
            table.addRow(
                    image.getKey(),
                    MarkdownTable.formatMegabytes(Files.size(image.getValue())),
                    MarkdownTable.formatCount(methodCount),
                    cost,
                    MarkdownTable.formatSeconds(cost.seconds() * 10_000 / methodCount),
                    "passes");
        }
        Path withDwarf = Sample.HELLO_FULL.getImage();
        ProcessCost reference =
                ProcessCost.measureMedian(Dvalin.createPackagedProcess("rewrite", withDwarf, "-o", output));
        Files.delete(output);
        return table.addRow(
                "hello-full, rewriting its DWARF",
                MarkdownTable.formatMegabytes(Files.size(withDwarf)),
                "",
                reference,
                "",
                "");
    }

    private static int countMethods(Path image) throws IOException {
        try (ObjectFile file = ObjectFile.open(image)) {
            return RuntimeMetadata.read(file).compiledMethods().size();
        }
    }
}
