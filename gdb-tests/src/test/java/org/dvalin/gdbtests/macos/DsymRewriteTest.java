package org.dvalin.gdbtests.macos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dvalin.formats.macho.DsymPaths;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.Architecture;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.testing.recovery.TinyNativeImage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code rewrite} of a Mach-O image, and the commands that read its dSYM, on {@link TinyNativeImage}. */
class DsymRewriteTest {
    private static final TinyNativeImage IMAGE = TinyNativeImage.of(TinyNativeImage.Version.V24_1);
    private static final Path X86_64 = IMAGE.linkMachO(Architecture.X86_64);
    private static final Path AARCH64 = IMAGE.linkMachO(Architecture.AARCH64);
    private static final String[] INLINE_STACK = {
        "shop.計算::加算(...) at shop/計算.java:31",
        "shop.Cart$$Lambda/0x1::apply(...) at ",
        "shop.Cart::total(...) at shop/Cart.java:20"
    };

    private static Path getBinary(Architecture architecture) {
        return architecture == Architecture.X86_64 ? X86_64 : AARCH64;
    }

    private static Path copyBinary(Path binary) throws IOException {
        return Files.copy(binary, TempFiles.createPath("app"));
    }

    private static String getCodeAddress(Path binary, int offset) throws IOException {
        try (MachOFile file = MachOFile.open(binary, null)) {
            return "0x" + Long.toHexString(file.sections().get(0).address() + offset);
        }
    }

