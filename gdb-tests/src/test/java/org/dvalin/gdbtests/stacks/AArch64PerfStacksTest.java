package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** perf cannot sample under qemu-user, so gdb writes a recording with the registers and stack at each instruction. */
class AArch64PerfStacksTest {
    private static final long LOAD_ADDRESS = 0x200000;
    private static final int INSTRUCTION_COUNT = 30;
    private static final List<String> CALL_CHAIN = List.of("leaf", "large", "dispatch", "_start");

    private static Path program;
    private static Path recording;

    @BeforeAll
    static void recordEachInstruction() {
        program = TempFiles.createPath("app");
        recording = TempFiles.createPath("perf.data");
        Tool.of(
                        "clang-19",
                        "--target=aarch64-linux-gnu",
                        "-nostdlib",
                        "-static",
                        "-fuse-ld=lld",
                        "-Wl,--no-rosegment,--image-base=" + LOAD_ADDRESS,
                        Project.resolveResource("stacks/graal-aarch64.s"),
                        "-o",
                        program)
                .runForOutput();
        new Gdb("gdb-multiarch")
                .run(
                        program,
                        "source "
                                + Project.resolvePath(
                                        "testing/test-support/src/main/resources/frames/aarch64_steps.py"),
                        "python write_recording('%s', %d, '%s')".formatted(program, LOAD_ADDRESS, recording));
    }

    private static List<List<String>> readStacks() {
        return CaptureContents.readCapture(recording).stacks().stream()
                .map(CaptureContents::getFrameNames)
                .toList();
    }

    @Test
    void everyInstructionUnwindsToTheRootDespiteGraalVmRules() {
        List<String> leaves = Tool.of("perf", "script", "-i", "-", "-G", "-F", "ip,sym")
                .input(recording)
                .runForOutput()
                .lines()
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .toList();
        assertThat(leaves).hasSize(INSTRUCTION_COUNT).containsAll(CALL_CHAIN);
        assertThat(readStacks())
                .isEqualTo(leaves.stream()
                        .map(leaf -> CALL_CHAIN.subList(CALL_CHAIN.indexOf(leaf), CALL_CHAIN.size()))
                        .toList());
    }
}
