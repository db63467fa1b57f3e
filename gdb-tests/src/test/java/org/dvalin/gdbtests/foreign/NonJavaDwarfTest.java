package org.dvalin.gdbtests.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.gdbtests.symbols.LlvmSymbolizer.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dvalin.inspect.verify.Finding;
import org.dvalin.inspect.verify.Verifier;
import org.dvalin.model.work.Workers;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DWARF from other compilers is symbolized as by LLVM, and is semantically unchanged by a rewrite. */
class NonJavaDwarfTest {
    private static final int ADDRESS_COUNT = 5000;
    /** LLVM prints an implicit pointer as raw bytes, so its target is checked with gdb instead. */
    private static final Pattern OFFSET = Pattern.compile("(?<!\\[|, )0x\\p{XDigit}+|<decoding error>.*");

    @TempDir
    private Path directory;

    private Path buildProgram(String compiler) throws IOException {
        return OrdersFixture.link(
                directory,
                compiler,
                OrdersFixture.compile(directory, compiler),
                OrdersFixture.emitJavaObject(directory));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "g++ -g3 -gdwarf-5 -O0",
                "g++ -g3 -gdwarf-4 -O2 -gz",
                "g++ -g -gdwarf-2 -O2",
                "g++ -g -O2 -ffunction-sections -Wl,--gc-sections",
                "g++ -g -O2 -flto",
                "g++ -g -gdwarf-4 -O2 -fdebug-types-section",
                "g++ -g -gdwarf-5 -O2 -fdebug-types-section -fuse-ld=gold -Wl,--gdb-index",
                "g++ -g -gdwarf-4 -O2 -gsplit-dwarf",
                "g++ -g -gdwarf-5 -O2 -gsplit-dwarf",
                "g++ -g3 -gdwarf64 -O2",
                "clang++-19 -g -gdwarf-4 -O0 -fdebug-macro -fdebug-types-section",
                "clang++-19 -g -O2 -fdebug-macro -gpubnames -ffunction-sections -fuse-ld=lld -Wl,--gc-sections",
                "clang++-19 -g -O2 -flto -fuse-ld=lld -gz=zstd",
                "clang++-19 -g -gdwarf-5 -O2 -gsplit-dwarf -ffunction-sections",
                "clang++-19 -g -gdwarf64 -O2 -gdwarf-aranges -fdebug-types-section"
            })
    void preservesCxxLinkedWithJava(String compiler) throws IOException {
        Path app = buildProgram(compiler);
        Path addresses = CodeAddresses.sampleText(app, ADDRESS_COUNT).file();
        assertSameResults(symbolizeWithDvalin(app, addresses), symbolizeWithLlvm(app, addresses));
        assertSameInGdb(app, assertRewriteIsLossless(app, addresses));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"g++ -g -gdwarf-4 -O2 -gsplit-dwarf", "clang++-19 -g -O2 -gsplit-dwarf -ffunction-sections"})
    void findsSplitUnitsInDwpOrReportsThemMissing(String compiler) throws IOException {
        Path app = buildProgram(compiler);
        Path addresses = CodeAddresses.sampleText(app, ADDRESS_COUNT).file();
        List<String> expected = symbolizeWithLlvm(app, addresses);
        Tool.of("llvm-dwp-19", "main.dwo", "orders.dwo", "-o", "later.dwp")
                .inDirectory(directory)
                .runForOutput();
        Files.delete(directory.resolve("orders.dwo"));
        assertThat(Dvalin.run("symbolize", app, Files.readAllLines(addresses))
                        .orThrow()
                        .err())
                .contains("orders.dwo was not found");
        Files.move(directory.resolve("later.dwp"), directory.resolve("app.dwp"));
        assertSameResults(symbolizeWithDvalin(app, addresses), expected);
    }

    /** LLVM does not read dwz's supplementary file, so the oracle is its output for the file before dwz. */
    @ParameterizedTest
    @ValueSource(strings = {"app", "-m shared app twin", "--dwarf-5 -m shared app twin"})
    void preservesDwzOutput(String arguments) throws IOException {
        Path java = OrdersFixture.emitJavaObject(directory);
        // Java units that use a supplementary file are rejected, so strip them.
        if (arguments.contains("-m")) {
            Tool.of("objcopy", "--strip-debug", java).runForOutput();
        }
        Path app = OrdersFixture.link(directory, "g++", OrdersFixture.compile(directory, "g++ -g3 -O2"), java);
        Dvalin.run("rewrite", "--in-place", app).orThrow();
        Path addresses = CodeAddresses.sampleText(app, ADDRESS_COUNT).file();
        List<String> expected = symbolizeWithLlvm(app, addresses);
        Files.copy(app, directory.resolve("twin"));
        Tool.of("dwz", arguments.split(" ", -1)).inDirectory(directory).runForOutput();
        assertSameResults(symbolizeWithDvalin(app, addresses), expected);
        Path rewritten = assertRewriteIsLossless(app, addresses);
        assertSameResults(symbolizeWithDvalin(rewritten, addresses), expected);
        // gdb 13 does not read DWARF 5 supplementary files.
        if (!arguments.contains("--dwarf-5")) {
            assertSameInGdb(app, rewritten);
        }
    }

    @Test
    void zdebugSectionsAreSymbolizedButRejectedByRewrite() throws IOException {
        Path app = buildProgram("g++ -g -O2");
        Path addresses = CodeAddresses.sampleText(app, ADDRESS_COUNT).file();
        List<String> expected = symbolizeWithLlvm(app, addresses);
        Tool.of("objcopy", "--compress-debug-sections=zlib-gnu", app).runForOutput();
        assertSameResults(symbolizeWithDvalin(app, addresses), expected);
        assertThat(Dvalin.run("rewrite", app, "-o", directory.resolve("out")).err())
                .contains(".zdebug");
    }

    @Test
    void cxxWithoutJavaKeepsItsIndex() throws IOException {
        Path twice = Files.writeString(
                directory.resolve("twice.cpp"), "extern \"C\" int java_twice(int n) { return 2 * n; }");
        Path app = OrdersFixture.link(directory, "g++ -g3 -O2", OrdersFixture.compile(directory, "g++ -g3 -O2"), twice);
        Path addresses = CodeAddresses.sampleText(app, ADDRESS_COUNT).file();
        List<String> expected = symbolizeWithLlvm(app, addresses);
        Files.copy(app, directory.resolve("twin"));
        Tool.of("dwz", "-m", "shared", "app", "twin").inDirectory(directory).runForOutput();
        Tool.of("gdb-add-index", app).runForOutput();
        Path rewritten = assertRewriteIsLossless(app, addresses);
        assertThat(Tool.of("readelf", "-SW", rewritten).runForOutput()).contains(".gdb_index");
        assertSameResults(symbolizeWithDvalin(rewritten, addresses), expected);
        assertSameInGdb(app, rewritten);
    }

    @Test
    void preservesCxxLinkedWithRealImage() throws IOException {
        Path app = directory.resolve("app");
        Path object = OrdersFixture.compile(directory, "g++ -g3 -O2").get(1);
        Tool.of(
                        Project.resolvePath("gdb-tests/native-image/build-image"),
                        "--link",
                        Sample.HELLO.getObjectFile(),
                        app,
                        object)
                .runForOutput();
        Path rewritten = rewrite(app);
        assertSameResults(dumpNonJavaUnits(rewritten), dumpNonJavaUnits(app));
        Dvalin.run("verify", rewritten, "--against", app).orThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"legacy", "v0"})
    void preservesRustLinkedWithJava(String mangling) throws IOException {
        List<String> scheme = mangling.equals("v0") ? List.of("-Csymbol-mangling-version=v0") : List.of();
        Path app = directory.resolve("app");
        String java = "-Clink-args=-Wl,-u,java_twice " + OrdersFixture.emitJavaObject(directory);
        Tool.of("rustc", "-g", "-O", scheme, java, Project.resolveResource("foreign/words.rs"), "-o", app)
                .runForOutput();
        Path addresses = CodeAddresses.sampleText(app, ADDRESS_COUNT).file();
        assertSameResults(
                symbolizeWithDvalin(app, addresses, "--no-demangle"),
                symbolizeWithLlvm(app, addresses, "--no-demangle"));
        assertThat(String.join("\n", symbolizeWithDvalin(app, addresses)))
                .contains("\nwords::weigh", "\nwords::main\n")
                .doesNotContain("\n_R", "\n_Z", "$LT$");
        assertRewriteIsLossless(app, addresses);
    }

    @Test
    void preservesGo() throws IOException {
        Path app = directory.resolve("app");
        Tool.of("go", "build", "-o", app, Project.resolveResource("foreign/count.go"))
                .runForOutput();
        Path addresses = CodeAddresses.sampleText(app, ADDRESS_COUNT).file();
        assertSameResults(symbolizeWithDvalin(app, addresses), symbolizeWithLlvm(app, addresses));
        assertRewriteIsLossless(app, addresses);
    }

    @Test
    void preservesDebianLibcWithDebugPackage() throws IOException {
        Path libc = Path.of(
                Tool.of("gcc", "-print-file-name=libc.so.6").runForOutput().strip());
        Path addresses = CodeAddresses.sampleText(libc, ADDRESS_COUNT).file();
        List<String> results = symbolizeWithDvalin(libc, addresses);
        assertThat(results).anyMatch(result -> result.contains("malloc.c:"));
        List<String> expected = symbolizeWithLlvm(libc, addresses);
        for (int i = 0; i < expected.size(); i++) {
            // LLVM does not use the debug file's symbols, which name the assembly functions.
            if (!expected.get(i).contains("\n??\n")) {
                assertThat(results.get(i)).isEqualTo(expected.get(i));
            }
        }
        assertRewriteIsLossless(libc, addresses);
    }

    private Path rewrite(Path binary) {
        Path rewritten = directory.resolve("rewritten");
        Dvalin.run("rewrite", binary, "-o", rewritten).orThrow();
        return rewritten;
    }

    private Path assertRewriteIsLossless(Path binary, Path addresses) throws IOException {
        Path rewritten = rewrite(binary);
        assertSameResults(symbolizeWithLlvm(rewritten, addresses), symbolizeWithLlvm(binary, addresses));
        assertSameResults(dumpNonJavaUnits(rewritten), dumpNonJavaUnits(binary));
        Verifier verifier = new Verifier(Workers.onAllCores());
        assertThat(verifier.verify(rewritten, binary).findings())
                .extracting(Finding::check)
                .isSubsetOf(verifier.verify(binary, null).findings().stream()
                        .map(Finding::check)
                        .toList());
        return rewritten;
    }

    /** Returns LLVM's dump of the non-Java units, with lists and strings resolved and offsets removed. */
    private static List<String> dumpNonJavaUnits(Path binary) {
        String text = Tool.of("llvm-dwarfdump-19", "--debug-info", "--debug-types", "--debug-macro", binary)
                .runForOutput();
        return Stream.of(text.split("(?m)^(?=0x\\w+: \\w+ Unit|\\.debug_\\w+ contents)", -1))
                .skip(1)
                .filter(unit -> !unit.contains("(\"dvalin") && !unit.contains("DW_LANG_Java"))
                .flatMap(String::lines)
                .filter(line -> !line.isEmpty())
                .map(line -> line.contains("_pc") ? line : OFFSET.matcher(line).replaceAll(""))
                .toList();
    }

    private static void assertSameInGdb(Path before, Path after) {
        String session = runGdbSession(before);
        assertThat(session).contains("orders.h", "price = 5", "amount");
        assertThat(runGdbSession(after)).isEqualTo(session);
    }

    private static String runGdbSession(Path binary) {
        return Gdb.SYSTEM
                .run(
                        binary,
                        "break shop::checkpoint",
                        "run",
                        "backtrace -full",
                        "up",
                        "print *amount",
                        "print stock",
                        "ptype shop::Item",
                        "info macro DISCOUNT",
                        "delete",
                        "break java_twice",
                        "continue",
                        "backtrace")
                .getFullOutput()
                .replace(binary.toString(), "")
                .replaceAll("0x7f\\w+|\n?warning: Section .debug_names.*\n", "")
                .strip();
    }
}
