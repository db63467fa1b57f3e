package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive's launcher, in the environments that users have. */
class LauncherTest {
    private static final Path HOME = Installation.getInstance().home;
    private static final Path LAUNCHER = HOME.resolve("bin/dvalin");

    @TempDir
    Path directory;

    @BeforeEach
    void compileProgram() {
        Tool.of("gcc", "-g3", "-x", "c", "-", "-o", directory.resolve("app"))
                .input("int main(void) { return 0; }")
                .runForOutput();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"LANG=", "LC_ALL=C", "LANG=xx_XX.UTF-8", "LC_ALL=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX"})
    void opensNonAsciiPathsInAnyLocale(String variables) {
        // The shell creates the name, because this JVM's own locale may not encode it.
        String script = "name=$(printf '\\345\\272\\227'); cp app $name; env -i PATH=\"$PATH\" $1 \"$0\" stats $name";
        assertThat(Tool.of("bash", "-c", script, LAUNCHER, variables)
                        .inDirectory(directory)
                        .runForOutput())
                .contains(".debug_info");
    }

    @ParameterizedTest
    @CsvSource({
        "JAVA_TOOL_OPTIONS, -XX:+UseG1GC, G1",
        "JDK_JAVA_OPTIONS, -XX:+UseParallelGC, Parallel",
        "_JAVA_OPTIONS, -XX:+UseG1GC, G1",
        "DVALIN_JAVA_OPTS, -XX:+UseZGC, The Z Garbage Collector",
        "JAVA_TOOL_OPTIONS, -Xss1m, Serial"
    })
    void usesTheCollectorThatTheUserSelects(String variable, String option, String collector) {
        Tool help = Tool.of(LAUNCHER, "rewrite", "--help").env("DVALIN_JAVA_OPTS", "-Xlog:gc");
        assertThat(help.env(variable, option + " -Xlog:gc").runForOutput())
                .contains("Using " + collector, "--in-place");
    }

    @Test
    void loadsZstdWhenTheTemporaryDirectoryIsNoexec() throws IOException {
        Path temporary = Files.createDirectory(directory.resolve("tmp"));
        Tool.of("objcopy", "--compress-debug-sections=zstd", "app")
                .inDirectory(directory)
                .runForOutput();
        assertThat(Tool.of("readelf", "-t", "app").inDirectory(directory).runForOutput())
                .contains("ZSTD");
        List<?> mount =
                List.of("unshare", "-rm", "sh", "-c", "mount -t tmpfs -o noexec none $0 && exec \"$@\"", temporary);
        Tool verify = Tool.of(LAUNCHER, "verify", "app").inDirectory(directory);
        String option = "-Djava.io.tmpdir=" + temporary;

        assertThat(verify.env("DVALIN_JAVA_OPTS", option + " -DZstdTempFolder=" + temporary)
                        .runUnder(mount)
                        .err())
                .contains("zstd-jni");
        verify.env("DVALIN_JAVA_OPTS", option).runUnder(mount).orThrow();
    }

    @Test
    void startsThroughRelativeLinksWithSpaces() throws IOException {
        Path bin = Files.createDirectory(directory.resolve("my bin"));
        Files.createSymbolicLink(bin.resolve("first link"), bin.relativize(LAUNCHER));
        Files.createSymbolicLink(directory.resolve("dvalin"), Path.of("my bin/first link"));
        assertThat(Tool.of("bash", "dvalin", "--version").inDirectory(directory).runForOutput())
                .contains("0.1.0");
    }

    @Test
    void replacesTheClassArchiveOnlyWhenAJarChanges() {
        Tool listArchives = Tool.of("bash", "-c", "\"$0\" --version && stat -c '%n %y' cache/*.jsa", LAUNCHER)
                .inDirectory(HOME);
        String first = listArchives.runForOutput();
        assertThat(listArchives.runForOutput()).isEqualTo(first);

        // Changes only the status change time, as an upgrade to a jar of the same size and date does.
        Tool.of("chmod", "644", HOME.resolve("lib/dvalin-cli.jar")).runForOutput();
        assertThat(listArchives.runForOutput()).isNotEqualTo(first).hasLineCount((int)
                first.lines().count());
    }
}
