package org.dvalin.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.frames.NativeUnwinder;
import org.dvalin.testing.frames.PerfUnwindStats;
import org.dvalin.testing.frames.ShadowStack;
import org.dvalin.testing.frames.ShadowStack.PhaseResult;

/** Measures how accurately third-party tools unwind the samples, before and after a rewrite. */
final class UnwindDataBenchmark {
    private static final List<Sample> SAMPLES =
            List.of(Sample.HELLO, Sample.HELLO_FP, Sample.BIG_FULL, Sample.OTHER_FULL);
    /** The limit per phase, chosen so that the total exceeds 50,000. */
    private static final int STEP_LIMIT = 24_000;
    /** gdb steps far more slowly through GraalVM's units. */
    private static final int ORIGINAL_STEP_LIMIT = 1_500;

    private static final int ROUNDS = 300;

    private UnwindDataBenchmark() {}

    static List<MarkdownTable> measureSingleSteps() {
        MarkdownTable table = new MarkdownTable(
                "Instructions at which gdb shows a wrong caller, or a wrong register of the caller",
                "Image",
                "Debug info",
                "Steps",
                "Wrong caller",
                "Wrong register");
        for (Sample sample : SAMPLES) {
            ShadowStack shadow = new ShadowStack(sample);
            addSteps(table, sample, "GraalVM", shadow.run(Gdb.SYSTEM, sample.getImage(), ORIGINAL_STEP_LIMIT));
            addSteps(table, sample, "dvalin", shadow.run(Gdb.SYSTEM, sample.getRewrittenImage(), STEP_LIMIT));
        }
        return List.of(table);
    }

    private static void addSteps(MarkdownTable table, Sample sample, String producer, List<PhaseResult> phases) {
        table.addRow(
                sample,
                producer,
                formatSum(phases, PhaseResult::steps),
                formatSum(phases, PhaseResult::wrongCallers),
                formatSum(phases, PhaseResult::wrongRegisters));
    }

    private static String formatSum(List<PhaseResult> phases, ToIntFunction<PhaseResult> counter) {
        return MarkdownTable.formatCount(phases.stream().mapToInt(counter).sum());
    }

    static List<MarkdownTable> measureStrippedWalks() {
        MarkdownTable table = new MarkdownTable(
                "Walks of a stripped image that reach the root of the thread",
                "Image",
                "Unwind data",
                "perf samples",
                "backtrace",
                "libunwind",
                "eu-stack");
        for (Sample sample : SAMPLES) {
            addWalks(table, sample, "GraalVM", sample.getImage());
            addWalks(table, sample, "dvalin", sample.getRewrittenImage());
        }
        return List.of(table);
    }

    private static void addWalks(MarkdownTable table, Sample sample, String producer, Path image) {
        Path stripped = TempFiles.createPath(sample.toString());
        Tool.of("strip", "-o", stripped, image).runForOutput();
        PerfUnwindStats roots = sample.toString().startsWith("hello")
                ? PerfUnwindStats.of(
                        stripped, 2000, stripped, "-Xmn1m", "x ".repeat(60_000).split(" "))
                : PerfUnwindStats.of(stripped, 500, stripped, ROUNDS);
        table.addRow(
                sample,
                producer,
                String.format(Locale.ROOT, "%.1f%% of %,d", 100 * roots.getCompleteRatio(), roots.sampleCount()),
                formatWalkResult(NativeUnwinder.BACKTRACE, stripped),
                formatWalkResult(NativeUnwinder.LIBUNWIND, stripped),
                formatWalkResult(NativeUnwinder.EU_STACK, stripped));
    }

    private static String formatWalkResult(NativeUnwinder walker, Path image) {
        return walker.reachesRoot(image) ? "yes" : "no";
    }
}
