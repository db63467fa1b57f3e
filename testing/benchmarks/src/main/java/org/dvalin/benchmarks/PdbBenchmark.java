package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.Output;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.windows.WindowsPort;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;

/** Writes the model of {@code big-full} as a PDB, directly and through lld-link, and checks the frames of both. */
final class PdbBenchmark implements Benchmark {
    private static final int ADDRESS_COUNT = 100_000;
    /** lld-link's PDB has one module, which llvm-symbolizer parses again for each address. */
    private static final int SINGLE_MODULE_ADDRESS_COUNT = 20;

    @Override
    public List<MarkdownTable> run() throws IOException {
        WindowsPort port = new WindowsPort(Sample.BIG_FULL);
        Path blank = port.linkBlankImage();
        Path directory = TempFiles.createDirectory();
        Path object = directory.resolve("big.obj");
        Path directImage = directory.resolve("direct.exe");
        Path linked = directory.resolve("linked.exe");
        MarkdownTable table = new MarkdownTable(
                "big-full from its model in memory to a PDB. lld-link starts from dvalin's COFF object.",
                "Inline sites",
                "dvalin",
                "dvalin, first run in the JVM",
                "lld-link /debug",
                "Speed-up",
                "PDB, dvalin",
                "PDB, lld-link",
                "Addresses with the DWARF's frames");
        for (InlineSites layout : InlineSites.values()) {
            double[] runs = new double[5];
            for (int run = 0; run < runs.length; run++) {
                Files.deleteIfExists(PdbFile.beside(directImage));
                runs[run] = measureEmitSeconds(
                        port, PdbFile.attach(blank, directImage).inlineSites(layout));
            }
            double first = runs[0];
            Arrays.sort(runs);
            measureEmitSeconds(port, port.createObjectOutput(object).inlineSites(layout));
            double linker = ProcessCost.measureMedian(WindowsToolchain.createLinkerCommand(linked, "/debug", object))
                    .seconds();
            requireNoDifferences(port.findDifferences(
                    linked, WindowsToolchain.TEXT, layout, port.sampleAddresses(SINGLE_MODULE_ADDRESS_COUNT)));
            requireNoDifferences(port.findDifferences(
                    directImage, WindowsToolchain.IMAGE_BASE, layout, port.sampleAddresses(ADDRESS_COUNT)));
            table.addRow(
                    layout,
                    MarkdownTable.formatSeconds(runs[runs.length / 2]),
                    MarkdownTable.formatSeconds(first),
                    MarkdownTable.formatSeconds(linker),
                    MarkdownTable.formatFactor(linker, runs[runs.length / 2]),
                    MarkdownTable.formatMegabytes(Files.size(PdbFile.beside(directImage))),
                    MarkdownTable.formatMegabytes(Files.size(PdbFile.beside(linked))),
                    "all " + MarkdownTable.formatCount(ADDRESS_COUNT));
        }
        TempFiles.delete(directory);
        return List.of(table);
    }

    private static double measureEmitSeconds(WindowsPort port, Output<?> output) throws IOException {
        long start = System.nanoTime();
        Emitter.withDefaults().emit(port.program(), output);
        return (System.nanoTime() - start) / 1e9;
    }

    private static void requireNoDifferences(List<String> differences) {
        if (!differences.isEmpty()) {
            throw new IllegalStateException(
                    differences.size() + " addresses have other frames, as " + differences.get(0));
        }
    }
}
