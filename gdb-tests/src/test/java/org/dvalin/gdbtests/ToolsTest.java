package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;
import static org.dvalin.testing.Sample.HELLO_FULL;
import static org.dvalin.testing.Sample.HELLO_VALUES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.InlineStacks;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows of the table in docs/debugging.md. {@code -Ddvalin.before=true} runs them on GraalVM's own output. */
class ToolsTest {
    @TempDir
    Path directory;

    private static Path getImage(Sample sample) {
        return Boolean.getBoolean("dvalin.before") ? sample.getImage() : sample.getRewrittenImage();
    }

    @Test
    void lldbBreaksByNameAndShowsInlinedFramesAndVariables() {
        Transcript session = Lldb.run(
                getImage(HELLO_FULL),
                "b Hello::middle",
                "run",
                "bt 2",
                "frame variable",
                "b Hello.java:9",
                "continue",
                "bt 3");
        assertThat(session.getOutput("bt 2")).contains("[inlined] Hello::middle(x=0) at Hello.java:13");
        assertThat(session.getOutput("frame variable")).contains("(int) x = 0");
        assertThat(session.getOutput("bt 3"))
                .containsSubsequence(
                        "Hello::leaf(x=0) at Hello.java:9", "Hello::middle(", "Hello::main(", "Hello.java:20")
                .doesNotContain("_ZN");
    }

    /** lldb 19 mishandles padding before {@code len} unless the class declaration has a size. */
    @Test
    void lldbFindsFieldsAtTheirOffsets() {
        Transcript session =
                Lldb.run(getImage(HELLO_VALUES), "b Values::inspect", "run", "p numbers->len", "b String::repeat");
        assertThat(session.getOutput("p numbers->len")).isEqualTo("(int) 3");
        assertThat(session.getOutput("b String::repeat")).contains("java.lang.String::repeat(int)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"addr2line", "eu-addr2line"})
    void addr2lineAgreesWithLlvm(String tool) {
        Path image = getImage(HELLO_FULL);
        CodeAddresses addresses = CodeAddresses.sampleText(image, 400);
        List<List<String>> expected = InlineStacks.readStacks(addresses, image).toList();
        assertThat(expected).filteredOn(stack -> stack.size() > 1).hasSizeGreaterThan(100);
        List<List<String>> actual = InlineStacks.readStacks(addresses, Tool.of(tool, "-a", "-i", "-e", image))
                .toList();
        for (int i = 0; i < expected.size(); i++) {
            if (!expected.get(i).isEmpty()) {
                assertThat(actual.get(i)).isEqualTo(expected.get(i));
            }
        }
    }

    @Test
    void perfReportsInlinedMethodsWithSourceLines() {
        Tool.of(
                        "perf",
                        "record",
                        "-q",
                        "-N",
                        "-e",
                        "cpu-clock:u",
                        "-c",
                        "50000",
                        "--call-graph",
                        "dwarf",
                        "--",
                        getImage(HELLO_FULL))
                .inDirectory(directory)
                .runForOutput();
        String report = Tool.of(
                        "perf",
                        "report",
                        "--stdio",
                        "--inline",
                        "--no-children",
                        "--dsos",
                        "hello-full",
                        "-g",
                        "caller,0,address",
                        "-s",
                        "sym,srcline")
                .inDirectory(directory)
                .runForOutput();
        assertThat(report).containsPattern("\\w+\\.java:\\d+ \\(inlined\\)").contains("com.oracle.svm.core.");
    }

    @Test
    void callgrindCountsBySourceLine() throws IOException {
        Path counts = directory.resolve("counts");
        runValgrind("--tool=callgrind", "--callgrind-out-file=" + counts);
        assertThat(Files.readString(counts)).contains("/Hello.java", "Hello::main(java.lang.String[]*)");
    }

    @Test
    void memcheckRunsTheProgram() {
        assertThat(runValgrind("--tool=memcheck").err()).contains("ERROR SUMMARY");
    }

    private static CommandResult runValgrind(Object... options) {
        CommandResult result =
                Tool.of("valgrind", options, getImage(HELLO)).run().orThrow();
        assertThat(result.out()).startsWith("Hello [Point[name=p0");
        assertThat(result.err()).doesNotContainIgnoringCase("dwarf").doesNotContain("debug info");
        return result;
    }

    @Test
    void dwzShrinksTheFileAndGdbStillWorks() throws IOException {
        Path output = directory.resolve("smaller");
        assertThat(Tool.of("dwz", "-o", output, getImage(HELLO)).run().orThrow().err())
                .isEmpty();
        assertThat(Files.size(output)).isLessThan(Files.size(getImage(HELLO)));
        GdbAssertions.assertHelloIsDebuggable(output);
    }

    @Test
    void llvmDwarfutilIsLosslessWithoutGarbageCollection() {
        Path output = directory.resolve("split");
        Tool.of("llvm-dwarfutil-19", "--no-garbage-collection", "--separate-debug-file", getImage(HELLO), output)
                .runForOutput();
        GdbAssertions.assertHelloIsDebuggable(output);
    }

    /** Its garbage collection drops the layouts of classes that are only referred to by name. */
    @Test
    void llvmDwarfutilKeepsMethodsAndLinesWithGarbageCollection() {
        Path output = directory.resolve("relinked");
        assertThat(Tool.of("llvm-dwarfutil-19", getImage(HELLO), output)
                        .run()
                        .orThrow()
                        .err())
                .doesNotContain("Dropping");
        assertThat(Gdb.SYSTEM
                        .run(output, "break Hello::main", "run", "backtrace")
                        .getOutput("backtrace"))
                .containsSubsequence(
                        "Hello::main",
                        "args=0x",
                        "Hello.java:18",
                        "JavaMainWrapper::runCore0",
                        "JavaMainWrapper.java:232");
    }

    @Test
    void llvmGsymutilConvertsTheFileAndFindsInlinedFrames() {
        Path table = directory.resolve("hello.gsym");
        String log = Tool.of("llvm-gsymutil-19", "--convert", getImage(HELLO_FULL), "-o", table)
                .mergingErrors()
                .runForOutput();
        assertThat(log).doesNotContain("error:");
        String breakpoints = Gdb.SYSTEM
                .run(HELLO_FULL.getRewrittenImage(), "break Hello::leaf")
                .getOutput("break Hello::leaf");
        String address = breakpoints.replaceAll("(?s).* at (0x\\p{XDigit}+).*", "$1");
        assertThat(Tool.of("llvm-gsymutil-19", "--address", address, table).runForOutput())
                .containsSubsequence("leaf", "Hello.java:9", "middle", "main", "Hello.java:20");
    }

    @Test
    void euUnstripJoinsEuStripOutput() {
        Tool.of("eu-strip", "-f", "app.debug", "-o", "app", getImage(HELLO))
                .inDirectory(directory)
                .runForOutput();
        Tool.of("eu-unstrip", "-o", "joined", "app", "app.debug")
                .inDirectory(directory)
                .runForOutput();
        Tool.of("rm", "app.debug").inDirectory(directory).runForOutput();
        GdbAssertions.assertHelloIsDebuggable(directory.resolve("joined"));
    }
}
