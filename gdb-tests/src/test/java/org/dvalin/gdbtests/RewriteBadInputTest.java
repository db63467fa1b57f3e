package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each bad input yields a one-line error with the cause, exit status 1, no output and an unmodified input. */
class RewriteBadInputTest {
    @TempDir
    Path directory;

    @Test
    void rejectsNonElfFile() throws IOException {
        assertRejected(
                Files.writeString(directory.resolve("notes.txt"), "not a program"), "notes.txt: not an ELF file");
    }

    @Test
    void rejectsBinaryWithoutDebugInfoOrImageHeap() throws IOException {
        Tool.of("objcopy", "-S", "--rename-section", ".svm_heap=.other", HELLO.getImage(), directory.resolve("bare"))
                .runForOutput();
        assertRejected(directory.resolve("bare"), "no debug info");
    }

    @Test
    void rejectsTruncatedImage() throws IOException {
        byte[] half = Arrays.copyOf(Files.readAllBytes(HELLO.getImage()), (int) Files.size(HELLO.getImage()) / 2);
        assertRejected(Files.write(directory.resolve("half"), half), "half: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {".debug_info", ".debug_abbrev", ".debug_line", ".debug_loclists"})
    void rejectsCorruptDwarf(String name) throws IOException {
        byte[] bytes = Files.readAllBytes(HELLO.getImage());
        try (ElfFile elf = ElfFile.open(HELLO.getImage())) {
            SectionHeader section = Objects.requireNonNull(elf.findSection(name));
            int middle = (int) (section.offset() + section.size() / 2);
            Arrays.fill(bytes, middle, middle + (int) section.size() / 4, (byte) 0xee);
        }
        assertRejected(Files.write(directory.resolve("corrupt"), bytes), ".debug_");
    }

    @Test
    void rejectsOtherBinaryWithMissingDebugFile() throws IOException {
        Path app = HELLO.splitInto(directory);
        Tool.of("objcopy", "--rename-section", ".svm_heap=.other", app).runForOutput();
        Files.delete(directory.resolve("app.debug"));
        assertRejected(app, "app.debug");
    }

    @Test
    void rejectsUnwritableOutput() throws IOException {
        Path input = Files.copy(HELLO.getImage(), directory.resolve("app"));
        assertRejected(input, directory.resolve("absent/out"), "absent");
    }

    @Test
    void preservesInputWhenOutputIsSymlinkToIt() throws IOException {
        Path input = Files.copy(HELLO.getImage(), directory.resolve("app"));
        CommandResult result =
                Dvalin.run("rewrite", input, "-o", Files.createSymbolicLink(directory.resolve("link"), input));
        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains("--in-place");
        assertThat(Files.mismatch(input, HELLO.getImage())).isEqualTo(-1);
    }

    private void assertRejected(Path input, String cause) throws IOException {
        assertRejected(input, directory.resolve("out"), cause);
    }

    private void assertRejected(Path input, Path output, String cause) throws IOException {
        byte[] before = Files.readAllBytes(input);
        List<Path> files = listFiles();

        CommandResult result = Dvalin.run("rewrite", input, "-o", output);

        assertThat(result.status()).as("%s", result).isEqualTo(1);
        assertThat(result.err())
                .startsWith("dvalin: ")
                .contains(cause)
                .hasLineCount(1)
                .doesNotContain("internal error");
        assertThat(result.out()).isEmpty();
        assertThat(listFiles()).isEqualTo(files);
        assertThat(Arrays.mismatch(Files.readAllBytes(input), before)).isEqualTo(-1);
    }

    private List<Path> listFiles() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }
}
