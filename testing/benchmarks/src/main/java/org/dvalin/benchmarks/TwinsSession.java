package org.dvalin.benchmarks;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Transcript;

/** A gdb session on a rewritten {@code twins} sample, with what each command must print. */
final class TwinsSession {
    /** The twins have no variable locations, so this casts the first argument register to its declared type. */
    private static final String TWIN =
            "python this = gdb.parse_and_eval('$rdi').cast(gdb.newest_frame().function().type.fields()[0].type); ";

    private record Step(String command, List<String> expectedOutput) {}

    private static final List<Step> STEPS = List.of(
            createStep("set breakpoint pending on"),
            createStep("set backtrace past-main on"),
            createStep("break Twins::main"),
            createStep("run", "Twins::main", "(args=java.lang.String[0]) at Twins.java:42"),
            createStep("break Twin::applyAsInt", "(2 locations)"),
            createStep("break '店.計算::größe'", "計算.java", "20"),
            createStep("tbreak 計算.java:22"),
            createStep("tbreak '店.計算::二倍'"),
            createStep("continue", "Loader_", "::Twin::applyAsInt"),
            createStep(TWIN + "print(gdb.parse_and_eval(this.type.target().name + '::calls'), this['step'])", "100 1"),
            createStep("continue", "Plug-in loader: two", "::Twin::applyAsInt"),
            createStep(TWIN + "print(this['weight'], this['label'])", "5000 \"second\""),
            createStep("continue", "店.計算::größe", "回数=3", "étiquette=\"日本\"", "店/計算.java:20"),
            createStep("print *this", "店.計算@", " = {значение = \"naïve \", 𝑥 = 7}"),
            createStep("print '店.計算::счётчик'", "= 46"),
            createStep("print 'Twins::results'", "HashMap(1) = {[\"twins\"] = java.util.ArrayList(2) = {4, 5009}}"),
            createStep("continue", "店/計算.java:22"),
            createStep("info locals", "αβ = 7", "ñ = 0"),
            createStep("continue", "店.計算::二倍", "数=0", "店/計算.java:16"),
            createStep("backtrace", "店.計算::größe", "Twins.java:49", "JavaMainWrapper::runCore0", "in _start ()"),
            createStep("delete"),
            createStep("continue", "{twins=[4, 5009]} 1980"));

    private TwinsSession() {}

    private static Step createStep(String command, String... expectedOutput) {
        return new Step(command, List.of(expectedOutput));
    }

    /** Returns the number of commands. Throws if the output of one lacks its expected text. */
    static int checkSession(Gdb gdb, Sample sample) {
        Path image = sample.getRewrittenImage();
        List<String> commands = STEPS.stream().map(Step::command).toList();
        Transcript session = gdb.run(
                List.of("-iex", "add-auto-load-safe-path " + image.getParent(), sample.getExecutable(image)),
                commands.toArray(String[]::new));
        for (int i = 0; i < STEPS.size(); i++) {
            Step step = STEPS.get(i);
            String actualOutput = session.getOutputs(step.command())
                    .get(Collections.frequency(commands.subList(0, i), step.command()));
            OtherImagesBenchmark.require(
                    step.expectedOutput().stream().allMatch(actualOutput::contains),
                    gdb + " fails at " + step + "\n" + session);
        }
        return STEPS.size();
    }
}