    private static List<String> listFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.skip(1)
                    .map(file -> directory.relativize(file).toString())
                    .toList();
        }
    }

    @ParameterizedTest
    @EnumSource
    void llvmFindsAndVerifiesDsymOfUnchangedBinary(Architecture architecture) throws IOException {
        Path output = Dvalin.rewrite(getBinary(architecture));
        DsymPaths dsym = DsymPaths.ofBinary(output);
        String address = getCodeAddress(output, 0x2b);

        assertThat(output).hasSameBinaryContentAs(getBinary(architecture)).isExecutable();
        assertThat(Tool.of("llvm-symbolizer-19", "-p", "--functions=short", "--obj", output, address)
                        .runForOutput())
                .containsSubsequence("加算 at shop/計算.java:31", "apply at ", "total at shop/Cart.java:20");
        assertThat(Tool.of("llvm-symbolizer-19", "-p", "--obj", dsym.getDwarfFile(), address)
                        .runForOutput())
                .containsSubsequence(INLINE_STACK);
        assertThat(Tool.of("llvm-dwarfdump-19", "--verify", dsym.bundle()).runForOutput())
                .contains("No errors");
        assertThat(Tool.of("llvm-nm-19", "-n", dsym.getDwarfFile()).runForOutput())
                .containsSubsequence("t __ZN9shop.Main4main", "t __ZN9shop.Cart5total", "T start");
        assertThat(Tool.of("llvm-dwarfdump-19", "--debug-frame", dsym.bundle()).runForOutput())
                .contains(getCodeAddress(output, 4)
                        + (architecture == Architecture.X86_64 ? ": CFA=RSP+32" : ": CFA=WSP+32"));
    }

    @ParameterizedTest
    @EnumSource
    void lldbResolvesBreakpointsAndImportsPrinters(Architecture architecture) throws IOException {
        Path output = TempFiles.createPath("my-app.bin");
        Dvalin.run("rewrite", getBinary(architecture), "-o", output).orThrow();

        Transcript session = Lldb.run(
                List.of("-O", "platform select remote-macosx", output),
                "settings set target.load-script-from-symbol-file true",
                "target symbols add " + DsymPaths.ofBinary(output).getDwarfFile(),
                "breakpoint set -n main",
                "breakpoint set -f Cart.java -l 21",
                "type summary list -w dvalin");

        assertThat(session.getOutput("breakpoint set -n main")).contains("shop.Main::main");
        assertThat(session.getOutput("breakpoint set -f Cart.java -l 21")).contains("shop.Cart::total", "Cart.java:21");
        assertThat(session.getOutput("type summary list -w dvalin")).contains("my_app_bin.summary");
    }

    @Test
    void commandsReadBinaryBundleAndDwarfFile() throws IOException {
        Path output = Dvalin.rewrite(AARCH64);
        DsymPaths dsym = DsymPaths.ofBinary(output);
        String model = Dvalin.run("dump", AARCH64).orThrow().out();

        for (Path path : List.of(output, dsym.bundle(), dsym.getDwarfFile())) {
            assertThat(Dvalin.run("symbolize", "-p", path, getCodeAddress(output, 0x2b))
                            .orThrow()
                            .out())
                    .containsSubsequence(INLINE_STACK);
            assertThat(Dvalin.run("symbolize", "-p", path, getCodeAddress(output, 0x21), getCodeAddress(output, 0x120))
                            .orThrow()
                            .out())
                    .containsSubsequence("shop.Cart::total(...) at ", "\n?? at ??:0");
            assertThat(Dvalin.run("verify", path).orThrow().out()).contains("4 functions");
            assertThat(Dvalin.run("stats", path).orThrow().out()).contains(".debug_line", ".debug_frame", "shop.Cart");
            assertThat(Dvalin.run("dump", path).orThrow().out()).isEqualTo(model);
            assertThat(Dvalin.run("printers", path).orThrow().out()).isEqualTo(Files.readString(dsym.getScript()));
        }
    }

    @Test
    void secondRewriteIsIdentical() throws IOException {
        Path first = Dvalin.rewrite(X86_64);

        assertThat(DsymPaths.ofBinary(Dvalin.rewrite(first)).getDwarfFile())
                .hasSameBinaryContentAs(DsymPaths.ofBinary(first).getDwarfFile());
    }

    @Test
    void inPlaceWritesOnlyDsymAndLinesOnlyRemovesPrinters() throws IOException {
        Path binary = copyBinary(AARCH64);
        Object inode = Files.getAttribute(binary, "unix:ino");

        Dvalin.run("rewrite", binary, "--in-place").orThrow();
        assertThat(DsymPaths.ofBinary(binary).getScript()).exists();
        Dvalin.run("rewrite", binary, "--in-place", "--lines-only").orThrow();

        assertThat(Files.getAttribute(binary, "unix:ino")).isEqualTo(inode);
        assertThat(DsymPaths.ofBinary(binary).getScript()).doesNotExist();
        assertThat(binary.getParent().toFile().list()).containsExactlyInAnyOrder("app", "app.dSYM");
    }

    @Test
    void universalBinaryGetsUniversalDsym() throws IOException {
        Path universal = TempFiles.createPath("app");
        Tool.of("llvm-lipo-19", "-create", X86_64, AARCH64, "-output", universal)
                .runForOutput();

        Path output = Dvalin.rewrite(universal);

        Path bundle = DsymPaths.ofBinary(output).bundle();
        assertThat(output).hasSameBinaryContentAs(universal);
        for (Path slice : List.of(X86_64, AARCH64)) {
            String architecture = slice.equals(X86_64) ? "x86_64" : "arm64";
            assertThat(Tool.of(
                                    "llvm-symbolizer-19",
                                    "--default-arch",
                                    architecture,
                                    "--obj",
                                    output,
                                    getCodeAddress(slice, 0x2b))
                            .runForOutput())
                    .contains("shop/計算.java:31");
        }
        assertThat(Dvalin.run("verify", bundle).orThrow().out()).contains("8 functions");
        assertThat(Dvalin.run("stats", bundle, "--arch", "x86_64").orThrow().out())
                .contains("shop.Cart");
    }

    @Test
    void dsymOfAnotherBuildIsNotUsed() throws IOException {
        Path output = Dvalin.rewrite(AARCH64);
        Path otherBuild = TinyNativeImage.of(TinyNativeImage.Version.V25_3).linkMachO(Architecture.AARCH64);
        Files.write(output, Files.readAllBytes(otherBuild));

        assertThat(Dvalin.run("symbolize", output, getCodeAddress(output, 0x2b))
                        .orThrow()
                        .err())
                .contains("is from another build");
        assertThat(Dvalin.run("verify", output).err()).contains("is from another build");
        Dvalin.run("rewrite", output, "--in-place").orThrow();
        Dvalin.run("verify", output).orThrow();
    }

    @Test
    void failureLeavesNoOutput() throws IOException {
        Path output = TempFiles.createPath("app");
        Path contents = Files.createDirectories(output.resolveSibling("app.dSYM/Contents/Info.plist"));

        CommandResult result = Dvalin.run("rewrite", AARCH64, "-o", output);

        assertThat(result.err()).contains(contents + ": cannot write: not a regular file");
        assertThat(listFiles(output.getParent()))
                .containsExactly("app.dSYM", "app.dSYM/Contents", "app.dSYM/Contents/Info.plist");
    }

    @Test
    void invalidRequestsAreRejected() throws IOException {
        Path binary = Dvalin.rewrite(AARCH64);
        Path bundle = DsymPaths.ofBinary(binary).bundle();
        Path output = TempFiles.createPath("app");

        assertThat(Dvalin.run("rewrite", binary, "-o", binary).err()).contains("is the input");
        assertThat(Dvalin.run("rewrite", bundle, "-o", output).err()).contains("is a dSYM; name its binary");
        assertThat(Dvalin.run("rewrite", binary, "-o", output, "--join-debug").err())
                .contains("never modified");
        assertThat(Dvalin.run("rewrite", binary, "-o", output, "--compress", "zstd")
                        .err())
                .contains("cannot be compressed");
        assertThat(Dvalin.run("verify", bundle, "--against", AARCH64).err()).contains("compares only ELF files");
        assertThat(Dvalin.run("stats", AARCH64).err()).contains("has no dSYM");
        assertThat(output.getParent()).isEmptyDirectory();
    }
}
