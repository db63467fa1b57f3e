package org.dvalin.gdbtests.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Tool;

/** The oracle for {@code symbolize}. Each result is the output for one address. */
public final class LlvmSymbolizer {
    private LlvmSymbolizer() {}

    public static List<String> symbolizeWithLlvm(Path binary, Path addresses, String... options) {
        return splitResults(Tool.of("llvm-symbolizer-19", "-a", "--obj=" + binary, options)
                .input(addresses)
                .runForOutput());
    }

    public static List<String> symbolizeWithDvalin(Path binary, Path addresses, String... options) throws IOException {
        return splitResults(Dvalin.run("symbolize", "-a", options, binary, Files.readAllLines(addresses))
                .orThrow()
                .out());
    }

    private static List<String> splitResults(String output) {
        return List.of(output.split("\n\n", -1));
    }

    /** Reports only the first result that differs. */
    public static void assertSameResults(List<String> actual, List<String> expected) {
        assertThat(actual.size()).isEqualTo(expected.size());
        for (int i = 0; i < expected.size(); i++) {
            assertThat(actual.get(i)).isEqualTo(expected.get(i));
        }
    }
}
