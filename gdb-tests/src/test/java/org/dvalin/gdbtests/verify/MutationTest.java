package org.dvalin.gdbtests.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.inspect.verify.Check.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.inspect.verify.Check;
import org.dvalin.inspect.verify.Finding;
import org.dvalin.inspect.verify.Verifier;
import org.dvalin.model.work.Workers;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Mutates the model or the bytes of a small binary, and expects {@code verify} to detect what changes gdb's output. */
class MutationTest {
    private static final int MUTATIONS_PER_SECTION = Integer.getInteger("dvalin.mutations", 20);
    private static final String[] GDB_COMMANDS = {
        "set width 0",
        "break 'demo.Answer::main'",
        "break 'demo.Answer::twice'",
        "break Answer.java:5",
        "break Answer.java:6",
        "ptype/o 'demo.Answer'",
        "run",
        "backtrace",
        "print 'demo.Answer'::counter",
        "continue",
        "backtrace",
        "continue",
        "continue",
        "info locals",
        "info frame"
    };

    private static final Path BARE = TempFiles.createPath("bare");
    private static String model;
    private static Path original;
    private static String originalTranscript;

    @BeforeAll
    static void linkOriginal() throws IOException {
        Tool.of("gcc", Project.resolveResource("verify/answer.s"), "-o", BARE).runForOutput();
        model = Files.readString(Project.resolveResource("verify/answer.jsonl"));
        original = attach(model);
        originalTranscript = runGdbAtFixedPath(original);
        assertThat(originalTranscript).contains("(half=21)", "result = 42", "= 287454020", "word32 word");
        assertThat(findChecks(original, original)).isEmpty();
    }

    private static Path attach(String modelText) {
        Path output = TempFiles.createPath("app");
        Dvalin.run("emit", TempFiles.write("model.jsonl", modelText), "--attach", BARE, "-o", output)
                .orThrow();
        return output;
    }

    private static List<Check> findChecks(Path file, Path against) throws IOException {
        return new Verifier(Workers.onAllCores())
                .verify(file, against).findings().stream().map(Finding::check).toList();
    }

    /** Returns gdb's output, without stack addresses, the path, and the language that gdb infers from the unit name. */
    private static String runGdb(Path file) {
        return Gdb.SYSTEM
                .createCommand(List.of("-iex", "set auto-load off", file), GDB_COMMANDS)
                .run()
                .out()
                .replaceAll("0x7f\\p{XDigit}{7}", "STACK")
                .replaceAll(" source language \\S+", "")
                .replace(file.toString(), "app");
    }

    /** The length of the path shifts the stack, so transcripts are comparable only for the same path. */
    private static String runGdbAtFixedPath(Path binary) throws IOException {
        return runGdb(Files.copy(binary, BARE.resolveSibling("app"), StandardCopyOption.REPLACE_EXISTING));
    }

    private static Path mutateSection(String name, Consumer<ByteBuffer> mutation) throws IOException {
        byte[] bytes = Files.readAllBytes(original);
        try (ElfFile elf = ElfFile.open(original)) {
            SectionHeader section = elf.findSection(name);
            mutation.accept(ByteBuffer.wrap(bytes)
                    .slice((int) section.offset(), (int) section.size())
                    .order(ByteOrder.LITTLE_ENDIAN));
        }
        return Files.write(Files.copy(original, TempFiles.createPath("app")), bytes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".debug_info",
                ".debug_abbrev",
                ".debug_line",
                ".debug_str",
                ".debug_loclists",
                ".debug_frame",
                ".gdb_index"
            })
    void detectsEachBitFlipThatChangesGdbOutput(String section) throws IOException {
        Random random = new Random(section.hashCode());
        List<String> missed = new ArrayList<>();
        int detectedCount = 0;
        for (int i = 0; i < MUTATIONS_PER_SECTION; i++) {
            int position = random.nextInt(Integer.MAX_VALUE);
            int mask = 1 << random.nextInt(Byte.SIZE);
            StringBuilder description = new StringBuilder();
            Path mutant = mutateSection(section, bytes -> {
                int offset = position % bytes.capacity();
                bytes.put(offset, (byte) (bytes.get(offset) ^ mask));
                description.append("offset 0x%x, mask 0x%x".formatted(offset, mask));
            });
            if (isDetected(mutant)) {
                detectedCount++;
                continue;
            }
            String transcript = runGdbAtFixedPath(mutant);
            if (!transcript.equals(originalTranscript)) {
                List<String> newLines = new ArrayList<>(transcript.lines().toList());
                newLines.removeAll(originalTranscript.lines().toList());
                missed.add(description + ": " + newLines.stream().limit(2).toList() + "\n");
            }
        }
        assertThat(missed).isEmpty();
        assertThat(detectedCount).isPositive();
    }

