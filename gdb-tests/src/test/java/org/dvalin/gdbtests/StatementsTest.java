package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO_FULL;
import static org.dvalin.testing.Sample.ORACLE;
import static org.dvalin.testing.Sample.ORACLE_FULL;
import static org.dvalin.testing.Sample.ORACLE_O0;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Breakpoints by line, on each kind of build. */
class StatementsTest {
    /** How often {@code shop.Till} runs lines that are in peeled, unrolled and plain loops, and in a handler. */
    private static final Map<Integer, Integer> PASS_COUNTS =
            Map.of(15, 10, 21, 11, 29, 10, 42, 10, 53, 3, 58, 1, 89, 1);

    static Stream<Named<Path>> listImages() {
        return Stream.of(
                Named.of("-g", ORACLE.getRewrittenImage()),
                Named.of("-g, depth 0", ORACLE.getRewrittenImage("--max-inline-depth", "0")),
                Named.of("-O0", ORACLE_O0.getRewrittenImage()),
                Named.of("source mappings", ORACLE_FULL.getRewrittenImage()),
                Named.of("feature", ORACLE.getFeatureImage()));
    }

    @ParameterizedTest
    @MethodSource("listImages")
    void gdbStopsOnceForEachPass(Path image) {
        for (Gdb gdb : Gdb.listInstalled()) {
            assertThat(countStops(gdb, image, "Till.java", List.copyOf(PASS_COUNTS.keySet())))
                    .as("%s", gdb)
                    .isEqualTo(PASS_COUNTS);
        }
    }

    @ParameterizedTest
    @MethodSource("listImages")
    void lldbStopsOnEachPass(Path image) {
        List<String> commands = new ArrayList<>();
        PASS_COUNTS.keySet().forEach(line -> commands.add("breakpoint set -G true -m false -f Till.java -l " + line));
        commands.addAll(List.of("run loops", "breakpoint list --brief"));
        String list = Lldb.run(image, commands.toArray(String[]::new)).getOutput("breakpoint list --brief");
        Map<Integer, Integer> stopCounts = parseCounts("line = (\\d+),.*hit count = (\\d+)", list);
        // lldb ignores is_stmt, so it also stops at code of the line that the compiler moved to a lower address.
        PASS_COUNTS.forEach((line, passCount) ->
                assertThat(stopCounts.get(line)).as("line %d", line).isBetween(passCount, passCount + 1));
    }

    @OnEachGdb
    void everyDepthLimitKeepsTheStops(Gdb gdb) {
        for (String depth : List.of("0", "1", "2")) {
            assertThat(countStops(
                            gdb, HELLO_FULL.getRewrittenImage("--max-inline-depth", depth), "Hello.java", List.of(20)))
                    .containsEntry(20, 5);
        }
    }

    @OnEachGdb
    void stopAtACallLineIsInTheCallersFrameWithItsVariables(Gdb gdb) {
        Transcript session =
                gdb.run(ORACLE.getRewrittenImage(), "break Till.java:15", "run loops", "continue", "print i");
        assertThat(session.getOutput("continue")).contains("shop.Till::printing", "Till.java:15");
        assertThat(session.getOutput("print i")).endsWith("= 2");
    }

    @OnEachGdb
    void noFramePairsAMethodWithAnotherMethodsFile(Gdb gdb) {
        Path script = TempFiles.write("pairs.py", """
                count = 0
                for name in ("printing", "locals"):
                    outer = gdb.block_for_pc(gdb.decode_line("'shop.Till::%s'" % name)[1][0].pc)
                    while not outer.superblock.is_static:
                        outer = outer.superblock
                    for pc in range(outer.start, outer.end):
                        block = gdb.block_for_pc(pc)
                        while block.function is None:
                            block = block.superblock
                        count += 1
                        is_in_file = gdb.find_pc_line(pc).symtab.filename == "shop/Till.java"
                        if is_in_file != block.function.name.startswith("shop.Till"):
                            raise Exception("mismatch at %#x in %s" % (pc, block.function.name))
                print("checked", count > 4000)
                """);
        for (Path image :
                List.of(ORACLE.getRewrittenImage(), ORACLE_O0.getRewrittenImage(), ORACLE.getFeatureImage())) {
            assertThat(gdb.run(image, "source " + script).getFullOutput())
                    .contains("checked True")
                    .doesNotContain("mismatch");
        }
    }

    @OnEachGdb
    void kotlinMethodBreakpointIsAtTheFirstLineOfTheBody(Gdb gdb) {
        String command = "break 'oracle.Routes::findNearest'";
        for (Path image :
                List.of(ORACLE_O0.getRewrittenImage(), ORACLE_FULL.getRewrittenImage(), ORACLE.getFeatureImage())) {
            assertThat(gdb.run(image, command).getOutput(command)).contains("Routes.kt, line 33.");
        }
        // With plain -g, GraalVM's DWARF does not have line 33.
        assertThat(gdb.run(ORACLE.getRewrittenImage(), command).getOutput(command))
                .contains("Routes.kt, line 34.");
    }

    @ParameterizedTest
    @MethodSource("listImages")
    void backtraceAgreesWithTheJavaStackTrace(Path image) {
        Transcript session = Gdb.SYSTEM.run(
                image,
                "break 'java.lang.Throwable::fillInStackTrace'",
                "break Scopes.java:81",
                "disable 1",
                "run scopes 7919 3",
                "enable 1",
                "continue",
                "backtrace",
                "delete",
                "continue");
        List<String> printed = findAll(
                "at .*\\(((?:Scopes|Oracle)\\.java:\\d+)\\)",
                session.getOutputs("continue").get(1));
        assertThat(printed).hasSize(3);
        assertThat(findAll("at \\S*?((?:Scopes|Oracle)\\.java:\\d+)", session.getOutput("backtrace")))
                .isEqualTo(printed);
    }

    @Test
    void verifyCountsTheCorrectionsAndStillFindsALostStack() {
        assertThat(Dvalin.run("verify", ORACLE.getRewrittenImage(), "--against", ORACLE.getImage())
                        .out())
                .containsPattern("corrected line \\([1-9]")
                .containsPattern("corrected statement \\([1-9]")
                .doesNotContain("changed-stack", "changed-line", "changed-statement", "changed-type");
        Path limited = ORACLE.getRewrittenImage("--max-inline-depth", "0");
        assertThat(Dvalin.run("verify", limited, "--against", ORACLE.getImage()).out())
                .contains("changed-stack");
    }

    private static Map<Integer, Integer> countStops(Gdb gdb, Path image, String file, List<Integer> lines) {
        List<String> commands = new ArrayList<>();
        lines.forEach(line -> commands.addAll(List.of("break " + file + ":" + line, "ignore $bpnum 9999")));
        commands.add(file.equals("Till.java") ? "run loops" : "run");
        commands.add("python for each in gdb.breakpoints(): print('stops', each.location, each.hit_count)");
        return parseCounts(
                "stops .*\\D(\\d+) (\\d+)",
                gdb.run(image, commands.toArray(String[]::new)).getFullOutput());
    }

    private static Map<Integer, Integer> parseCounts(String pattern, String text) {
        Map<Integer, Integer> counts = new TreeMap<>();
        Pattern.compile(pattern)
                .matcher(text)
                .results()
                .forEach(match -> counts.put(Integer.valueOf(match.group(1)), Integer.valueOf(match.group(2))));
        return counts;
    }

    private static List<String> findAll(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
