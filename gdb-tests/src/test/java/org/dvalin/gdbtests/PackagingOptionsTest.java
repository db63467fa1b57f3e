package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackagingOptionsTest {
    private static final String[] BREAK_IN_MAIN = {"break Hello::main", "run", "backtrace 1"};
    private static final String STOPPED_IN_MAIN = "#0 +Hello::main.*args=0x.*Hello.java:\\d+";

    @TempDir
    Path directory;

    private Path rewrite(Path input, String name, String... options) {
        Path output = directory.resolve(name);
        CommandResult result = Dvalin.run("rewrite", input, "-o", output, options);
        assertThat(result.status()).as("%s", result).isZero();
        return output;
    }

    private static SectionHeader findDebugInfoSection(Path file) throws IOException {
        try (ElfFile elf = ElfFile.open(file)) {
            return elf.findSection(".debug_info");
        }
    }

    private static void assertDebuggable(Gdb gdb, Path image) {
        assertThat(gdb.createCommand(List.of(image), BREAK_IN_MAIN).runForOutput())
                .containsPattern(STOPPED_IN_MAIN);
    }

    @Test
    void splitImageIsDebuggableAndCanBeJoined() throws IOException {
        Path split = rewrite(Sample.HELLO.getRewrittenImage(), "split", "--split-debug");
        Path joined = rewrite(directory.resolve("split.debug"), "joined", "--join-debug");

        assertThat(findDebugInfoSection(split)).isNull();
        assertThat(Tool.of(split).runForOutput()).startsWith("Hello [");
        Gdb.listInstalled().forEach(gdb -> assertDebuggable(gdb, split));
        Tool.of("eu-unstrip", split, split + ".debug", "-o", directory.resolve("unstripped"))
                .runForOutput();
        assertDebuggable(Gdb.SYSTEM, directory.resolve("unstripped"));
        Files.delete(directory.resolve("split.debug"));
        assertDebuggable(Gdb.SYSTEM, joined);
    }

    @Test
    void joiningGraalVmPairRestoresStrippedSymbols() {
        Path stripped = Sample.HELLO.splitInto(directory);
        assertThat(Tool.of("nm", stripped).run().out()).doesNotContain("_ZN5Hello4main");

        Path joined = rewrite(stripped, "joined", "--join-debug");

        assertThat(Tool.of("nm", joined).runForOutput()).containsPattern(" t _ZN5Hello4main");
        assertDebuggable(Gdb.SYSTEM, joined);
    }

    @Test
    void gdbFetchesTheDebugFileByBuildIdFromDebuginfod() throws IOException, InterruptedException {
        Path split = rewrite(Sample.HELLO.getRewrittenImage(), "split", "--split-debug", "--compress", "zlib");
        Path store = Files.createDirectory(directory.resolve("store"));
        Files.move(directory.resolve("split.debug"), store.resolve("elsewhere"));

        try (Debuginfod server = Debuginfod.startServer(store)) {
            String output = Tool.of(
                            "gdb",
                            "-nx",
                            "-batch",
                            "-iex",
                            "set debuginfod enabled on",
                            split,
                            "-ex",
                            "break Hello::main")
                    .env("DEBUGINFOD_URLS", server.url())
                    .env("DEBUGINFOD_CACHE_PATH", directory.resolve("cache"))
                    .runForOutput();

            assertThat(output).containsPattern("Breakpoint 1 at .*Hello.java");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zlib", "zstd"})
    void compressedOutputIsReadByGdbLlvmAndDvalin(String method) throws IOException {
        Path uncompressed = Sample.HELLO.getRewrittenImage();
        Path compressed = rewrite(uncompressed, "compressed", "--compress", method);

        assertThat(findDebugInfoSection(compressed).isCompressed()).isTrue();
        assertThat(findDebugInfoSection(compressed).size())
                .isLessThan(findDebugInfoSection(uncompressed).size() / 2);
        Gdb.listInstalled().forEach(gdb -> assertDebuggable(gdb, compressed));
        Tool.of("llvm-dwarfdump-19", "--verify", "--quiet", compressed).runForOutput();
        assertThat(rewrite(compressed, "again", "--threads", "1")).hasSameBinaryContentAs(compressed);
        assertThat(rewrite(compressed, "unpacked", "--compress", "none")).hasSameBinaryContentAs(uncompressed);
    }

    @Test
    void linesOnlyKeepsEveryInlineStackAndNoVariable() throws IOException {
        Path full = Sample.HELLO.getRewrittenImage();
        Path lines = rewrite(full, "lines", "--lines-only");
        StringBuilder addresses = new StringBuilder();
        try (ElfFile elf = ElfFile.open(full)) {
            SectionHeader text = elf.findSection(".text");
            for (long offset = 0; offset < text.size(); offset += 97) {
                addresses.append(text.address() + offset).append('\n');
            }
        }
        String stacks = Tool.of("llvm-symbolizer-19", "-e", full)
                .input(addresses.toString())
                .runForOutput();

        assertThat(stacks).contains("Hello.java:");
        assertThat(Tool.of("llvm-symbolizer-19", "-e", lines)
                        .input(addresses.toString())
                        .runForOutput()
                        .equals(stacks))
                .as("the same stacks")
                .isTrue();
        assertThat(Gdb.SYSTEM.createCommand(List.of(lines), BREAK_IN_MAIN).runForOutput())
                .containsPattern("#0 +Hello::main.*\\(\\) at Hello.java");
        assertThat(findDebugInfoSection(lines).size())
                .isLessThan(findDebugInfoSection(full).size() / 2);
        assertThat(rewrite(lines, "again")).hasSameBinaryContentAs(lines);
    }

    @Test
    void writeFailurePreservesPairRewrittenInPlace() throws IOException {
        Path binary = Sample.HELLO.splitInto(directory);
        Path debug = Path.of(binary + ".debug");
        byte[] oldBinary = Files.readAllBytes(binary);
        byte[] oldDebug = Files.readAllBytes(debug);
        // The new debug file fits under this file size limit; the binary, which is written last, does not.
        String limit = "ulimit -f " + (oldBinary.length / 1024 - 1) + "; exec \"$@\"";

        CommandResult result =
                Dvalin.createProcess("rewrite", binary, "--in-place").runUnder("bash", "-c", limit, "bash");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains(binary + ": cannot write: File too large");
        assertThat(binary).hasBinaryContent(oldBinary);
        assertThat(debug).hasBinaryContent(oldDebug);
        assertThat(directory.toFile().list()).hasSize(2);
    }
}
