package org.dvalin.gdbtests.windows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.windows.WindowsToolchain.TEXT;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.dvalin.formats.pe.Pe;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.recovery.TinyNativeImage;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.InlineSites;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code rewrite} on a Windows {@link TinyNativeImage}, and the commands that read the result. */
class PeRewriteTest {
    private static final TinyNativeImage IMAGE = TinyNativeImage.of(TinyNativeImage.Version.V24_1);
    private static final Path UNSIGNED = IMAGE.linkPe();
    private static final List<ReportedFrame> INLINED_STACK = List.of(
            new ReportedFrame("shop.計算::加算", "shop/計算.java", 31),
            new ReportedFrame("shop.Cart$$Lambda/0x1::apply", "", 0),
            new ReportedFrame("shop.Cart::total", "shop/Cart.java", 20));

    private static Path rewrite(Path input, Object... options) {
        Path output = TempFiles.createPath("out.exe");
        Dvalin.run("rewrite", input, "-o", output, options).orThrow();
        return output;
    }

    /** Appends a {@code WIN_CERTIFICATE} header with no content. Only its presence matters to dvalin. */
    private static Path addCertificate(Path image) throws IOException {
        byte[] bytes = Files.readAllBytes(image);
        ByteBuffer signed =
                ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length + 8)).order(ByteOrder.LITTLE_ENDIAN);
        int directory = signed.getInt(0x3c) + PeFile.DATA_DIRECTORIES + 8 * Pe.IMAGE_DIRECTORY_ENTRY_SECURITY;
        signed.putInt(directory, bytes.length).putInt(directory + 4, 8).putLong(bytes.length, 0x0002_0200_0000_0008L);
        return Files.write(TempFiles.createPath("signed.exe"), signed.array());
    }

    private static void assertRejected(Path input, String message) {
        Path output = TempFiles.createPath("out.exe");
        CommandResult result = Dvalin.run("rewrite", input, "-o", output);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains(input.toString(), message);
        assertThat(output.getParent()).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource
    void llvmAndSymbolizeReadInlineStacks(InlineSites layout) throws IOException {
        Path output = layout == InlineSites.FLAT ? rewrite(UNSIGNED) : rewrite(UNSIGNED, "--inline-sites", "nested");

        new ExpectedStacks()
                .add(TEXT + 0x2b, INLINED_STACK)
                .add(TEXT + 0x33, new ReportedFrame("shop.Cart::total", "shop/Cart.java", 21))
                // The return address, which Windows debuggers look up.
                .add(TEXT + 0x2c, INLINED_STACK)
                .add(TEXT + 0x2d, new ReportedFrame("shop.Cart::total", "", 0))
                .assertReportedBy(ExternalPdbReader.LLVM_SYMBOLIZER, output, layout);
        assertThat(Dvalin.run("symbolize", "-p", output, TEXT + 0x2b)
                        .orThrow()
                        .out()
                        .strip()
                        .lines())
                .hasSize(layout == InlineSites.FLAT ? 2 : 3)
                .startsWith("shop.計算::加算 at shop/計算.java:31:0")
                .endsWith(" (inlined by) shop.Cart::total at shop/Cart.java:20:0");
        assertThat(Dvalin.run("verify", output).orThrow().out()).contains("no faults", "4 functions");
    }

    @Test
    void everyProcedureHasFrameRecord() {
        String symbols = Tool.of(
                        "llvm-pdbutil-19",
                        "dump",
                        "--symbols",
                        rewrite(UNSIGNED).resolveSibling("out.pdb"))
                .runForOutput();

        assertThat(symbols.split("S_FRAMEPROC \\[size = 32]\\s+size = 24,", -1)).hasSize(4 + 1);
    }

    @Test
    void statsAccountsForWholePdb() throws IOException {
        Path output = rewrite(UNSIGNED, "--inline-sites", "nested");

        assertThat(Dvalin.run("stats", "--json", output).orThrow().out().replaceAll("\\s", ""))
                .contains("\"totalBytes\":" + Files.size(output.resolveSibling("out.pdb")) + ",")
                .contains("\"depth\":0,\"scopes\":4,", "\"depth\":1,\"scopes\":1,", "\"depth\":2,\"scopes\":1,")
                .containsPattern("\"name\":\"shop.計算::加算\",\"calls\":1,\"debugBytes\":\\d+,\"codeBytes\":6}")
                .containsPattern("apply\",\"calls\":1,\"debugBytes\":\\d+,\"codeBytes\":0}");
    }

    @Test
    void rewritingInPlaceTwiceSucceeds() throws IOException {
        Path image = Files.copy(UNSIGNED, TempFiles.createPath("app.exe"));

        Dvalin.run("rewrite", "--in-place", image).orThrow();
        Dvalin.run("rewrite", "--in-place", image, "--inline-sites", "nested").orThrow();

        assertThat(ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(image, List.of(TEXT + 0x2b)))
                .containsExactly(INLINED_STACK);
    }

    @Test
    void signedImageIsUnchangedAndGetsThePdbThatItNames() throws IOException {
        Path signed = addCertificate(IMAGE.linkPe("/debug", "/pdbaltpath:shop.pdb"));
        byte[] original = Files.readAllBytes(signed);

        Path copy = rewrite(signed, "--inline-sites", "nested");
        Dvalin.run("rewrite", "--in-place", signed, "--inline-sites", "nested").orThrow();

        for (Path image : List.of(copy, signed)) {
            assertThat(image).hasBinaryContent(original);
            assertThat(image.resolveSibling("shop.pdb")).exists();
            // lldb checks the GUID and the age; llvm-symbolizer does not.
            assertThat(ExternalPdbReader.LLDB.readFrames(image, List.of(TEXT + 0x33)))
                    .containsExactly(List.of(new ReportedFrame("shop.Cart::total", "shop/Cart.java", 21)));
            Dvalin.run("verify", image).orThrow();
        }
    }

    @Test
    void signedImageNeedsValidPdbName() throws IOException {
        assertRejected(addCertificate(UNSIGNED), "is signed and names no PDB");
        assertRejected(
                addCertificate(IMAGE.linkPe("/debug", "/pdbaltpath:C:\\build\\.bashrc")),
                "'.bashrc', which is not a valid name");
    }

    @Test
    void pdbOfAnotherProducerIsNotReplaced() throws IOException {
        Path linked = IMAGE.linkPe("/debug");
        assertRejected(linked, "whose lines and types would be lost");

        Path signed = addCertificate(IMAGE.linkPe("/debug", "/pdbaltpath:app.pdb"));
        byte[] other =
                Files.readAllBytes(Files.copy(linked.resolveSibling("app.pdb"), signed.resolveSibling("app.pdb")));
        assertThat(Dvalin.run("rewrite", "--in-place", signed).err()).contains("is the PDB of another image");
        assertThat(signed.resolveSibling("app.pdb")).hasBinaryContent(other);
    }

    @Test
    void verifyAndStatsNeedMatchingPdb() throws IOException {
        Path flat = rewrite(UNSIGNED);
        Path nested = rewrite(UNSIGNED, "--inline-sites", "nested");
        Files.write(flat.resolveSibling("out.pdb"), Files.readAllBytes(nested.resolveSibling("out.pdb")));

        assertThat(Dvalin.run("verify", flat).err()).contains("GUID does not match");
        assertThat(Dvalin.run("stats", UNSIGNED).err()).contains("names no PDB");
        assertThat(Dvalin.run("verify", nested, "--against", flat).err()).contains("cannot be compared");
    }

    /** Overwrites the {@code PROCSYM32} field that is {@code distance} bytes before the first procedure name, and verifies. */
    private static String verifyWithField(String name, int distance, int value) throws IOException {
        Path image = rewrite(UNSIGNED);
        Path pdb = image.resolveSibling("out.pdb");
        byte[] bytes = Files.readAllBytes(pdb);
        String text = new String(bytes, ISO_8859_1);
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int offset = text.indexOf(name + "\0"); offset >= 0; offset = text.indexOf(name + "\0", offset + 1)) {
            if (buffer.getShort(offset - 37) == 0x1110) {
                buffer.putInt(offset - distance, value);
            }
        }
        Files.write(pdb, bytes);
        CommandResult result = Dvalin.run("verify", image);
        assertThat(result.status()).isEqualTo(1);
        return result.out().toLowerCase(Locale.ROOT);
    }

    @Test
    void verifyReportsDamagedProcedures() throws IOException {
        int endField = 31;
        int lengthField = 23;
        int offsetField = 7;

        assertThat(verifyWithField("shop.Cart::total", lengthField, 2)).contains("scope-outside-parent (1)");
        assertThat(verifyWithField("shop.Main::main", offsetField, 0x5000))
                .contains("address-index (1)", "line-coverage (1)", "outside the executable sections");
        assertThat(verifyWithField("shop.Main::main", endField, 0)).contains("unreadable (1)");
    }

    @Test
    void verifyAndStatsReadClangVariables() {
        Path object = TempFiles.createPath("add.obj");
        Path source = TempFiles.write("add.c", "int start(int first, int second) { return first + second; }");
        WindowsToolchain.createClangCommand("-g", "-gcodeview", "-c", source, "-o", object)
                .runForOutput();
        Path image = WindowsToolchain.link("/debug", object);

        assertThat(Dvalin.run("verify", image).orThrow().out()).contains("no faults");
        assertThat(Dvalin.run("stats", "--json", image).orThrow().out().replaceAll("\\s", ""))
                .contains("\"variablesOfFunctions\":{\"declared\":2,\"located\":2,");
    }
}
