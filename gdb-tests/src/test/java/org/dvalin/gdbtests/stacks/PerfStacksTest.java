package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Frame;
import org.dvalin.unwind.stacks.Stack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PerfStacksTest {
    private static final int FREQUENCY = 5000;
    /** The size of {@code _start}, the root of the main thread. */
    private static final int START_FUNCTION_SIZE = 0x30;

    private static RecordedProfile record(Path image, String... options) {
        return RecordedProfile.of(FREQUENCY, options, RecordedProfile.createLoopCommand(20, image));
    }

    /** Each sample's frames outside the kernel, as offsets in their files. */
    private static List<List<Long>> readPerfOffsets(RecordedProfile recording) {
        List<List<Long>> samples = new ArrayList<>();
        for (String line : recording
                .createScriptCommand("-F", "tid,ip", "--no-inline", "--max-stack", 1000)
                .runForOutput()
                .lines()
                .toList()) {
            if (line.startsWith("\t")) {
                long offset = Long.parseUnsignedLong(line.strip(), 16);
                if (offset >= 0) {
                    samples.get(samples.size() - 1).add(offset);
                }
            } else if (!line.isEmpty()) {
                samples.add(new ArrayList<>());
            }
        }
        return samples;
    }

    /** In these files an address is also the offset. */
    private static List<Long> getFrameOffsets(Stack stack, int returnAddressAdjustment) {
        List<Long> offsets = new ArrayList<>();
        for (Frame frame : stack.frames()) {
            if (!frame.isInlined() && !frame.binary().equals(Frame.KERNEL)) {
                offsets.add(frame.offset() - (offsets.isEmpty() ? 0 : returnAddressAdjustment));
            }
        }
        return offsets;
    }

    private static boolean isInImage(Stack stack) {
        return stack.frames().stream().anyMatch(frame -> frame.binary().startsWith("hello"));
    }

    private static void assertMostSamplesReachRoot(CaptureContents capture) {
        List<Stack> inImage =
                capture.stacks().stream().filter(PerfStacksTest::isInImage).toList();
        assertThat(inImage).hasSizeGreaterThan(40);
        assertThat(inImage.stream()
                        .filter(stack -> stack.end() == WalkEnd.ROOT_REACHED)
                        .count())
                .isGreaterThanOrEqualTo(inImage.size() * 97L / 100);
    }

    @Test
    void samplesOfRewrittenImageMatchPerf() throws IOException {
        long start;
        try (ElfFile elf = ElfFile.open(Sample.HELLO_FULL.getRewrittenImage())) {
            start = elf.entry();
        }
        int comparedCount = 0;
        int equalCount = 0;
        String difference = "";
        for (int run = 0; run < 40 && comparedCount < 100; run++) {
            // Record one process at a time: perf 6.1 cannot unwind through libc if several programs map it.
            RecordedProfile recording =
                    RecordedProfile.of(20_000, "--call-graph", "dwarf,16384", Sample.HELLO_FULL.getRewrittenImage());
            List<Stack> stacks = CaptureContents.readCapture(recording.file()).stacks();
            List<List<Long>> perfStacks = readPerfOffsets(recording);
            assertThat(stacks).hasSameSizeAs(perfStacks);
            for (int i = 0; i < stacks.size(); i++) {
                // perf stops unwinding in C epilogues, and in some runs at every libc frame.
                if (perfStacks.get(i).size() > 1
                        && perfStacks.get(i).stream()
                                .anyMatch(address -> address > start && address < start + START_FUNCTION_SIZE)) {
                    comparedCount++;
                    List<Long> actual = getFrameOffsets(stacks.get(i), 1);
                    if (actual.equals(perfStacks.get(i))) {
                        equalCount++;
                    } else {
                        difference = "dvalin found " + actual + ", and perf " + perfStacks.get(i);
                    }
                }
            }
        }

        assertThat(comparedCount).isGreaterThanOrEqualTo(100);
        assertThat(equalCount).as(difference).isGreaterThan(comparedCount * 9 / 10);
    }

    @ParameterizedTest
    @EnumSource(names = {"HELLO_FULL", "HELLO_FP"})
    void samplesOfAnUnmodifiedImageReachTheRoot(Sample sample) {
        CaptureContents capture = CaptureContents.readCapture(
                record(sample.getImage(), "--call-graph", "dwarf,16384").file());
        assertMostSamplesReachRoot(capture);
        assertThat(capture.stacks())
                .anyMatch(stack -> CaptureContents.getFrameNames(stack).contains("Hello::main"));
    }

    @Test
    void framePointerChainMatchesPerfUntilFirstNonCodeAddress() {
        RecordedProfile recording = record(Sample.HELLO_FP.getImage(), "--call-graph", "fp");
        List<Stack> stacks = CaptureContents.readCapture(recording.file()).stacks();
        List<List<Long>> perfStacks = readPerfOffsets(recording);
        assertThat(stacks)
                .hasSameSizeAs(perfStacks)
                .anyMatch(stack -> CaptureContents.getFrameNames(stack).contains("Hello::main"));
        for (int i = 0; i < stacks.size(); i++) {
            if (isInImage(stacks.get(i))) {
                assertThat(perfStacks.get(i))
                        .startsWith(getFrameOffsets(stacks.get(i), 0).toArray(Long[]::new));
            }
        }
    }

    @Test
    void readsEverySampleOfCompressedRecording() {
        RecordedProfile recording = record(Sample.HELLO.getImage(), "-z", "--call-graph", "dwarf,16384");
        CaptureContents capture = CaptureContents.readCapture(recording.file());
        assertMostSamplesReachRoot(capture);
        assertThat(capture.stacks()).hasSize((int) recording
                .createScriptCommand("-F", "tid", "-G")
                .runForOutput()
                .lines()
                .count());
    }

    @Test
    void readsPipeModeRecording() {
        RecordedProfile recording = new RecordedProfile(TempFiles.createPath("piped.data"));
        recording
                .createPerfCommand(
                        "record",
                        "-e",
                        "cpu-clock",
                        "-F",
                        FREQUENCY,
                        "--call-graph",
                        "dwarf,16384",
                        "-o",
                        "-",
                        RecordedProfile.createLoopCommand(20, Sample.HELLO.getImage()))
                .outputTo(recording.file())
                .runForOutput();
        CaptureContents capture = CaptureContents.readCapture(recording.file());
        assertMostSamplesReachRoot(capture);
        assertThat(capture.stacks()).extracting(Stack::event).allMatch(event -> event.startsWith("cpu-clock"));
    }

    @Test
    void eventOptionSelectsOneEvent() {
        Path file = RecordedProfile.of(
                        FREQUENCY,
                        "-e",
                        "page-faults/period=5/",
                        "--sample-cpu",
                        "-g",
                        RecordedProfile.createLoopCommand(5, Sample.HELLO.getImage()))
                .file();
        List<String> events = CaptureContents.readCapture(file).stacks().stream()
                .map(Stack::event)
                .toList();
        assertThat(events.stream().distinct()).hasSize(2);
        assertThat(Dvalin.run("stacks", file, "--format", "folded").err())
                .contains("are summed; use --event to select one");
        for (String event : events.stream().distinct().toList()) {
            String folded = Dvalin.run("stacks", file, "--format", "folded", "--event", event)
                    .orThrow()
                    .out();
            assertThat(folded.lines()
                            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                            .sum())
                    .isEqualTo(events.stream().filter(event::equals).count());
        }
        CommandResult unknown = Dvalin.run("stacks", file, "--event", "cycles");
        assertThat(unknown.status()).isOne();
        assertThat(unknown.err()).contains("has no samples of cycles, only of cpu-clock");
    }
}
