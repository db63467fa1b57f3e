package org.dvalin.gdbtests.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** No command prints the control characters in an input's names. */
class ControlCharactersTest {
    /** ESC, the single-character CSI, DEL and a line feed, as JSON escapes. */
    private static final String JSON_NAME = "a\\u001B\\u009b\\u007f\\nz";

    private static final String PRINTED_NAME = "a\uFFFD\uFFFD\uFFFD\uFFFDz";
    private static final Path IMAGE = TempFiles.createPath("app");

    @BeforeAll
    static void buildImage() {
        Path bare = TempFiles.createPath("bare");
        Path source = TempFiles.write("main.s", ".globl main\nmain: ud2\n");
        Tool.of("gcc", "-no-pie", "-Wl,-z,noexecstack", source, "-o", bare).runForOutput();
        Path model = TempFiles.write("model.jsonl", """
                {"record":"program","version":1,"target":"linux_x86_64"}
                {"record":"class","name":"%1$s.Main","source":"%1$s.java"}
                {"record":"method","id":"main","class":"%1$s.Main","name":"%1$s","line":3}
                {"record":"code","method":"main","address":{"symbol":"main"},"size":2,"rows":[{"offset":0,"line":3}]}
                """.formatted(JSON_NAME));
        Dvalin.run("emit", model, "--attach", bare, "-o", IMAGE).orThrow();
    }

    private static void assertSanitized(String expectedName, Object... arguments) {
        CommandResult result = Dvalin.run(arguments);
        assertThat(result.out() + result.err())
                .as(result.command())
                .doesNotContainPattern("[\\p{Cc}&&[^\\n]]")
                .contains(expectedName);
    }

    @Test
    void symbolizeReplacesControlCharacters() {
        String address = "0x"
                + Tool.of("nm", IMAGE)
                        .runForOutput()
                        .lines()
                        .filter(line -> line.endsWith(" main"))
                        .findFirst()
                        .orElseThrow()
                        .substring(0, 16);
        assertSanitized(PRINTED_NAME + ".java:3", "symbolize", IMAGE, address);
        assertSanitized(PRINTED_NAME + ".java:3", "symbolize", "-p", "--no-demangle", IMAGE, address);
    }

    @Test
    void stacksReplacesOrEscapesControlCharacters() {
        Path core = TempFiles.createPath("core");
        Gdb.SYSTEM.run(IMAGE, "run", "gcore " + core);
        assertSanitized(PRINTED_NAME, "stacks", core);
        assertSanitized(PRINTED_NAME, "stacks", core, "--format", "folded");
        assertSanitized("a\\u001b\\u009b\\u007f\\u000az", "stacks", core, "--format", "html");
    }

    @Test
    void reportsReplaceAndJsonEscapesControlCharacters() {
        assertSanitized(PRINTED_NAME, "stats", IMAGE);
        assertSanitized(PRINTED_NAME, "sources", IMAGE, TempFiles.createDirectory(), "-o", TempFiles.createDirectory());
        assertSanitized(JSON_NAME, "stats", IMAGE, "--json");
        assertSanitized(JSON_NAME, "dump", IMAGE);
    }
}
