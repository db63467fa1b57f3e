package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Compares {@code symbolize} with llvm-symbolizer as whole processes, after checking that their outputs are equal. */
final class SymbolizeBenchmark implements Benchmark {
    private static final int ADDRESS_COUNT = 500_000;
    private static final Path DISCARD = Path.of("/dev/null");

    @Override
    public List<MarkdownTable> run() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "About " + MarkdownTable.formatCount(ADDRESS_COUNT) + " addresses of `big-full`, in random order",
                "Debug info",
                "llvm-symbolizer",
                "dvalin symbolize",
                "Speed",
                "Memory");
        Path addresses = CodeAddresses.sampleText(Sample.BIG_FULL.getImage(), ADDRESS_COUNT)
                .file();
        // Sorted addresses would have better cache locality than those of a real profile.
        List<String> lines = new ArrayList<>(Files.readAllLines(addresses));
        Collections.shuffle(lines, new Random(1));
        Files.write(addresses, lines);
        measureImage(table, "GraalVM's", Sample.BIG_FULL.getImage(), addresses);
        measureImage(table, "rewritten", Sample.BIG_FULL.getRewrittenImage(), addresses);
        return List.of(table);
    }

    private static void measureImage(MarkdownTable table, String title, Path image, Path addresses) throws IOException {
        // LLVM cannot demangle GraalVM's names, so the results are compared with mangled names.
        Path expected = TempFiles.createPath("expected");
        Path actual = TempFiles.createPath("actual");
        ProcessCost.measureOnce(
                createLlvmCommand(image, "--no-demangle").input(addresses).outputTo(expected));
        ProcessCost.measureOnce(Dvalin.createPackagedProcess("symbolize", "--no-demangle", image)
                .input(addresses)
                .outputTo(actual));
        long mismatch = Files.mismatch(expected, actual);
        Files.delete(expected);
        Files.delete(actual);
        if (mismatch >= 0) {
            throw new IllegalStateException("the answers for " + image + " differ at byte " + mismatch);
        }
        ProcessCost llvmCost = ProcessCost.measureMedian(
                createLlvmCommand(image).input(addresses).outputTo(DISCARD));
        ProcessCost dvalinCost = ProcessCost.measureMedian(Dvalin.createPackagedProcess("symbolize", image)
                .input(addresses)
                .outputTo(DISCARD));
        table.addRow(
                title,
                llvmCost,
                dvalinCost,
                MarkdownTable.formatFactor(llvmCost.seconds(), dvalinCost.seconds()),
                MarkdownTable.formatRatio((double) dvalinCost.peakBytes(), (double) llvmCost.peakBytes()));
    }

    private static Tool createLlvmCommand(Path image, String... options) {
        return Tool.of("llvm-symbolizer-19", "--obj=" + image, options);
    }
}
