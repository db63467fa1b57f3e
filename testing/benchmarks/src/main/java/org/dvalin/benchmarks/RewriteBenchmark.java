package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.SectionSizes;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Compares the time, memory and output size of a rewrite with llvm-dwarfutil's. */
final class RewriteBenchmark implements Benchmark {
    @Override
    public List<MarkdownTable> run() throws IOException {
        MarkdownTable costs =
                new MarkdownTable("Rewriting, as a whole process", "Image", "llvm-dwarfutil 19", "dvalin", "Faster");
        MarkdownTable sizes = new MarkdownTable(
                "The `.debug_*` sections, uncompressed",
                "Image",
                "GraalVM",
                "llvm-dwarfutil 19",
                "dvalin",
                "Share of GraalVM's",
                "With `.gdb_index`");
        for (Sample sample : List.of(Sample.BIG_FULL, Sample.OTHER_FULL)) {
            Path llvmOutput = TempFiles.createPath("llvm");
            Path dvalinOutput = TempFiles.createPath("dvalin");
            ProcessCost llvmCost =
                    ProcessCost.measureMedian(Tool.of("llvm-dwarfutil-19", sample.getImage(), llvmOutput));
            ProcessCost cost = ProcessCost.measureMedian(
                    Dvalin.createPackagedProcess("rewrite", sample.getImage(), "-o", dvalinOutput));
            costs.addRow(sample, llvmCost, cost, MarkdownTable.formatFactor(llvmCost.seconds(), cost.seconds()));
            long before = SectionSizes.sumDebugSections(sample.getImage());
            long after = SectionSizes.sumDebugSections(dvalinOutput);
            long indexed = after + SectionSizes.sumSections(dvalinOutput, ".gdb_index");
            sizes.addRow(
                    sample,
                    MarkdownTable.formatMegabytes(before),
                    MarkdownTable.formatMegabytes(SectionSizes.sumDebugSections(llvmOutput)),
                    MarkdownTable.formatMegabytes(after),
                    MarkdownTable.formatRatio(after, before),
                    MarkdownTable.formatMegabytes(indexed) + ", " + MarkdownTable.formatRatio(indexed, before));
            Files.delete(llvmOutput);
            Files.delete(dvalinOutput);
        }
        return List.of(costs, sizes);
    }
}
