package org.dvalin.gdbtests.portability;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Both shell launchers, with only bash and BusyBox on the path. Scripts replace {@code java} and {@code mvn}. */
class BusyBoxLauncherTest {
    private final Path directory = TempFiles.createDirectory();
    private Path checkout;

    @BeforeEach
    void createCheckout() throws IOException {
        Path tools = Files.createDirectory(directory.resolve("tools"));
        Tool.of("busybox", "--install", "-s", tools).runForOutput();
        Files.createSymbolicLink(tools.resolve("bash"), Path.of("/bin/bash"));
        checkout = directory.resolve("my checkout");
        Path home = checkout.resolve("cli/target/dvalin");
        writeScript(checkout.resolve("dvalin"), Files.readString(Project.resolvePath("dvalin")));
        writeScript(home.resolve("bin/dvalin"), Files.readString(Project.resolvePath("cli/src/main/dist/bin/dvalin")));
        writeScript(tools.resolve("mvn"), "#!/bin/sh\n");
        writeScript(directory.resolve("jdk/bin/java"), """
                #!/bin/sh
                case "$*" in *-Xshare:dump*) echo classes >archive; echo >>"$JAVA_HOME/dumps" ;; esac
                printf '[%s]\\n' "$@"
                """);
        for (Path file : new Path[] {
            directory.resolve("jdk/lib/modules"),
            home.resolve("lib/dvalin-cli.jar"),
            checkout.resolve("pom.xml"),
            checkout.resolve("cli/pom.xml"),
            checkout.resolve("cli/src/main/Main.java")
        }) {
            writeScript(file, "");
        }
        Path links = Files.createDirectory(directory.resolve("my links"));
        Files.createSymbolicLink(links.resolve("first"), Path.of("../my checkout/dvalin"));
        Files.createSymbolicLink(directory.resolve("second"), Path.of("my links/first"));
    }

    private static void writeScript(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    }

    private CommandResult runLauncher() {
        return Tool.of(
                        "env",
                        "-i",
                        "PATH=" + directory.resolve("tools"),
                        "JAVA_HOME=" + directory.resolve("jdk"),
                        "bash",
                        "second",
                        "stats",
                        "my app")
                .inDirectory(directory)
                .run()
                .orThrow();
    }

    @Test
    void startsJavaWithClassArchive() throws IOException {
        String jar = checkout.toRealPath() + "/cli/target/dvalin/lib/dvalin-cli.jar";

        assertThat(runLauncher().out().lines())
                .anyMatch(argument -> argument.matches("\\[-XX:SharedArchiveFile=.*/classes-\\w+-\\w+\\.jsa]"))
                .endsWith("[-cp]", "[" + jar + "]", "[org.dvalin.cli.Main]", "[stats]", "[my app]");
    }

    @Test
    void reusesClassArchive() throws IOException {
        // BusyBox's ls compares times in whole seconds.
        Tool.of("sleep", 1).runForOutput();
        runLauncher();
        runLauncher();

        assertThat(Files.readAllLines(directory.resolve("jdk/dumps"))).hasSize(1);
    }

    @Test
    void buildsOnlyIfSourceIsNewer() throws IOException {
        assertThat(runLauncher().err()).isEqualTo("dvalin: building...\n");
        assertThat(runLauncher().err()).isEmpty();

        Files.setLastModifiedTime(
                checkout.resolve("cli/src/main/Main.java"),
                FileTime.from(Instant.now().plusSeconds(60)));
        assertThat(runLauncher().err()).isEqualTo("dvalin: building...\n");
    }
}
