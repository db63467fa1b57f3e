package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.TempFiles;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Stack;
import org.junit.jupiter.api.Test;

class CorruptCaptureTest {
    private static final int ROUNDS = Integer.getInteger("dvalin.rounds", 20);
    private static final long[] BOUNDARY_VALUES = {
        0, 1, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
    };

    private static final class SharedRecording {
        static final Path FILE = RecordedProfile.of(
                        5000, "--call-graph", "dwarf,2048", RecordedProfile.createLoopCommand(10, Path.of("/bin/true")))
                .file();
    }

    private final Path corruptFile = TempFiles.createPath("corrupt");

    private CaptureContents readTruncated(Path file, long size) throws IOException {
        return CaptureContents.readCapture(
                Files.write(corruptFile, Arrays.copyOf(Files.readAllBytes(file), (int) size)), file.getParent());
    }

    private static ProgramHeader findNoteSegment(Path core) throws IOException {
        try (ElfFile elf = ElfFile.open(core)) {
            return elf.segments().stream()
                    .filter(segment -> segment.type() == Elf.PT_NOTE)
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void coreTruncatedInNotesYieldsPrecedingThreads() throws IOException {
        ProgramHeader notes = findNoteSegment(CoreFixtures.ThreadsCore.CORE);
        CaptureContents contents = readTruncated(CoreFixtures.ThreadsCore.CORE, notes.offset() + notes.fileSize() / 2);
        assertThat(contents.stacks()).hasSizeBetween(1, 4);
        assertThat(contents.warnings()).anyMatch(line -> line.endsWith("threads may be missing"));
    }

    @Test
    void coreWithMissingStackYieldsOtherThreads() throws IOException {
        // In a kernel-written core, truncation removes the highest addresses, which include the main thread's stack.
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(CoreFixtures.ThreadsCore.CORE))
                .order(ByteOrder.LITTLE_ENDIAN);
        try (ElfFile elf = ElfFile.open(CoreFixtures.ThreadsCore.CORE)) {
            int last = 0;
            for (int i = 0; i < elf.segments().size(); i++) {
                last = elf.segments().get(i).address()
                                > elf.segments().get(last).address()
                        ? i
                        : last;
            }
            bytes.putLong((int) elf.programHeaderOffset() + last * ProgramHeader.SIZE + 8, bytes.capacity());
        }
        CaptureContents contents = CaptureContents.readCapture(Files.write(corruptFile, bytes.array()));
        assertThat(contents.warnings()).anyMatch(line -> line.endsWith("the memory after that is missing"));
        assertThat(CaptureContents.getFrameNames(contents.stacks().get(0))).containsExactly("all_parked");
        assertThat(contents.stacks().get(0).end()).isEqualTo(WalkEnd.UNREADABLE_MEMORY);
        assertThat(contents.stacks().get(1))
                .isEqualTo(CaptureContents.readCapture(CoreFixtures.ThreadsCore.CORE)
                        .stacks()
                        .get(1));
    }

    @Test
    void truncatedRecordingYieldsPrecedingSamples() throws IOException {
        List<Stack> allStacks =
                CaptureContents.readCapture(SharedRecording.FILE).stacks();
        CaptureContents contents = readTruncated(SharedRecording.FILE, Files.size(SharedRecording.FILE) * 2 / 3);
        assertThat(contents.warnings()).anyMatch(line -> line.contains("later samples and build ids are missing"));
        assertThat(contents.stacks())
                .hasSizeBetween(1, allStacks.size() - 1)
                .anyMatch(stack -> stack.end() == WalkEnd.ROOT_REACHED);
        assertThat(allStacks.stream().map(Stack::time))
                .containsAll(contents.stacks().stream().map(Stack::time).toList());
    }

    @Test
    void truncatedMinidumpReportsWarning() throws IOException {
        CaptureContents contents = readTruncated(WindowsThreads.DUMP, Files.size(WindowsThreads.DUMP) / 2);
        assertThat(contents.stacks()).isNotEmpty();
        assertThat(contents.warnings()).anyMatch(line -> line.contains("truncated"));
    }

    @Test
    void rejectsFileWithoutStacksAndWritesNoOutput() throws IOException {
        Files.write(corruptFile, Arrays.copyOf(Files.readAllBytes(CoreFixtures.ThreadsCore.CORE), 5000));
        for (Path file : List.of(
                corruptFile,
                CoreFixtures.ThreadsCore.PROGRAM,
                TempFiles.write("empty", ""),
                TempFiles.createDirectory())) {
            Path output = TempFiles.createPath("out.html");
            CommandResult result = Dvalin.run("stacks", file, "--format", "html", "-o", output);
            assertThat(result.status()).isOne();
            assertThat(result.err()).startsWith("dvalin: " + file + ": ").hasLineCount(1);
            assertThat(output.getParent()).isEmptyDirectory();
        }
    }

    @Test
    void corruptFieldsYieldStacksOrErrorNamingFile() throws IOException {
        ProgramHeader notes = findNoteSegment(CoreFixtures.ThreadsCore.CORE);
        Path directory = WindowsThreads.PROGRAM.getParent();
        assertThat(readCorruptCopies(CoreFixtures.ThreadsCore.CORE, 0, 1200, corruptFile, corruptFile))
                .contains(true);
        assertThat(readCorruptCopies(
                        CoreFixtures.ThreadsCore.CORE, (int) notes.offset(), 800, corruptFile, corruptFile))
                .contains(true);
        assertThat(readCorruptCopies(SharedRecording.FILE, 0, 6000, corruptFile, corruptFile))
                .contains(true);
        assertThat(readCorruptCopies(WindowsThreads.DUMP, 0, 4000, corruptFile, corruptFile, directory))
                .contains(true);
        Path copies = TempFiles.createDirectory();
        Files.copy(WindowsThreads.PROGRAM, copies.resolve("threads.exe"));
        for (String name : List.of("threads.pdb", "threads.exe")) {
            Path file = directory.resolve(name);
            assertThat(readCorruptCopies(
                            file, 0, (int) Files.size(file), copies.resolve(name), WindowsThreads.DUMP, copies))
                    .containsOnly(true);
        }
    }

    /**
     * Writes copies of {@code file} with a few words in the range mutated. Returns for each whether stacks were found.
     */
    private static List<Boolean> readCorruptCopies(
            Path file, int start, int length, Path copy, Path capture, Path... binaries) throws IOException {
        byte[] original = Files.readAllBytes(file);
        Random random = new Random(1);
        List<Boolean> outcomes = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            ByteBuffer bytes = ByteBuffer.wrap(original.clone()).order(ByteOrder.LITTLE_ENDIAN);
            for (int remaining = 1 + random.nextInt(4 + length / 500); remaining > 0; remaining--) {
                int offset = start + random.nextInt(length - 8) & ~3;
                switch (random.nextInt(3)) {
                    case 0 -> bytes.putLong(offset, BOUNDARY_VALUES[random.nextInt(BOUNDARY_VALUES.length)]);
                    case 1 -> bytes.putInt(offset, random.nextInt());
                    default -> bytes.putInt(offset, bytes.getInt(offset) + random.nextInt(17) - 8);
                }
            }
            Files.write(copy, bytes.array());
            try {
                outcomes.add(
                        !CaptureContents.readCapture(capture, binaries).stacks().isEmpty());
            } catch (BadInputException e) {
                assertThat(e).hasMessageStartingWith(capture.toString());
                outcomes.add(false);
            }
        }
        return outcomes;
    }
}
