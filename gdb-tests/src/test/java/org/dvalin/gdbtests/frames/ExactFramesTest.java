package org.dvalin.gdbtests.frames;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.testing.frames.ShadowStack;
import org.dvalin.testing.frames.ShadowStack.PhaseResult;
import org.junit.jupiter.api.Test;

class ExactFramesTest {
    @Test
    void gdbFindsTheCallerAndItsRegistersAtEveryInstruction() {
        List<PhaseResult> phases =
                new ShadowStack(Sample.HELLO_FP).run(Gdb.SYSTEM, Sample.HELLO_FP.getRewrittenImage(), 700);
        assertThat(phases).allSatisfy(phase -> {
            assertThat(phase.steps()).isGreaterThan(20);
            assertThat(phase.wrongCallers()).isZero();
            assertThat(phase.wrongRegisters()).isZero();
        });
    }

    @Test
    void gdbFindsCallerInStrippedImage() {
        Path stripped = TempFiles.createPath("hello");
        Tool.of("strip", "-o", stripped, Sample.HELLO.getRewrittenImage()).runForOutput();
        assertThat(new ShadowStack(Sample.HELLO).run(Gdb.SYSTEM, stripped, 400))
                .extracting(PhaseResult::wrongCallers)
                .containsOnly(0);
    }

    @Test
    void gdbFindsWrongCallersWithGraalVmCfi() {
        List<PhaseResult> phases = new ShadowStack(Sample.HELLO_FP).run(Gdb.SYSTEM, Sample.HELLO_FP.getImage(), 60);
        assertThat(phases).anyMatch(phase -> phase.wrongCallers() > 0);
        assertThat(phases).anyMatch(phase -> phase.wrongRegisters() > 0);
    }

    @Test
    void javaCallerPreservesOnlyHeapBaseAndThreadRegisters() {
        Transcript session = Gdb.SYSTEM.run(
                Sample.HELLO.getRewrittenImage(),
                "break Hello::main",
                "run",
                "info registers r14 r15",
                "up",
                "info registers r14 r15",
                "info registers rbx rbp rdi");
        assertThat(session.getOutputs("info registers r14 r15"))
                .containsOnly(session.getOutput("info registers r14 r15"));
        assertThat(session.getOutput("info registers r14 r15")).contains("0x");
        assertThat(session.getOutput("info registers rbx rbp rdi").lines())
                .hasSize(3)
                .allMatch(l -> l.contains("not saved"));
    }
}
