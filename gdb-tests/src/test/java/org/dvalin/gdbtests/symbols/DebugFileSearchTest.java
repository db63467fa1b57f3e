package org.dvalin.gdbtests.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.dvalin.reader.elf.Image;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which file provides the names of a binary that has no debug info of its own. */
class DebugFileSearchTest {
    private static final String TRAP_SOURCE = """
            static void trap(void) { __builtin_trap(); }
            int main(void) { trap(); }
            """;
    private static final Path FULL = compileProgram(TRAP_SOURCE, "-g");

    private static Path compileProgram(String source, String... options) {
        Path program = TempFiles.createPath("app");
        Tool.of("gcc", "-Wl,--build-id", options, TempFiles.write("app.c", source), "-o", program)
                .runForOutput();
        return program;
    }

    private static Path runObjcopy(Path input, String outputName, Object... options) {
        Path output = TempFiles.createPath(outputName);
        Tool.of("objcopy", options, input, output).runForOutput();
        return output;
    }

    private static CommandResult symbolizeTrap(Path binary, Path unstripped) {
        String symbol = Tool.of("nm", unstripped)
                .runForOutput()
                .lines()
                .filter(line -> line.endsWith(" trap"))
                .findFirst()
                .orElseThrow();
        return Dvalin.run("symbolize", binary, "0x" + symbol.substring(0, 16)).orThrow();
    }

    @Test
    void stacksUsesTheMostDetailedFileOfABuild() {
        Path stripped = runObjcopy(FULL, "stripped", "--strip-all");
        Path symbols = runObjcopy(FULL, "symbols", "--strip-debug");
        Path debug = runObjcopy(FULL, "debug", "--only-keep-debug");
        Path core = TempFiles.createPath("core");
        Gdb.SYSTEM.run(stripped, "run", "gcore " + core);
        for (List<Path> binaries :
                List.of(List.of(stripped, FULL), List.of(symbols, FULL), List.of(stripped, debug), List.of(debug))) {
            CommandResult result = Dvalin.run(
                    "stacks",
                    core,
                    binaries.stream().map(path -> "--binary=" + path).toList());
            assertThat(result.out()).as("%s", binaries).containsSubsequence("app.c:1", "app.c:2", "root reached");
            assertThat(result.err()).doesNotContain("not used");
        }
        assertThat(Dvalin.run("stacks", core, "--binary", stripped, "--binary", symbols)
                        .out())
                .contains(" trap (", " main (");
    }

    @Test
    void stacksFindsTheVdsoInTheBuildIdCache() {
        Path program = compileProgram("""
                #include <time.h>
                int main(void) { for (int i = 0; i < 60000000; i++) time(0); }
                """);
        RecordedProfile recording = RecordedProfile.of(2000, "--call-graph", "dwarf", program);
        CommandResult result = Dvalin.run("stacks", recording.file(), "--format", "folded");
        assertThat(result.err()).doesNotContain("vdso");
        assertThat(result.out()).containsPattern("(?m)^app;_start;.*;main;(__vdso_)?time \\d+$");
    }

    private static byte[] compressWithXz(Path file) throws IOException {
        Tool.of("xz", file).runForOutput();
        return Files.readAllBytes(Path.of(file + ".xz"));
    }

    private static Path embedMiniDebugInfo(byte[] content) throws IOException {
        Path section = Files.write(TempFiles.createPath("section"), content);
        return runObjcopy(FULL, "app", "--strip-all", "--add-section", ".gnu_debugdata=" + section);
    }

    @Test
    void miniDebugInfoNamesFunctions() throws IOException {
        Path symbols =
                runObjcopy(runObjcopy(FULL, "debug", "--only-keep-debug"), "mini", "--strip-all", "--keep-symbol=trap");
        Path binary = embedMiniDebugInfo(compressWithXz(symbols));
        assertThat(symbolizeTrap(binary, FULL).out()).startsWith("trap\n");
        Path core = TempFiles.createPath("core");
        assertThat(Gdb.SYSTEM.run(binary, "run", "gcore " + core, "bt").getOutput("bt"))
                .contains(" in trap ");
        assertThat(Dvalin.run("stacks", core).out()).containsSubsequence(" trap (", "root reached");
    }

    @Test
    void corruptMiniDebugInfoIsReportedAndIgnored() throws IOException {
        byte[] valid = compressWithXz(runObjcopy(FULL, "mini", "--only-keep-debug"));
        for (byte[] corrupt : List.of(
                Arrays.copyOf(valid, valid.length / 2),
                new byte[64],
                compressWithXz(TempFiles.write("text", "text")))) {
            CommandResult result = symbolizeTrap(embedMiniDebugInfo(corrupt), FULL);
            assertThat(result.out()).startsWith("??\n");
            assertThat(result.err()).contains(".gnu_debugdata is ignored");
        }
        byte[] zeros = compressWithXz(Files.write(TempFiles.createPath("zeros"), new byte[1 << 20]));
        assertThat(symbolizeTrap(embedMiniDebugInfo(zeros), FULL).err()).contains("expands past the limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Wl,--build-id=sha1", "-Wl,--build-id=none"})
    void renamedPairIsFoundFromItsBinary(String buildIdOption) throws IOException {
        Path full = compileProgram(TRAP_SOURCE, "-g", buildIdOption);
        Path debug = runObjcopy(full, "app.debug", "--only-keep-debug");
        Path binary = runObjcopy(full, "renamed", "--strip-all", "--add-gnu-debuglink=" + debug);
        Path renamedDebug = Files.move(debug, binary.resolveSibling("renamed.debug"));
        assertThat(symbolizeTrap(binary, full).out()).contains("app.c:1");

        Path otherBuild = compileProgram("\n" + TRAP_SOURCE, "-g", buildIdOption);
        Files.move(runObjcopy(otherBuild, "other", "--only-keep-debug"), binary.resolveSibling("app.debug"));
        assertThat(symbolizeTrap(binary, full).out()).contains("app.c:1");
        try (Image image = Image.open(binary)) {
            assertThat(image.debug().path()).isEqualTo(renamedDebug);
        }
    }
}
