package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.testing.windows.Wine;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PdbCommandTest {
    private static final Map<String, Path> PROGRAM_CACHE = new HashMap<>();

    private static Path getOrBuildProgram(String compiler) {
        return PROGRAM_CACHE.computeIfAbsent(compiler, key -> {
            Path image = TempFiles.createPath("app.exe");
            Tool tool = switch (compiler) {
                case "go", "plain go" ->
                    Tool.of("go", "build", "-ldflags=-compressdwarf=" + key.equals("go"), "-o", image, "words.go")
                            .env("GOOS", "windows")
                            .env("GOARCH", "amd64")
                            .env("GOTOOLCHAIN", "local");
                case "gcc" -> Tool.of(WindowsToolchain.GCC, "-g", "-O2", "shapes.c", "-o", image);
                default -> {
                    String libgcc = Tool.of(WindowsToolchain.GCC, "-print-libgcc-file-name")
                            .runForOutput();
                    yield WindowsToolchain.createClangCommand(
                            List.of(
                                    "-fuse-ld=lld",
                                    "-L" + Path.of(libgcc.strip()).getParent()),
                            List.of("-g", "-O2", "-fno-exceptions", "-o", image),
                            compiler.equals("clang") ? "shapes.c" : "stack.cpp");
                }
            };
            tool.inDirectory(Project.resolveResource("windows")).runForOutput();
            return image;
        });
    }

    private static Path convert(Path input, Object... options) {
        Path output = TempFiles.createPath("converted.exe");
        Dvalin.run("pdb", input, "-o", output, options).orThrow();
        return output;
    }

    @ParameterizedTest
    @CsvSource({"go,NESTED,151", "gcc,NESTED,5", "clang,FLAT,5", "clang++,NESTED,5"})
    void pdbFramesMatchDwarf(String compiler, InlineSites layout, int step) throws IOException {
        Path original = getOrBuildProgram(compiler);
        List<Long> addresses = new ArrayList<>();
        try (PeFile image = PeFile.open(original)) {
            PeSection text = image.sections().get(0);
            for (long offset = 0; offset < text.size(); offset += step) {
                addresses.add(image.imageBase() + text.rva() + offset);
            }
        }
        // LLVM does not read Go's compressed sections.
        Path readable = compiler.equals("go") ? getOrBuildProgram("plain go") : original;
        List<List<ReportedFrame>> dwarf = ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(readable, addresses);
        ExpectedStacks stacks = new ExpectedStacks();
        for (int i = 0; i < dwarf.size(); i++) {
            if (dwarf.get(i).stream().noneMatch(frame -> frame.function().equals("??"))) {
                stacks.add(addresses.get(i), dwarf.get(i));
            }
        }
        assertThat(dwarf.stream().mapToInt(List::size).max().orElseThrow()).isGreaterThan(2);
        Path converted = convert(original, "--inline-sites", layout);
        stacks.assertReportedBy(
                ExternalPdbReader.LLVM_SYMBOLIZER, converted, layout, ExternalPdbReader::matchesIgnoringQualifiers);
        stacks.sampleEvery(5)
                .assertReportedBy(
                        ExternalPdbReader.DBGHELP, converted, layout, ExternalPdbReader::matchesIgnoringQualifiers);
    }

    @ParameterizedTest
    @CsvSource({"go,ab 8", "gcc,77 49", "clang,77 49", "clang++,19"})
    void convertedProgramRunsWithoutDwarfAndInputIsUnchanged(String compiler, String lastLine) throws IOException {
        byte[] before = Files.readAllBytes(getOrBuildProgram(compiler));
        Path converted = convert(getOrBuildProgram(compiler));
        assertThat(getOrBuildProgram(compiler)).hasBinaryContent(before);
        assertThat(Tool.of("llvm-objdump-19", "-h", converted).runForOutput()).doesNotContain("debug_");
        assertThat(Wine.runForOutput(converted)).endsWith(lastLine + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc", "clang"})
    void winedbgShowsTheVariablesOfAConvertedProgram(String compiler) {
        Path converted = convert(getOrBuildProgram(compiler));
        String session = Wine.createCommand("winedbg", converted.getFileName())
                .inDirectory(converted.getParent())
                .input("break diagonal\ncont\nbt\nprint *which\nprint shapes_seen\nkill\nquit\n")
                .runForOutput();
        assertThat(session)
                .containsSubsequence("diagonal", "scale=0x1", "main", "width=0x3, height=0x4", "door", "0x28");
    }

    @Test
    void reportsUnconvertedConstructs() {
        assertThat(Dvalin.run("pdb", getOrBuildProgram("gcc"), "-o", TempFiles.createPath("a.exe"))
                        .orThrow()
                        .err())
                .contains("not converted: enumerations", "not converted: bit fields", "wrote ");
    }

    @Test
    void modelOptionReplacesDwarf() throws IOException {
        Path model = ShopFixture.writeModel();
        Path converted = convert(WindowsToolchain.link("/debug:symtab", ShopFixture.CODE), "--model", model);
        assertThat(ExternalPdbReader.LLVM_SYMBOLIZER
                        .readFrames(converted, List.of(ShopFixture.HOT_LOOP))
                        .get(0))
                .extracting(ReportedFrame::function)
                .containsExactly("Sums::hot", "Cart::total");
        assertRejected(WindowsToolchain.link(ShopFixture.CODE), "has no symbol", "--model", model);
    }

    @Test
    void replacesInputOnlyWithInPlace() throws IOException {
        Path input = Files.copy(getOrBuildProgram("clang"), TempFiles.createPath("app.exe"));
        Path link = Files.createSymbolicLink(input.resolveSibling("link.exe"), input);
        assertThat(Dvalin.run("pdb", input, "-o", link).err()).contains("is the input; use --in-place");
        assertThat(Dvalin.run("pdb", input, "-o", input.resolveSibling("x.pdb")).err())
                .contains("both the image and its PDB");
        assertThat(input).hasSameBinaryContentAs(getOrBuildProgram("clang"));
        Dvalin.run("pdb", input, "--in-place").orThrow();
        assertThat(PdbFile.beside(input)).hasSameBinaryContentAs(PdbFile.beside(convert(getOrBuildProgram("clang"))));
        assertRejected(input, "has no DWARF");
    }

    @Test
    void corruptImageIsConvertedOrRejectedInOneLine() throws IOException {
        byte[] original = Files.readAllBytes(getOrBuildProgram("clang"));
        assertRejected(TempFiles.write("text.exe", "text"), "not a Windows executable");
        assertRejected(
                Files.write(TempFiles.createPath("cut.exe"), Arrays.copyOf(original, original.length / 2)),
                "truncated");
        Random random = new Random(1);
        for (int run = 0; run < Integer.getInteger("dvalin.runs", 60); run++) {
            byte[] corrupt = original.clone();
            for (int i = 0; i < 3; i++) {
                corrupt[random.nextInt(run % 3 == 0 ? 1200 : original.length)] = (byte) random.nextInt();
            }
            Path input = Files.write(TempFiles.createPath("corrupt.exe"), corrupt);
            CommandResult result = Dvalin.run("pdb", input, "-o", input.resolveSibling("out.exe"));
            if (result.status() != 0) {
                assertThat(result.err())
                        .as("run %d", run)
                        .startsWith("dvalin: " + input)
                        .hasLineCount(1);
                assertThat(input.getParent().toFile().list()).containsExactly("corrupt.exe");
            }
            TempFiles.delete(input.getParent());
        }
    }

    private static void assertRejected(Path input, String cause, Object... options) {
        Path output = TempFiles.createPath("out.exe");
        CommandResult result = Dvalin.run("pdb", input, "-o", output, options);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains(input.toString(), cause).hasLineCount(1);
        assertThat(output.getParent()).isEmptyDirectory();
    }
}
