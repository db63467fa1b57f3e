package org.dvalin.gdbtests.portability;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.testing.windows.Wine;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code dvalin.cmd} under Wine's cmd. A program that prints its arguments replaces {@code java.exe}. */
class CmdLauncherTest {
    private static final Path DIRECTORY = TempFiles.createDirectory();
    private static final String WINDOWS_DIRECTORY = "Z:" + DIRECTORY.toString().replace('/', '\\');
    private static final String JDK = WINDOWS_DIRECTORY + "\\my jdk (x64)";

    @BeforeAll
    static void install() throws IOException {
        Path bin = Files.createDirectories(DIRECTORY.resolve("my tools (x86)/bin"));
        Files.copy(Project.resolvePath("cli/src/main/dist/bin/dvalin.cmd"), bin.resolve("dvalin.cmd"));
        Path java =
                Files.createDirectories(DIRECTORY.resolve("my jdk (x64)/bin")).resolve("java.exe");
        Tool.of(WindowsToolchain.GCC, Project.resolveResource("windows/print-arguments.c"), "-o", java)
                .runForOutput();
        Files.copy(java, DIRECTORY.resolve("java.exe"));
    }

    private static CommandResult runLauncher(String arguments, String... variables) throws IOException {
        StringBuilder script = new StringBuilder("@echo off\r\nset JAVA_HOME=\r\nset JAVA_TOOL_OPTIONS=\r\n");
        for (String variable : variables) {
            script.append("set ").append(variable).append("\r\n");
        }
        // Wine 8's "call" would turn every nonzero exit status into 1.
        script.append("\"my tools (x86)\\bin\\dvalin.cmd\" " + arguments + "\r\n");
        Files.writeString(DIRECTORY.resolve("run.cmd"), script);
        return Wine.createCommand("cmd", "/c", "run.cmd").inDirectory(DIRECTORY).run();
    }

    @Test
    void passesArgumentsAndExitStatus() throws IOException {
        CommandResult result = runLauncher("rewrite \"my app!.exe\" --prefix-map a=b,c", "JAVA_HOME=" + JDK);

        assertThat(result.out().lines())
                .startsWith("[" + JDK + "\\bin\\java.exe]")
                .contains("[-XX:+UseSerialGC]", "[-XX:TieredStopAtLevel=1]")
                .endsWith(
                        "[-cp]",
                        "[" + WINDOWS_DIRECTORY + "\\my tools (x86)\\bin\\..\\lib\\dvalin-cli.jar]",
                        "[org.dvalin.cli.Main]",
                        "[rewrite]",
                        "[my app!.exe]",
                        "[--prefix-map]",
                        "[a=b,c]");
        assertThat(result.status()).isEqualTo(7);
    }

    @Test
    void findsJavaOnPathAndPassesUserOptions() throws IOException {
        CommandResult result = runLauncher("pdb", "PATH=" + JDK + "\\bin", "DVALIN_JAVA_OPTS=-XX:+UseG1GC -Xmx8g");

        assertThat(result.out().lines())
                .startsWith("[" + JDK + "\\bin\\java.exe]")
                .containsSequence("[-XX:+UseG1GC]", "[-Xmx8g]", "[-cp]")
                .doesNotContain("[-XX:+UseSerialGC]", "[-XX:TieredStopAtLevel=1]");
    }

    @Test
    void reportsMissingJavaAndIgnoresWorkingDirectory() throws IOException {
        CommandResult result = runLauncher("--version", "PATH=C:\\windows");

        assertThat(result.err()).contains("dvalin: no Java found");
        assertThat(result.out()).isEmpty();
        assertThat(result.status()).isEqualTo(1);
    }
}
