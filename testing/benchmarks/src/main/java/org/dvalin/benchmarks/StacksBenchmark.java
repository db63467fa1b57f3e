package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.dvalin.model.work.Workers;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Stacks;

/**
 * Compares {@code stacks} with {@code perf script}, and counts the samples of an unmodified image that unwind to the
 * root.
 */
final class StacksBenchmark implements Benchmark {
    private static final int TARGET_SAMPLE_COUNT = 20_000;
    private static final int FREQUENCY = 5000;
    private static final int TRIAL_ROUNDS = 200;

    @Override
    public List<MarkdownTable> run() throws IOException {
        MarkdownTable roots =
                new MarkdownTable("Samples of the main thread that reach its root", "Image", "Samples", "At the root");
        int trial = countRoots("big-full, unmodified", record(Sample.BIG_FULL.getImage(), TRIAL_ROUNDS), roots);
        // The first rounds are the slowest, so a few more are needed than the trial suggests.
        RecordedProfile recording =
                record(Sample.BIG_FULL.getRewrittenImage(), 1.15 * TRIAL_ROUNDS * TARGET_SAMPLE_COUNT / trial);
        int samples = countRoots("big-full, rewritten", recording, roots);

        Path text = TempFiles.createPath("stacks.txt");
        ProcessCost perf = ProcessCost.measureOnce(
                recording.createScriptCommand("--inline").outputTo(text));
        MarkdownTable times = new MarkdownTable(
                MarkdownTable.formatCount(samples) + " samples of the rewritten big-full",
                "Command",
                "Cost",
                "Frames",
                "Faster");
        times.addRow("`perf script --inline`", perf, MarkdownTable.formatCount(countLinesWithPrefix("\t", text)), "");
        ProcessCost dvalinCost = ProcessCost.measureMedian(
                Dvalin.createPackagedProcess("stacks", recording.file()).outputTo(text));
        String frames = MarkdownTable.formatCount(countLinesWithPrefix("  #", text));
        times.addRow(
                "`dvalin stacks`",
                dvalinCost,
                frames,
                MarkdownTable.formatFactor(perf.seconds(), dvalinCost.seconds()));
        ProcessCost html = ProcessCost.measureMedian(
                        Dvalin.createPackagedProcess("stacks", recording.file(), "--format", "html"))
                .requireOutput("Big::countRuns");
        times.addRow(
                "`dvalin stacks --format html`",
                html,
                frames,
                MarkdownTable.formatFactor(perf.seconds(), html.seconds()));
        return List.of(roots, times);
    }

    private static RecordedProfile record(Path image, double rounds) {
        return RecordedProfile.of(FREQUENCY, "--call-graph", "dwarf", image, (int) rounds);
    }

    /** Adds a row, and returns the number of all samples. The first sample is of the main thread. */
    private static int countRoots(String image, RecordedProfile recording, MarkdownTable table) throws IOException {
        class Counts {
            long mainThread;
            int total;
            int mainThreadCount;
            int rootCount;
        }
        Counts counts = new Counts();
        try (Stacks stacks = Stacks.open(recording.file(), List.of(), List.of())) {
            stacks.forEach(Workers.onAllCores(), stack -> {
                counts.mainThread = counts.total++ == 0 ? stack.threadId() : counts.mainThread;
                if (stack.threadId() == counts.mainThread) {
                    counts.mainThreadCount++;
                    counts.rootCount += stack.end() == WalkEnd.ROOT_REACHED ? 1 : 0;
                }
            });
        }
        String percentage = String.format(Locale.ROOT, "%.1f%%", 100.0 * counts.rootCount / counts.mainThreadCount);
        table.addRow(image, MarkdownTable.formatCount(counts.mainThreadCount), percentage);
        return counts.total;
    }

    private static long countLinesWithPrefix(String prefix, Path file) throws IOException {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.filter(line -> line.startsWith(prefix)).count();
        }
    }
}
