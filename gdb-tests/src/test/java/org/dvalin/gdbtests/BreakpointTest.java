package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;
import static org.dvalin.testing.Sample.HELLO_FULL;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Transcript;

class BreakpointTest {
    /** {@code hello-full} with dvalin's debug info. */
    Path getImage() {
        return HELLO_FULL.getRewrittenImage();
    }

    @OnEachGdb
    void stopsAtMethodsByGraalVmQualifiedName(Gdb gdb) {
        Transcript session = gdb.run(
                getImage(),
                "break Hello::main",
                "break 'java.util.AbstractCollection::toString'",
                "break 'Hello$Point::toString'",
                "run",
                "continue",
                "continue");
        assertThat(session.getOutput("run"))
                .contains("Breakpoint 1, Hello::main", "Hello.java:18", "new ArrayList<>()");
        assertThat(session.getOutputs("continue").get(0)).contains("Breakpoint 2", "AbstractCollection.java");
        assertThat(session.getOutputs("continue").get(1)).contains("Breakpoint 3, Hello$Point::toString");
        assertThat(session.getFullOutput()).doesNotContain("DWARF Error", "Dwarf Error", "internal-error");
    }

    @OnEachGdb
    void stopsAtLines(Gdb gdb) {
        Transcript session = gdb.run(
                getImage(),
                "break Hello.java:14",
                "break java/util/AbstractCollection.java:459",
                "run",
                "delete 1",
                "continue");
        assertThat(session.getOutput("run")).contains("Hello::middle", "return first + leaf(x + 1);");
        assertThat(session.getOutput("continue")).contains("java.util.AbstractCollection::toString", "459\t");
    }

    @OnEachGdb
    void stopsAtMethodsOfImageBuiltWithDefaultDebugInfo(Gdb gdb) {
        Transcript session = gdb.run(HELLO.getRewrittenImage(), "break Hello::main", "run", "backtrace", "continue");
        assertThat(session.getOutput("backtrace")).containsSubsequence("#0  Hello::main", "JavaMainWrapper::runCore0");
        assertThat(session.getOutput("continue")).contains("Hello [Point[name=p0, value=3]", "exited normally");
    }

    @OnEachGdb
    void stopsAtEveryInlinedCallWithoutAdditionalStops(Gdb gdb) {
        List<String> calls = IntStream.range(0, 5)
                .boxed()
                .flatMap(i -> List.of("leaf(" + i + ") at 13", "leaf(" + (i + 1) + ") at 14").stream())
                .toList();
        List<String> stops = collectStopsInLeaf(gdb, getImage());
        assertThat(stops).containsSubsequence(calls);
        // GraalVM's own debug info stops 14 times for these 10 calls.
        assertThat(stops).hasSizeLessThanOrEqualTo(14);
    }

    private static List<String> collectStopsInLeaf(Gdb gdb, Path image) {
        Path script = TempFiles.write("stops.py", """
                gdb.execute("break Hello::leaf")
                gdb.execute("run")
                while gdb.selected_inferior().pid:
                    frame = gdb.selected_frame()
                    print(f"leaf({frame.read_var('x')}) at {frame.older().find_sal().line}")
                    gdb.execute("continue")
                """);
        return gdb.run(image, "source " + script)
                .getFullOutput()
                .lines()
                .filter(line -> line.startsWith("leaf("))
                .toList();
    }

    @OnEachGdb
    void expandsOnlyUnitContainingBreakpoint(Gdb gdb) {
        String command = "maint info symtabs";
        String tables = gdb.run(getImage(), "break Hello::main", command).getOutput(command);
        assertThat(tables.lines()
                        .filter(line -> line.contains("compunit_symtab *) 0x") && line.contains("{"))
                        .count())
                .isBetween(1L, 3L);
    }

    @OnEachGdb
    void backtraceIncludesInlinedAndCFrames(Gdb gdb) {
        Transcript session = gdb.run(
                getImage(),
                "break Hello::leaf",
                "run",
                "backtrace",
                "delete",
                "break Java_java_io_FileOutputStream_writeBytes",
                "continue",
                "set backtrace past-main on",
                "backtrace");
        assertThat(session.getOutputs("backtrace").get(0))
                .containsPattern("#0  Hello::leaf.* \\(x=0\\) at Hello.java:9\n")
                .containsPattern("#1  Hello::middle.* \\(x=0\\) at Hello.java:13\n")
                .containsPattern("#2  Hello::main.* at Hello.java:20\n");
        assertThat(session.getOutputs("backtrace").get(1))
                .containsSubsequence(
                        "Java_java_io_FileOutputStream_writeBytes",
                        "java.io.PrintStream::println",
                        "Hello::main",
                        "Hello.java:22",
                        "com.oracle.svm.core.JavaMainWrapper::run",
                        "__libc_start_main")
                .doesNotContain("Backtrace stopped");
    }

    @OnEachGdb
    void stepsIntoOverAndOutOfInlinedCalls(Gdb gdb) {
        Transcript session =
                gdb.run(getImage(), "tbreak Hello::middle", "run", "step", "frame", "finish", "next", "frame");
        assertThat(session.getOutput("run")).contains("Hello.java:13");
        assertThat(session.getOutputs("frame").get(0)).contains("Hello::leaf", "Hello.java:9");
        assertThat(session.getOutput("finish")).contains("Hello::middle");
        assertThat(session.getOutputs("frame").get(1))
                .doesNotContain("Hello::leaf")
                .contains("Hello.java:");
    }
}