    private static boolean isDetected(Path mutant) throws IOException {
        try {
            return !findChecks(mutant, original).isEmpty();
        } catch (BadInputException e) {
            return true;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    "rbx"               | "rbp"                                       | FRAME_RULE
                    "allocate":16}      | "allocate":16},{"offset":5,"clobber":["rip"]} | FRAME_RULE
                    "allocate":16}      | "allocate":16},{"offset":5,"clobber":["r12"]} | CHANGED_FRAME
                    "allocate":16}      | "allocate":16},{"offset":5,"clobber":["xmm1"]} | CHANGED_FRAME
                    "line":5}           | "line":5,"statement":false}                 | CHANGED_STATEMENT
                    "prologueEnd":5     | "prologueEnd":17                            | CHANGED_PROLOGUE_END
                    "kind":"signed"     | "kind":"float"                              | CHANGED_TYPE
                    "half"              | "third"                                     | CHANGED_VARIABLE
                    """)
    void detectsAChangedModel(String text, String replacement, Check expected) throws IOException {
        assertThat(model).contains(text);
        assertThat(findChecks(attach(model.replace(text, replacement)), original))
                .contains(expected);
    }

    @Test
    void namingAPlaceholderParameterIsNoChange() throws IOException {
        Path unnamed = attach(model.replace("\"half\"", "\"__0\""));
        assertThat(findChecks(original, unnamed)).isEmpty();
        assertThat(findChecks(unnamed, original)).containsExactly(CHANGED_VARIABLE, CHANGED_TYPE);
        assertThat(findChecks(attach(model.replace("rcx", "rdx")), unnamed)).containsExactly(CHANGED_VARIABLE);
    }

    /** Each parameter is the header offset of a table's start, which is followed by that of its end. */
    @ParameterizedTest
    @ValueSource(ints = {12, 16})
    void detectsAZeroedIndexTableWithoutAnOriginal(int headerOffset) throws IOException {
        Path mutant = mutateSection(".gdb_index", bytes -> {
            int start = bytes.getInt(headerOffset);
            bytes.put(start, new byte[bytes.getInt(headerOffset + Integer.BYTES) - start]);
        });
        assertThat(findChecks(mutant, null)).containsExactly(GDB_INDEX);
    }

    @Test
    void acceptsAnIndexThatGdbWrote() throws IOException {
        Path file = TempFiles.createPath("app");
        Path source = TempFiles.write("main.c", "static int one(void) { return 1; } int main(void) { return one(); }");
        Tool.of("gcc", "-g", source, "-o", file).runForOutput();
        Tool.of("gdb-add-index", file).runForOutput();
        assertThat(Tool.of("readelf", "-SW", file).runForOutput()).contains(".gdb_index");
        assertThat(findChecks(file, null)).isEmpty();
    }

    @Test
    void detectsARenamedOrModifiedDebugFile() throws IOException {
        Path binary = TempFiles.createPath("app");
        Path debugFile = binary.resolveSibling("app.debug");
        Tool.of("objcopy", "--only-keep-debug", original, debugFile).runForOutput();
        Tool.of("objcopy", "--strip-debug", "--add-gnu-debuglink=" + debugFile, original, binary)
                .runForOutput();
        assertThat(findChecks(binary, original)).isEmpty();
        Path renamed = Files.copy(binary, TempFiles.createPath("renamed"));
        Files.copy(debugFile, renamed.resolveSibling("renamed.debug"));
        assertThat(findChecks(renamed, null)).containsExactly(DEBUG_LINK);
        Tool.of("objcopy", "--compress-debug-sections", debugFile).runForOutput();
        assertThat(runGdb(binary)).contains("CRC mismatch");
        assertThat(findChecks(binary, null)).containsExactly(DEBUG_LINK);
    }
}
