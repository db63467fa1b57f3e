package org.dvalin.gdbtests.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.gdbtests.symbols.LlvmSymbolizer.*;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.dvalin.cli.Main;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SymbolizeTest {
    private static final String MAIN = "Hello::main(java.lang.String[]*)\n";

    private static String findSymbolAddress(String symbolPrefix) {
        return Tool.of("nm", Sample.HELLO.getImage())
                .runForOutput()
                .lines()
                .filter(line -> line.contains(" " + symbolPrefix))
                .map(line -> "0x" + line.substring(0, line.indexOf(' ')))
                .findFirst()
                .orElseThrow();
    }

    private static String findMainAddress() {
        return findSymbolAddress("_ZN5Hello4main");
    }

    @Test
    void agreesWithLlvmOnARealImageBeforeAndAfterTheRewrite() throws IOException {
        Path addresses =
                CodeAddresses.sampleText(Sample.HELLO_FULL.getImage(), 30_000).file();
        for (Path image : List.of(Sample.HELLO_FULL.getImage(), Sample.HELLO_FULL.getRewrittenImage())) {
            assertSameResults(
                    symbolizeWithDvalin(image, addresses, "--no-demangle"),
                    symbolizeWithLlvm(image, addresses, "--no-demangle"));
            assertThat(String.join("\n", symbolizeWithDvalin(image, addresses)))
                    .contains(MAIN, "\njava.lang.String::length()\n")
                    .doesNotContain("\n_ZN");
        }
    }

    @Test
    void prettyPrintsAsLlvmDoes() throws IOException {
        Path image = Sample.HELLO.getImage();
        Path addresses = CodeAddresses.sampleText(image, 300).file();
        List<String> results = symbolizeWithDvalin(image, addresses, "-p", "--no-demangle");
        assertSameResults(results, symbolizeWithLlvm(image, addresses, "-p", "--no-demangle"));
        assertThat(results).anyMatch(entry -> entry.contains("(inlined by)"));
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void flushesResultBeforeReadingNextLine() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "symbolize",
                        Sample.HELLO.getImage().toString())
                .start();
        try (PrintStream requests = new PrintStream(process.getOutputStream(), true, UTF_8);
                BufferedReader results = process.inputReader(UTF_8)) {
            for (String ending : List.of("\n", "\r\n", "\n")) {
                requests.append(findMainAddress() + ending).flush();
                assertThat(results.readLine()).isEqualTo(MAIN.strip());
                assertThat(results.readLine()).contains("Hello.java:");
                assertThat(results.readLine()).isEmpty();
            }
        } finally {
            process.destroy();
        }
    }

    @Test
    void acceptsBomAndCrlfAndContinuesAfterInvalidLine() {
        String input = "\uFEFF" + findMainAddress() + "\r\n\r\n9a7f0\r\n  " + findMainAddress() + "\t";
        CommandResult result = Dvalin.createProcess("symbolize", Sample.HELLO.getImage())
                .input(input)
                .run();
        assertThat(result.out().split("\n\n", -1))
                .extracting(entry -> entry.lines().findFirst().orElse(""))
                .containsExactly(MAIN.strip(), "??", MAIN.strip(), "");
        assertThat(result.err()).contains("line 3: '9a7f0' is not an address").hasLineCount(1);
        assertThat(result.status()).isEqualTo(1);
        assertThat(Dvalin.run("symbolize", Sample.HELLO.getImage(), "00090700").status())
                .isEqualTo(2);
    }

    @Test
    void readsOnlyRequiredUnits(@TempDir Path directory) throws IOException {
        Path image = Files.copy(Sample.HELLO.getRewrittenImage(), directory.resolve("app"));
        try (ElfFile elf = ElfFile.open(Sample.HELLO.getRewrittenImage());
                RandomAccessFile file = new RandomAccessFile(image.toFile(), "rw")) {
            for (DwarfUnit unit : DwarfFile.of(elf).units()) {
                if ("java/lang/String.java".equals(unit.getRoot().name())) {
                    DieCursor die = new DieCursor(unit.file()).openUnit(unit);
                    die.next();
                    file.seek(elf.findSection(".debug_info").offset() + die.offset());
                    file.write(0x7f);
                }
            }
        }
        assertThat(Dvalin.run("symbolize", image, findSymbolAddress("_ZN11Hello$Point8hashCode"))
                        .status())
                .isZero();
        CommandResult broken = Dvalin.run("symbolize", image, findSymbolAddress("_ZN16java.lang.String6equals"));
        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.err())
                .contains(".debug_info+0x", "unknown abbreviation")
                .hasLineCount(1);
    }

    @Test
    void findsDebugFileByLinkOrBuildIdAndRejectsMismatch(@TempDir Path directory) throws IOException {
        Path app = Sample.HELLO.splitInto(directory);
        Path debug = directory.resolve("app.debug");
        assertThat(Dvalin.run("symbolize", app, findMainAddress()).out())
                .startsWith(MAIN)
                .contains("Hello.java:");

        Path store = directory.resolve("store");
        try (ElfFile elf = ElfFile.open(app)) {
            Path buildIdDirectory = Files.createDirectories(
                    store.resolve(".build-id/" + elf.readBuildId().substring(0, 2)));
            Files.move(debug, buildIdDirectory.resolve(elf.readBuildId().substring(2) + ".debug"));
        }
        assertThat(Dvalin.run("symbolize", app, findMainAddress()).err()).contains("app.debug was not found");
        assertThat(Dvalin.run("symbolize", "--debug-file-directory", store, app, findMainAddress())
                        .out())
                .startsWith(MAIN)
                .contains("Hello.java:");

        Files.copy(Sample.HELLO_FP.getImage(), debug);
        CommandResult mismatch = Dvalin.run("symbolize", app, findMainAddress());
        assertThat(mismatch.err()).contains("belongs to another build");
        assertThat(mismatch.out()).as("from the runtime metadata").isEqualTo("Hello::main(...)\nHello.java:0:0\n\n");
    }

    @Test
    void fallsBackToSymbolTableWithWarning(@TempDir Path directory) {
        Path app = directory.resolve("app");
        Tool.of("objcopy", "--strip-debug", Sample.HELLO.getImage(), app).runForOutput();
        assertThat(Dvalin.run("symbolize", app, findMainAddress()).out()).isEqualTo(MAIN + "Hello.java:0:0\n\n");

        Tool.of("objcopy", "--rename-section", ".svm_heap=.other", app).runForOutput();
        CommandResult result =
                Dvalin.run("symbolize", app, findMainAddress(), "0x1").orThrow();
        assertThat(result.out()).isEqualTo(MAIN + "??:0:0\n\n??\n??:0:0\n\n");
        assertThat(result.err()).contains("no debug info");
    }

    @Test
    void demanglesTheCxxLibraryAsLlvmDoes() {
        String library =
                Tool.of("g++", "-print-file-name=libstdc++.so").runForOutput().strip();
        List<String> names = Tool.of("nm", "-D", "--defined-only", library)
                .runForOutput()
                .lines()
                .filter(line -> line.matches("\\w+ [TW] _Z(?!GTt).*"))
                .map(line -> line.replaceAll("^\\w+ . |@.*", ""))
                .toList();
        Path list = TempFiles.write("names", names.stream().collect(Collectors.joining("\n", "", "\n")));
        assertThat(names).hasSizeGreaterThan(3000);
        assertSameResults(
                names.stream().map(name -> new FunctionName(name).signature()).toList(),
                Tool.of("llvm-cxxfilt-19").input(list).runForOutput().lines().toList());
    }
}
