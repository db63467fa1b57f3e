package org.dvalin.gdbtests.macos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.dvalin.formats.macho.DsymPaths;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Program;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;
import org.dvalin.model.work.Workers;
import org.dvalin.rewriter.ImportedImage;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The dSYM of the Closure Compiler for macOS, a signed and stripped image that Apple's linker linked. */
class ShippedMacImageTest {
    private static final int ADDRESS_COUNT = 100_000;

    private static Path image;
    private static Path output;

    @BeforeAll
    static void rewriteImage() {
        image = Path.of(Tool.of(Project.resolvePath("gdb-tests/native-image/fetch-image"), "closure-macos")
                .runForOutput()
                .strip());
        output = Dvalin.rewrite(image);
    }

    @Test
    void binaryIsUnchangedAndDsymIsValid() throws IOException {
        assertThat(output).hasSameBinaryContentAs(image);
        assertThat(Tool.of(
                                "llvm-dwarfdump-19",
                                "--verify",
                                DsymPaths.ofBinary(output).bundle())
                        .runForOutput())
                .endsWith("No errors.\n");
        Dvalin.run("verify", output).orThrow();
    }

    @Test
    void llvmSymbolizerReturnsInlineStacksOfModel() throws IOException {
        Program program = ImportedImage.readProgram(image, null, List.of(), Workers.onAllCores(), warning -> {});
        Random random = new Random(1);
        CodeColumns columns = new CodeColumns();
        StringBuilder addresses = new StringBuilder();
        List<String> expected = new ArrayList<>();
        // Most instructions have no line, so the addresses are drawn from the rows that have one.
        while (expected.size() < ADDRESS_COUNT) {
            Code code = program.code().get(random.nextInt(program.code().size()));
            code.unpack(columns);
            Rows rows = columns.rows();
            for (int row = 0; row < rows.count() && expected.size() < ADDRESS_COUNT; row++) {
                int end = row + 1 < rows.count() ? rows.offset(row + 1) : code.size();
                if (rows.line(row) != 0 && end > rows.offset(row)) {
                    addresses.append(code.address().offset() + random.nextInt(rows.offset(row), end));
                    addresses.append('\n');
                    expected.add(formatStack(columns, row));
                }
            }
        }

        String[] actual = Tool.of("llvm-symbolizer-19", "--functions=short", "--obj", output)
                .input(addresses.toString())
                .runForOutput()
                .split("\n\n", -1);

        assertThat(expected).anyMatch(stack -> stack.lines().count() > 6);
        for (int i = 0; i < ADDRESS_COUNT; i++) {
            assertThat(actual[i]).isEqualTo(expected.get(i));
        }
    }

    private static String formatStack(CodeColumns code, int row) {
        Scopes scopes = code.scopes();
        int scope = code.rows().scope(row);
        String stack =
                formatFrame(scopes, scope, code.rows().file(row), code.rows().line(row));
        for (; scope != Scopes.ROOT; scope = scopes.parent(scope)) {
            stack += "\n" + formatFrame(scopes, scopes.parent(scope), scopes.callFile(scope), scopes.callLine(scope));
        }
        return stack;
    }

    private static String formatFrame(Scopes scopes, int scope, String file, int line) {
        return scopes.method(scope).name() + "\n" + (file == null ? "??" : file) + ":" + line + ":0";
    }

    @Test
    void lldbResolvesBreakpointsByMethodAndLine() throws IOException {
        String byMethod = "breakpoint set -n parseInputs";
        String byLine = "breakpoint set -f Node.java -l 1004";

        Transcript session = Lldb.run(
                output,
                "target symbols add " + DsymPaths.ofBinary(output).getDwarfFile(),
                byMethod,
                byLine,
                "breakpoint list 2");

        assertThat(session.getOutput(byMethod))
                .contains("com.google.javascript.jscomp.Compiler::parseInputs", "0x0000000100237b20");
        assertThat(session.getOutput("breakpoint list 2")).contains("Node::detachChildren", "Node.java:1004");
    }
}
