package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.fuzz.Seeds;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;

/** {@code dwz -m} moves DW_AT_producer, which identifies dvalin's units, into a supplementary file. */
class AfterDwzTest {
    private static final Path REWRITTEN = Dvalin.rewrite(Seeds.buildGraalImage());

    private static Path runDwzMultifile(Path image) throws IOException {
        Path first = Files.copy(image, TempFiles.createPath("first"));
        Files.copy(image, first.resolveSibling("second"));
        Tool.of("dwz", "-m", "common", "first", "second")
                .inDirectory(first.getParent())
                .runForOutput();
        assertThat(first.resolveSibling("common")).exists();
        return first;
    }

    @Test
    void rejectsJavaUnitsWhoseProducerIsInSupplementaryFile() throws IOException {
        Path image = runDwzMultifile(REWRITTEN);
        Path output = TempFiles.createPath("out");
        Path model =
                TempFiles.write("model", Dvalin.run("dump", REWRITTEN).orThrow().out());
        for (List<?> arguments : List.of(
                List.of("rewrite", image, "--lines-only", "-o", output),
                List.of("emit", model, "--attach", image, "-o", output),
                List.of("dump", image),
                List.of("verify", image, "--against", REWRITTEN))) {
            CommandResult result = Dvalin.run(arguments);

            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).hasLineCount(1).contains(image + ": ", "dwz has moved");
            assertThat(output).doesNotExist();
        }
    }

    @Test
    void sourcesCommandSearchesForSameFiles() throws IOException {
        assertThat(listMissingSources(runDwzMultifile(REWRITTEN)))
                .contains(".java")
                .isEqualTo(listMissingSources(REWRITTEN));
    }

    private static String listMissingSources(Path image) {
        return Dvalin.run("sources", image, TempFiles.createDirectory(), "-o", TempFiles.createDirectory())
                .orThrow()
                .out();
    }

    @Test
    void nonJavaUnitsStillResolveSupplementaryFile() throws IOException {
        Path image = runDwzMultifile(Seeds.buildCProgram("gcc", "-g"));
        Path output = image.resolveSibling("out");

        Dvalin.run("rewrite", image, "-o", output, "--split-debug").orThrow();

        assertThat(Tool.of("gdb", "-nx", "-batch", "-ex", "ptype node", output).runForOutput())
                .contains("struct node *next;");
    }
}
