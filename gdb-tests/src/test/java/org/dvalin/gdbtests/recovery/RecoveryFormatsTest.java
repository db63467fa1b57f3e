package org.dvalin.gdbtests.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.fuzz.Seeds;
import org.dvalin.model.Architecture;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.testing.recovery.TinyNativeImage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every table version, object format and architecture, on {@link TinyNativeImage}. */
class RecoveryFormatsTest {
    private static final TinyNativeImage IMAGE = TinyNativeImage.of(TinyNativeImage.Version.V24_1);
    private static final String INLINED_STACK = """
            shop.計算::加算(...) at shop/計算.java:31:0
             (inlined by) shop.Cart$$Lambda/0x1::apply(...) at ??:0:0
             (inlined by) shop.Cart::total(...) at shop/Cart.java:20:0""";

    private static String symbolize(Path image, long address, String... options) {
        return Dvalin.run("symbolize", "-p", options, image, address)
                .orThrow()
                .out()
                .strip();
    }

    private static long findCode(Path image) throws IOException {
        try (ObjectFile file = ObjectFile.open(image)) {
            return file.sections().stream()
                    .filter(ObjectFile.Section::isExecutable)
                    .findFirst()
                    .orElseThrow()
                    .address();
        }
    }

    static Stream<TinyNativeImage> listVersions() {
        return Stream.concat(
                Stream.of(TinyNativeImage.Version.values())
                        .flatMap(version ->
                                Stream.of(TinyNativeImage.of(version), new TinyNativeImage(version, true, false))),
                Stream.of(new TinyNativeImage(TinyNativeImage.Version.V24_1, false, true)));
    }

    @ParameterizedTest
    @MethodSource("listVersions")
    void onlyCallInstructionsHaveLines(TinyNativeImage variant) {
        Path image = variant.linkElf(Architecture.X86_64);
        boolean namesLeaves = variant.version().compareTo(TinyNativeImage.Version.V23_1) >= 0;

        assertThat(symbolize(image, TinyNativeImage.ELF_CODE + 0x27)).isEqualTo(INLINED_STACK);
        assertThat(symbolize(image, TinyNativeImage.ELF_CODE + 0x2b)).isEqualTo(INLINED_STACK);
        assertThat(symbolize(image, TinyNativeImage.ELF_CODE + 0x26))
                .isEqualTo("shop.Cart::total(...) at shop/Cart.java:0:0");
        assertThat(symbolize(image, TinyNativeImage.ELF_CODE + 0x2c))
                .isEqualTo("shop.Cart::total(...) at shop/Cart.java:0:0");
        assertThat(symbolize(image, TinyNativeImage.ELF_CODE + 0x33))
                .isEqualTo("shop.Cart::total(...) at shop/Cart.java:21:0");
        assertThat(symbolize(image, TinyNativeImage.ELF_CODE + 0x11f))
                .startsWith(namesLeaves ? "shop.Cart::Cart(...)" : "_unnamed::code_401070(...)");
        assertThat(symbolize(image, TinyNativeImage.ELF_CODE + 0x120)).startsWith("??");
    }

    static Stream<Arguments> listContainers() {
        return Stream.of(
                Arguments.of("linux_x86_64", IMAGE.linkPie()),
                Arguments.of("linux_aarch64", IMAGE.linkElf(Architecture.AARCH64)),
                Arguments.of("macos_x86_64", IMAGE.linkMachO(Architecture.X86_64)),
                Arguments.of("macos_aarch64", IMAGE.linkMachO(Architecture.AARCH64)),
                Arguments.of("windows_x86_64", IMAGE.linkPe()));
    }

