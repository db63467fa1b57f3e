package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.ORACLE_O0;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.gdbtests.OnEachGdb;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.WindowsToolchain;
import org.junit.jupiter.api.Test;

/** Variables that share a name. The inner {@code x} is in scope on lines 3 and 4, and has a location on line 4. */
class ShadowedVariableTest {
    private static final String CODE = """
                .att_syntax
                .globl main, start
            start:
            main:
                mov $1, %ecx
                mov $2, %edx
                mov $9, %edx
                mov $3, %eax
                xor %eax, %eax
                ret
            """;
    private static final String MODEL = """
            {"record":"program","version":1,"target":"%s"}
            {"record":"class","name":"Toy","source":"t.toy"}
            {"record":"method","id":0,"class":"Toy","name":"main","line":1,"variables":[\
            {"name":"x","type":"int"},{"name":"x","type":"short"},{"name":"y","type":"int"}]}
            {"record":"code","method":0,"address":{"symbol":"main"},"size":23,"frame":[],"rows":[\
            {"offset":5,"line":2},{"offset":10,"line":3},{"offset":15,"line":4},{"offset":20,"line":5}],"variables":[\
            {"variable":0,"start":5,"end":23,"location":{"register":"rcx"}},\
            {"variable":1,"start":15,"end":20,"location":{"register":"rdx"}}],"blocks":[\
            {"variable":1,"start":10,"end":20},{"variable":"y","start":10,"end":20}]}
            """;

    private static Path attachModel() {
        Path bare = TempFiles.createPath("bare");
        Tool.of("cc", "-Wa,--noexecstack", TempFiles.write("main.s", CODE), "-o", bare)
                .runForOutput();
        Path output = TempFiles.createPath("app");
        Dvalin.run("emit", TempFiles.write("t.jsonl", MODEL.formatted("linux_x86_64")), "--attach", bare, "-o", output)
                .orThrow();
        return output;
    }

    @OnEachGdb
    void gdbListsOnlyTheVariablesInScope(Gdb gdb) {
        Transcript session = gdb.run(
                attachModel(),
                "break t.toy:2",
                "run",
                "info locals",
                "next",
                "info locals",
                "next",
                "info locals",
                "next",
                "info locals");
        assertThat(session.getOutputs("info locals"))
                .containsExactly(
                        "x = 1", "x = <optimized out>\ny = <optimized out>", "x = 9\ny = <optimized out>", "x = 1");
    }

    @Test
    void lldbPrintsTheVariableInScope() {
        Transcript session = Lldb.run(attachModel(), "b t.toy:4", "b t.toy:5", "run", "v x", "continue", "v");
        assertThat(session.getOutput("v x")).contains("x = 9");
        assertThat(session.getOutput("v")).isEqualTo("(int) x = 1");
    }

    @Test
    void rewriteKeepsDeclaredBlocks() throws IOException {
        Path image = attachModel();
        assertThat(Files.mismatch(Dvalin.rewrite(image), Dvalin.rewrite(Dvalin.rewrite(image))))
                .isEqualTo(-1);
        assertThat(Dvalin.run("dump", Dvalin.rewrite(image)).orThrow().out())
                .contains("{\"variable\":1,\"start\":10,\"end\":20},{\"variable\":2,\"start\":10,\"end\":20}");
    }

    @Test
    void pdbHasTheVariableInScopeAtEachAddress() {
        Path object = TempFiles.createPath("app.obj");
        Path model = TempFiles.write("t.jsonl", MODEL.formatted("windows_x86_64"));
        Dvalin.run("emit", model, "--include", WindowsToolchain.assemble(CODE), "-o", object)
                .orThrow();
        Path image = WindowsToolchain.link("/debug", object);
        for (int offset : new int[] {5, 15, 20}) {
            String variables = ExternalPdbReader.createLldbCommand(
                            image, "-o", "image lookup -v -a " + (WindowsToolchain.TEXT + offset))
                    .runForOutput();
            assertThat(variables.lines().filter(line -> line.contains("name = \"x\"")))
                    .singleElement()
                    .asString()
                    .contains(offset == 15 ? "type = \"short\"" : "type = \"int\"");
        }
    }

    @OnEachGdb
    void javaLocalsThatReuseANameAreListedOnce(Gdb gdb) {
        Transcript session = gdb.run(
                List.of("-iex", "set auto-load safe-path /", ORACLE_O0.getRewrittenImage()),
                "tbreak Scopes.java:42",
                "tbreak Scopes.java:46",
                "tbreak Scopes.java:50",
                "run scopes 7919 3",
                "info locals",
                "continue",
                "info locals",
                "continue",
                "info locals");
        assertThat(session.getOutputs("info locals").stream()
                        .flatMap(String::lines)
                        .filter(line -> line.startsWith("value = ")))
                .containsExactly("value = 7919", "value = \"item 100\"", "value = 1979.75");
    }
}
