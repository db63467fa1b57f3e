package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmitCommandTest {
    private static String text;
    private static Path model;
    private static Path code;
    private static Path binary;

    private final Path output = TempFiles.createPath("out");

    @BeforeAll
    static void buildInputs() throws IOException {
        text = GuideTest.readCodeBlocks("docs/model-format.md", "json").get(0);
        model = TempFiles.write("answer.jsonl", text);
        code = Linker.compile(
                "answer.s",
                "alias:\n"
                        + GuideTest.readCodeBlocks("docs/model-format.md", "asm")
                                .get(0),
                "gcc");
        binary = Linker.BFD.linkWithLibc(code);
    }

    private void assertRejected(String modelText, String option, Path input, String message) {
        CommandResult result = Dvalin.run("emit", TempFiles.write("m.jsonl", modelText), option, input, "-o", output);
        assertThat(result.status()).isOne();
        assertThat(result.err()).contains(message).hasLineCount(1);
        assertThat(output.getParent()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--include", "--attach"})
    void rejectsModelThatDoesNotMatchCode(String option) {
        Path input = option.equals("--include") ? code : binary;
        assertRejected(text.replace("\"symbol\":\"main\"", "\"symbol\":\"mian\""), option, input, "unknown symbol");
        assertRejected(text.replace("\"size\":17", "\"size\":1700000"), option, input, "its 1700000 bytes");
        assertRejected(text.replace("linux_x86_64", "windows_x86_64"), "--include", input, "not an x64 COFF object");
        String twice =
                "{\"record\":\"code\",\"method\":\"twice\",\"address\":{\"symbol\":\"alias\",\"offset\":8},\"size\":4}";
        assertRejected(text + twice, option, input, "overlaps demo.Answer::main()");
        assertRejected(text, option, input.equals(code) ? binary : code, ": not a ");
    }

    @Test
    void replacesInputOnlyWithInPlace() throws IOException {
        Path copy = Files.copy(code, TempFiles.createPath("code.o"));
        Path link = Files.createSymbolicLink(TempFiles.createPath("link"), copy);
        assertThat(Dvalin.run("emit", model, "--include", copy, "-o", link).err())
                .contains("use --in-place");
        assertThat(Dvalin.run("emit", model, "-o", model).err()).contains("is the model");
        assertThat(Dvalin.run("emit", model, "--in-place").status()).isEqualTo(2);
        assertThat(copy).hasSameBinaryContentAs(code);
        Dvalin.run("emit", model, "--include", copy, "--in-place").orThrow();
        assertRejected(text, "--include", copy, "already has debug info");
    }

    @Test
    void attachRejectsModelThatWouldDropDebugInfo() {
        Path attached = TempFiles.createPath("attached");
        Dvalin.run("emit", model, "--attach", binary, "-o", attached).orThrow();
        assertRejected(
                text.substring(0, text.lastIndexOf("{\"record\"")), "--attach", attached, "would lose its debug info");
        Dvalin.run("emit", model, "--attach", attached, "-o", output).orThrow();
        assertThat(output).hasSameBinaryContentAs(attached);
    }

    @Test
    void emitsDebugOnlyObjectFromStandardInputWithWarning() {
        CommandResult result = Dvalin.createProcess("emit", "-", "-o", output)
                .input(model)
                .run()
                .orThrow();
        assertThat(result.err()).contains(".debug_frame only");
        assertThat(Tool.of("nm", "-u", output).runForOutput()).contains("U main");
    }

    @Test
    void attachingDumpEqualsRewrite() {
        Path image = Sample.HELLO.splitInto(TempFiles.createDirectory());
        Path dump = TempFiles.write(
                "hello.jsonl", Dvalin.run("dump", image).orThrow().out());
        Path rewritten = TempFiles.createPath("out");
        Dvalin.run("emit", dump, "--attach", image, "-o", output).orThrow();
        Dvalin.run("rewrite", image, "-o", rewritten).orThrow();
        assertThat(output.resolveSibling("out.debug")).hasSameBinaryContentAs(rewritten.resolveSibling("out.debug"));
        assertThat(output).hasSameBinaryContentAs(rewritten);
        assertThat(Gdb.SYSTEM.run(output, "break Hello::main").getFullOutput()).contains("Breakpoint 1 at");
    }
}
