package org.dvalin.benchmarks;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;

/** Checks the analysis of AArch64 code on a shipped image, which runs under qemu-user, and on a cross-built one. */
final class AArch64Benchmark implements Benchmark {
    /** The limit per phase, chosen so that the total exceeds 50,000. */
    private static final int STEP_LIMIT = 20_000;

    private static final List<Phase> PHASES = List.of(
            new Phase("start-up", "com.oracle.svm.core.JavaMainWrapper::doRun"),
            new Phase("parser", "com.google.javascript.jscomp.Compiler::parseInputs"),
            new Phase("collection", "com.oracle.svm.core.genscavenge.GCImpl::collectOperation"));

    private record Phase(String name, String function) {}

    @Override
    public List<MarkdownTable> run() {
        MarkdownTable summaries = new MarkdownTable("AArch64 images", "Image", "`rewrite`", "`verify`");
        Path shipped = rewrite(RecoveryBenchmark.fetchImage("closure-arm64"), "closure-arm64", false, summaries);
        rewrite(Sample.HELLO_FULL_AARCH64.getImage(), Sample.HELLO_FULL_AARCH64.toString(), true, summaries);
        return List.of(summaries, measureSingleSteps(shipped));
    }

    private static Path rewrite(Path image, String name, boolean hasDwarf, MarkdownTable table) {
        Path output = TempFiles.createPath(name);
        String summary = Dvalin.run("rewrite", image, "-o", output).orThrow().out();
        Dvalin.run("verify", output, hasDwarf ? List.of("--against", image) : List.of())
                .orThrow();
        table.addRow(
                name,
                summary.lines()
                        .filter(line -> line.contains("unproven"))
                        .findFirst()
                        .orElse("all proven"),
                "passes");
        return output;
    }

    private static MarkdownTable measureSingleSteps(Path image) {
        MarkdownTable table = new MarkdownTable(
                "Instructions of closure-arm64 at which gdb shows a wrong caller, or a wrong register of the caller",
                "Phase",
                "Steps",
                "Wrong caller",
                "Wrong register");
        Path script =
                TempFiles.write("small.js", "function f(a) { switch (a) { case 1: return /x+/; } return a + 2; }\n");
        for (Phase phase : PHASES) {
            String output = new Gdb("gdb-multiarch")
                    .createCommand(
                            List.of(image),
                            "source "
                                    + Project.resolvePath(
                                            "testing/test-support/src/main/resources/frames/aarch64_steps.py"),
                            "set sysroot /usr/aarch64-linux-gnu",
                            "python with start_emulator('-L', '/usr/aarch64-linux-gnu', '%s', '-Xmn1m', '%s'): check_callers('%s', '%s', %d)"
                                    .formatted(image, script, phase.name(), phase.function(), STEP_LIMIT))
                    .timeout(Duration.ofMinutes(20))
                    .runForOutput();
            table.addRow((Object[]) Pattern.compile("stepped (.*)")
                    .matcher(output)
                    .results()
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("gdb did not finish " + phase.name() + ":\n" + output))
                    .group(1)
                    .split(" ", -1));
        }
        return table;
    }
}
