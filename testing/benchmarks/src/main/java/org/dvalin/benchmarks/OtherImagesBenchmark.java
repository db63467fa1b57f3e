package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Comparison;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.InlineStacks;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;
import org.dvalin.testing.VariableLocations;
import org.dvalin.testing.frames.ShadowStack;
import org.dvalin.testing.frames.ShadowStack.PhaseResult;

/**
 * Validates rewritten images from other GraalVM versions and build options with third-party tools. These images take
 * too long to build for the tests.
 */
final class OtherImagesBenchmark implements Benchmark {
    private static final Duration TIMEOUT = Duration.ofMinutes(20);
    private static final int STEP_LIMIT = 400;
    private static final int ADDRESS_COUNT = 20_000;

    @Override
    public List<MarkdownTable> run() throws IOException {
        return List.of(
                checkSample(Sample.TWINS_21),
                checkSample(Sample.TWINS_24),
                checkSample(Sample.TWINS_O3),
                checkSample(Sample.TWINS_OS_SHARED));
    }

    static MarkdownTable checkSample(Sample sample) throws IOException {
        Path before = sample.getImage();
        Path after = sample.getRewrittenImage();
        MarkdownTable table = new MarkdownTable("`" + sample + "` after a rewrite", "Check", "Result");
        require(runProgram(sample, before).equals(runProgram(sample, after)), "the program prints something else");
        requireOnlyTheTwinsWithoutLines(
                Dvalin.run("verify", after, "--against", before).out());
        Tool.of("llvm-dwarfdump-19", "--verify", "--quiet", after)
                .timeout(TIMEOUT)
                .runForOutput();
        table.addRow("Changes by `dvalin verify --against`, faults by `llvm-dwarfdump --verify`", "none");
        Path oneUnit = Dvalin.rewrite(before, "--units", "single");
        require(Files.mismatch(Dvalin.rewrite(oneUnit), after) < 0, "a detour through one unit changes the output");
        table.addRow("Bytes after a detour through one unit for all classes", "same");
        for (Gdb gdb : Gdb.listInstalled()) {
            table.addRow(
                    "Breakpoints, values and backtraces in " + gdb,
                    TwinsSession.checkSession(gdb, sample) + " as expected");
        }
        table.addRow("Callers and their registers at single steps", checkSingleSteps(sample));
        table.addRow("`dvalin symbolize` beside llvm-symbolizer, before", checkSymbolize(before));
        table.addRow("`dvalin symbolize` beside llvm-symbolizer, after", checkSymbolize(after));
        table.addRow("perf samples that `dvalin stacks` walks to the root, before", checkUnwinding(sample, before));
        table.addRow("perf samples that `dvalin stacks` walks to the root, after", checkUnwinding(sample, after));
        table.addRow(
                "Inline stacks at line-table addresses, by llvm-symbolizer",
                requireNoDifferences(InlineStacks.compare(CodeAddresses.ofLineTable(before), before, after)));
        return table.addRow(
                "Recorded variable locations, by llvm-dwarfdump",
                requireNoDifferences(VariableLocations.compare(before, after)));
    }

    /** GraalVM writes no lines for a class of the default package whose source it does not find, as for the twins. */
    private static void requireOnlyTheTwinsWithoutLines(String report) {
        require(
                report.startsWith("line-coverage (2)")
                        && report.contains("::Twin::applyAsInt")
                        && report.contains(": 1 kind of fault"),
                report);
    }

    private static String runProgram(Sample sample, Path image) {
        return Tool.of(sample.getExecutable(image), 3).runForOutput();
    }

    static String checkSingleSteps(Sample sample) {
        List<PhaseResult> phases = new ShadowStack(sample).run(Gdb.SYSTEM, sample.getRewrittenImage(), STEP_LIMIT);
        require(phases.stream().allMatch(phase -> phase.wrongCallers() + phase.wrongRegisters() == 0), phases);
        return MarkdownTable.formatCount(
                        phases.stream().mapToInt(PhaseResult::steps).sum()) + " right";
    }

    /** LLVM cannot demangle GraalVM's names, so the results are compared with mangled names. */
    static String checkSymbolize(Path image) throws IOException {
        Path file = CodeAddresses.sampleText(image, ADDRESS_COUNT).file();
        List<String> addresses = Files.readAllLines(file);
        String expected = Tool.of("llvm-symbolizer-19", "--no-demangle", "--obj=" + image)
                .input(file)
                .timeout(TIMEOUT)
                .runForOutput();
        String actual = Dvalin.run("symbolize", "--no-demangle", image, addresses)
                .orThrow()
                .out();
        require(actual.equals(expected), "symbolize and llvm-symbolizer differ on " + image);
        return MarkdownTable.formatCount(addresses.size()) + " same";
    }

    /** A few samples fall in the dynamic linker and the start-up code, outside the main method. */
    static String checkUnwinding(Sample sample, Path image) {
        RecordedProfile recording =
                RecordedProfile.of(1000, "--all-user", "--call-graph", "dwarf", sample.getExecutable(image), 3000);
        List<String> stacks = Pattern.compile("\n\n")
                .splitAsStream(Dvalin.run("stacks", recording.file()).orThrow().out())
                .toList();
        long completeCount = stacks.stream()
                .filter(stack -> stack.contains(" Twins::main") && stack.contains("end: root reached"))
                .count();
        require(
                completeCount > 0.95 * stacks.size(),
                completeCount + " of " + stacks.size() + " samples reach the root of " + image);
        return MarkdownTable.formatCount(completeCount) + " of " + MarkdownTable.formatCount(stacks.size());
    }

    private static String requireNoDifferences(Comparison comparison) {
        require(comparison.comparedCount() > 0 && comparison.differenceCount() == 0, comparison);
        return MarkdownTable.formatCount(comparison.comparedCount()) + " same";
    }

    static void require(boolean condition, Object message) {
        if (!condition) {
            throw new IllegalStateException(message.toString());
        }
    }
}
