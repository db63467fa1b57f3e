package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dvalin.fuzz.Seeds;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;

class ClassPathVersionTest {
    private static final String SKIPPED = "1 class file of another version skipped";

    /** The image has {@code total} at line 20 and {@code size} at line 30. */
    private static Path compileCart(int totalLine) {
        String source = "package shop; class Cart { int count; Cart next; static int made; void unused() {}"
                + "\n".repeat(totalLine - 1) + "int total() { return 1; }"
                + "\n".repeat(10) + "int size() { return 2; } }";
        Path classes = TempFiles.createDirectory();
        Tool.of(Project.findJdk25().resolve("bin/javac"), "-d", classes, TempFiles.write("Cart.java", source))
                .runForOutput();
        return classes;
    }

    @Test
    void commandsCountAndIgnoreClassFileOfAnotherVersion() {
        Path image = Seeds.buildGraalImage();
        Path stale = compileCart(15);

        CommandResult matching =
                Dvalin.run("dump", image, "--class-path", compileCart(20)).orThrow();
        CommandResult dumped = Dvalin.run("dump", image, "--class-path", stale).orThrow();
        CommandResult rewritten = Dvalin.run("rewrite", image, "-o", TempFiles.createPath("out"), "--class-path", stale)
                .orThrow();

        assertThat(matching.out()).contains("unused");
        assertThat(matching.err()).isEmpty();
        assertThat(dumped.out()).doesNotContain("unused");
        assertThat(dumped.err()).contains(SKIPPED);
        assertThat(rewritten.err()).contains(SKIPPED);
    }
}
