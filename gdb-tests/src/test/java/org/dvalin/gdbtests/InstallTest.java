package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;

/** Each installation method, starting from a fresh clone of HEAD, can rewrite an image. */
class InstallTest {
    private static final Installation INSTALLATION = Installation.getInstance();

    private static void assertRewritten(Path file) throws IOException {
        assertThat(Files.mismatch(file, HELLO.getRewrittenImage())).isEqualTo(-1);
    }

    @Test
    void freshCloneBuildsAndRewrites() throws IOException {
        Path output = TempFiles.createPath("by-clone");
        Tool.of(INSTALLATION.checkout.resolve("dvalin"), "rewrite", HELLO.getImage(), "-o", output)
                .runForOutput();
        assertRewritten(output);
    }

    @Test
    void unpackedArchiveRewritesThroughSymlinkOnEachJdk() throws IOException {
        Path link = Files.createSymbolicLink(TempFiles.createPath("dvalin"), INSTALLATION.home.resolve("bin/dvalin"));
        for (Path jdk : List.of(Path.of(System.getProperty("java.home")), Project.findJdk25())) {
            Path output = TempFiles.createPath("by-archive");
            CommandResult run = Tool.of(link, "rewrite", HELLO.getImage(), "-o", output)
                    .env("JAVA_HOME", jdk)
                    .run()
                    .orThrow();
            assertThat(run.out()).isEmpty();
            // The summary and the advice for a plain -g image, and no warning of the JVM.
            assertThat(run.err()).hasLineCount(2).contains("\nfor more lines and variables");
            assertRewritten(output);

            String loaded = Tool.of(link, "rewrite", "--help")
                    .env("JAVA_HOME", jdk)
                    .env("DVALIN_JAVA_OPTS", "-Xlog:class+load")
                    .runForOutput();
            assertThat(loaded).contains("org.dvalin.cli.RewriteCommand source: shared objects file");
        }
    }

    @Test
    void manPageDescribesOptions() {
        CommandResult page = Tool.of(
                        "groff",
                        "-man",
                        "-ww",
                        "-Tascii",
                        "-P-cbou",
                        INSTALLATION.home.resolve("share/man/man1/dvalin.1"))
                .run()
                .orThrow();
        assertThat(page.err()).isEmpty();
        assertThat(page.out()).containsSubsequence("dvalin rewrite", "--max-inline-depth N", "EXIT STATUS");
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        String complete = """
                source "$0"
                COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
                _complete_dvalin
                echo "${COMPREPLY[@]}"
                """;
        Path script = INSTALLATION.home.resolve("share/bash-completion/completions/dvalin");
        assertThat(Tool.of("bash", "-c", complete, script, "dvalin", "rew").runForOutput())
                .isEqualTo("rewrite\n");
        assertThat(Tool.of("bash", "-c", complete, script, "dvalin", "rewrite", "--max")
                        .runForOutput())
                .isEqualTo("--max-inline-depth\n");
    }

    @Test
    void librariesHaveSourcesAndJavadocJars() {
        Path jars = INSTALLATION.checkout.resolve("emitter/target");
        assertThat(Tool.of("jar", "-tf", jars.resolve("dvalin-emitter-0.1.0-sources.jar"))
                        .runForOutput())
                .contains("org/dvalin/emitter/Emitter.java");
        assertThat(Tool.of("jar", "-tf", jars.resolve("dvalin-emitter-0.1.0-javadoc.jar"))
                        .runForOutput())
                .contains("org/dvalin/emitter/Emitter.html");
    }
}