    @ParameterizedTest
    @MethodSource("listContainers")
    void symbolizeAndDumpReadEveryContainer(String target, Path image) throws IOException {
        assertThat(symbolize(image, findCode(image) + 0x2b)).isEqualTo(INLINED_STACK);
        assertThat(Dvalin.run("dump", image).orThrow().out())
                .contains("\"target\":\"" + target + "\"")
                .contains(
                        "\"name\":\"shop.Cart\",\"source\":\"shop/Cart.java\",\"size\":40,\"superclass\":\"java.lang.Object\"");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void heapDumpTableSuppliesFields(boolean isCompressed) {
        Path image =
                new TinyNativeImage(TinyNativeImage.Version.V24_1, isCompressed, true).linkElf(Architecture.X86_64);

        assertThat(Dvalin.run("dump", image).orThrow().out())
                .containsPattern("\"name\":\"shop.Cart\",.*\"name\":\"count\",\"type\":\"int\",\"offset\":12");
    }

    @Test
    void universalBinaryNeedsArchOption() throws IOException {
        Path slice = IMAGE.linkMachO(Architecture.AARCH64);
        Path universal = TempFiles.createPath("universal");
        Tool.of("llvm-lipo-19", "-create", IMAGE.linkMachO(Architecture.X86_64), slice, "-output", universal)
                .runForOutput();

        assertThat(symbolize(universal, findCode(slice) + 0x2b, "--arch", "aarch64"))
                .isEqualTo(INLINED_STACK);
        assertThat(Dvalin.run("dump", universal, "--arch", "x86_64").orThrow().out())
                .contains("macos_x86_64");
        assertThat(Dvalin.run("dump", universal).err())
                .contains("a universal binary with 2 slices; select one with --arch");
    }

    @ParameterizedTest
    @EnumSource
    void rewrittenImageHasUniqueSymbolsAndPassesVerify(Architecture architecture) {
        Path output = Dvalin.rewrite(IMAGE.linkElf(architecture));

        assertThat(Tool.of("llvm-nm-19", "-nC", output).runForOutput())
                .containsSubsequence(
                        "401000 T shop.Main::main(...)",
                        "401020 T shop.Cart::total(...)\n",
                        "401050 T shop.Cart::total(...) (.1)");
        assertThat(Tool.of("llvm-dwarfdump-19", "--verify", output).runForOutput())
                .contains("No errors");
        assertThat(Dvalin.run("verify", output).orThrow().out()).contains("4 functions");
        assertThat(Dvalin.run("stats", output).orThrow().out()).contains(".debug_line", ".gdb_index", ".eh_frame");
        assertThat(Dvalin.rewrite(output)).hasSameBinaryContentAs(output);
    }

    @Test
    void aarch64RulesHoldAfterStackPointerIsLowered() {
        Path output = Dvalin.rewrite(IMAGE.linkElf(Architecture.AARCH64));

        assertThat(Tool.of("llvm-dwarfdump-19", "--eh-frame", output).runForOutput())
                .containsPattern("0x401004: CFA=WSP\\+32: (?!.*W30)")
                .containsPattern("0x401008: CFA=WSP\\+32: .*W29=\\[CFA-16], W30=\\[CFA-8]");
    }

    static Stream<Arguments> listDebuggers() {
        return Gdb.listInstalled().stream()
                .flatMap(gdb -> Stream.of(Arguments.of(gdb, false), Arguments.of(gdb, true)));
    }

    @ParameterizedTest
    @MethodSource("listDebuggers")
    void gdbShowsInlinedFramesStringsAndNoNeighboringLine(Gdb gdb, boolean isCompressed) {
        Path output = Dvalin.rewrite(
                new TinyNativeImage(TinyNativeImage.Version.V25_3, isCompressed, false).linkElf(Architecture.X86_64));
        String print = "print ('java.lang.Object' *) $rdi";

        Transcript session = gdb.run(
                List.of("-iex", "set auto-load safe-path /", output),
                "break *0x401050",
                "run",
                "bt 5",
                print,
                "info line *0x40102d",
                "info line *0x401030");

        assertThat(session.getOutput("bt 5").lines().limit(5))
                .satisfiesExactly(
                        frame -> assertThat(frame).contains("shop.Cart::total").doesNotContain(" at "),
                        frame -> assertThat(frame).contains("shop.計算::加算").endsWith(".java:31"),
                        frame -> assertThat(frame)
                                .contains("shop.Cart$$Lambda/0x1::apply")
                                .doesNotContain(" at "),
                        frame -> assertThat(frame).contains("shop.Cart::total").endsWith("shop/Cart.java:20"),
                        frame -> assertThat(frame).contains("shop.Main::main").endsWith("shop/Main.java:7"));
        assertThat(session.getOutput(print)).isEqualTo("$1 = \"計算\"");
        assertThat(session.getOutput("info line *0x40102d")).startsWith("No line number information");
        assertThat(session.getOutput("info line *0x401030")).startsWith("Line 21 of");
    }

    @Test
    void stacksNamesFramesOfMinidumpWithoutRewrite() throws IOException {
        Path dump = Seeds.writeMinidump(IMAGE.linkPe());

        assertThat(Dvalin.run("stacks", dump).orThrow().out())
                .contains("shop.Main::main", "shop.Cart::total", "shop.Cart::Cart");
    }
}
