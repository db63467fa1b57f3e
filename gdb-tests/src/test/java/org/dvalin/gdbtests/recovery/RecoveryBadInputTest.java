package org.dvalin.gdbtests.recovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.dvalin.fuzz.Seeds;
import org.dvalin.model.Architecture;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.recovery.TinyNativeImage;
import org.junit.jupiter.api.Test;

/** Each input that cannot be recovered has its own error, and leaves no output. */
class RecoveryBadInputTest {
    private static final TinyNativeImage IMAGE = TinyNativeImage.of(TinyNativeImage.Version.V24_1);
    private static final String DAMAGED = "the runtime metadata is damaged or has an unknown version";

    private static void assertRejected(Path input, String... messages) {
        Path output = TempFiles.createPath("out");
        CommandResult result = Dvalin.run("rewrite", input, "-o", output);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains(input + ": ").contains(messages).hasLineCount(1);
        assertThat(output).doesNotExist();
    }

    /** Replaces the first occurrence of a sequence of bytes, given as Latin-1 text. */
    private static Path patch(Path image, String original, String replacement) throws IOException {
        String content = Files.readString(image, ISO_8859_1);
        assertThat(content.contains(original))
                .as("the image contains the bytes to replace")
                .isTrue();
        return Files.writeString(image, content.replaceFirst(Pattern.quote(original), replacement), ISO_8859_1);
    }

    @Test
    void binaryWithoutImageHeapIsNoNativeImage() {
        assertRejected(Seeds.buildCProgram("gcc"), "is not a GraalVM native image");
    }

    @Test
    void upxSignatureIsRecognized() throws IOException {
        Path image = Seeds.buildCProgram("gcc");
        byte[] bytes = Files.readAllBytes(image);
        System.arraycopy("UPX!".getBytes(US_ASCII), 0, bytes, 0x400, 4);

        assertRejected(Files.write(image, bytes), "packed by UPX; unpack it with upx -d");
    }

    @Test
    void unknownEntryMarkerIsUnknownVersion() throws IOException {
        Path image = TinyNativeImage.of(TinyNativeImage.Version.V25_3).linkElf(Architecture.X86_64);

        assertRejected(patch(image, "\57\14\1\41", "\137\14\1\41"), DAMAGED);
    }

    @Test
    void unreadableLayerIsReportedAsLayer() throws IOException {
        Path image = IMAGE.linkElf(Architecture.X86_64, ".section .svm_layer,\"aw\"", ".quad 0");

        assertRejected(patch(image, "java.lang.Class\0", "\0".repeat(16)), "a layer of a layered image");
    }

    @Test
    void damagedNameFailsItsChecksum() throws IOException {
        Path image = patch(IMAGE.linkElf(Architecture.X86_64), "total", "totem");

        assertRejected(image, DAMAGED, "invalid name at index 2");
        CommandResult symbolized = Dvalin.run("symbolize", image, TinyNativeImage.ELF_CODE + 0x20);
        assertThat(symbolized.out()).startsWith("??");
        assertThat(symbolized.err()).contains(DAMAGED);
    }

    @Test
    void tablesOfOtherMachineCodeAreRejected() throws IOException {
        Path image = patch(IMAGE.linkElf(Architecture.X86_64), "\u000f\u001f\0\u00e8", "\u000f\u001f\0\u00b8");

        assertRejected(image, "do not match the machine code: 2 of 3");
    }

    @Test
    void summaryNamesMissingDebugFileAndOutputDropsLink() throws IOException {
        Path image = IMAGE.linkElf(Architecture.X86_64);
        Path debugFile = Files.writeString(image.resolveSibling("app.debug"), "content");
        Tool.of("objcopy", "--add-gnu-debuglink=" + debugFile, image).runForOutput();
        Files.delete(debugFile);
        Path output = TempFiles.createPath("out");

        CommandResult result = Dvalin.run("rewrite", image, "-o", output).orThrow();

        assertThat(result.out() + result.err())
                .contains("recovered from the runtime metadata, since the debug file app.debug is missing");
        assertThat(Tool.of("readelf", "-SW", output).runForOutput())
                .contains(".debug_info")
                .doesNotContain(".gnu_debuglink");
    }
}
