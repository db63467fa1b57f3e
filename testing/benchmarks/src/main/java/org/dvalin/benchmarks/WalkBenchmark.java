package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.dvalin.testing.SavedStack;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Compares the warm unwind time per frame with libunwind's and glibc's on the same stack. */
final class WalkBenchmark implements Benchmark {
    private static final int BASELINE_DURATION_MILLIS = 1000;

    @Override
    public List<MarkdownTable> run() throws IOException {
        return List.of(measureUnwinders(true), measureUnwinders(false));
    }

    private static MarkdownTable measureUnwinders(boolean framePointers) throws IOException {
        Path directory = SavedStack.record(framePointers, BASELINE_DURATION_MILLIS);
        try (SavedStack stack = new SavedStack(directory)) {
            int frames = stack.getAddresses().length;
            MarkdownTable table = new MarkdownTable(
                    "A warm walk of " + frames + " frames, compiled " + (framePointers ? "with" : "without")
                            + " frame pointers",
                    "Unwinder",
                    "Per frame",
                    "Faster than `unw_step`",
                    "Share of `unw_backtrace`");
            for (String unwinderName : List.of("unw_step", "backtrace", "unw_backtrace")) {
                addRow(table, "`" + unwinderName + "`", stack.getNanosPerFrame(unwinderName), stack);
            }
            addRow(table, "dvalin, tables only", measureNanosPerWalk(directory, false) / frames, stack);
            addRow(table, "dvalin", measureNanosPerWalk(directory, true) / frames, stack);
            return table;
        }
    }

    private static void addRow(MarkdownTable table, String unwinder, double nanos, SavedStack stack) {
        table.addRow(
                unwinder,
                String.format(Locale.ROOT, "%.1f ns", nanos),
                MarkdownTable.formatFactor(stack.getNanosPerFrame("unw_step"), nanos),
                MarkdownTable.formatRatio(nanos, stack.getNanosPerFrame("unw_backtrace")));
    }

    private static double measureNanosPerWalk(Path directory, boolean framePointerCache) throws IOException {
        Options options = new OptionsBuilder()
                .include(WarmWalk.class.getName())
                .param("directory", directory.toString())
                .param("framePointerCache", String.valueOf(framePointerCache))
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .build();
        try {
            return new Runner(options).runSingle().getPrimaryResult().getScore();
        } catch (RunnerException e) {
            throw new IOException("JMH failed", e);
        }
    }
}
