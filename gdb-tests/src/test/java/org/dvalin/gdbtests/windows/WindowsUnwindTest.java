package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassRef;
import org.dvalin.model.FrameBuilder;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.testing.windows.Wine;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.codeview.InlineSites;
import org.junit.jupiter.api.Test;

class WindowsUnwindTest {
    @Test
    void windowsFindsTheCallerAndItsRegistersAtEveryInstruction() throws IOException {
        List<RandomFrames> methods =
                LongStream.range(0, 300).mapToObj(RandomFrames::new).toList();
        int steps = methods.stream().mapToInt(RandomFrames::stepCount).sum();
        assertThat(stepThrough(methods, true)).isEqualTo(steps + " steps, 0 wrong\n");
    }

    @Test
    void unwindingFailsWithoutUnwindData() throws IOException {
        assertThat(stepThrough(
                        LongStream.range(0, 5).mapToObj(RandomFrames::new).toList(), false))
                .contains("wrong at");
    }

    @Test
    void standardFramesGetOneEntryAndLeafFunctionsNone() throws IOException {
        Path image = PdbProducer.LINKER.buildImage(ShopFixture.MODEL, ShopFixture.CODE, InlineSites.FLAT);
        assertThat(Tool.of("llvm-readobj-19", "--unwind", image)
                        .runForOutput()
                        .lines()
                        .map(String::strip))
                .filteredOn(line -> line.matches("StartAddress.*|0x\\w+:.*"))
                .containsExactly(
                        "StartAddress: (0x140001000)",
                        "0x04: ALLOC_SMALL size=40",
                        "StartAddress: (0x140001040)",
                        "0x0B: SET_FPREG reg=RBP, offset=0x20",
                        "0x06: ALLOC_SMALL size=56",
                        "0x02: PUSH_NONVOL reg=RBX",
                        "0x01: PUSH_NONVOL reg=RBP");
    }

    /** With {@code split}, the method has a second code range, which starts with its frame already set up. */
    private static void describeMethod(ProgramBuilder program, Method method, RandomFrames body, boolean split) {
        int size = body.getCode().length;
        FrameBuilder builder = new FrameBuilder(method, size, Architecture.X86_64);
        body.describeFrame(builder);
        FrameDescription frame = builder.build();
        Address entry = Address.symbol(method.name());
        int[] bounds = split ? new int[] {0, body.afterEarlyExit(), size} : new int[] {0, size};
        for (int part = 1; part < bounds.length; part++) {
            int start = bounds[part - 1];
            int end = bounds[part];
            program.code(method, entry.plus(start), end - start, code -> {
                if (start != 0) {
                    code.partOf(entry);
                }
                for (int offset = start; offset < end; offset++) {
                    code.frame().state(offset - start, frame.getStateAt(offset));
                }
            });
        }
    }

    /** The code is in a separate object, which dvalin's object references by symbol. */
    private static String stepThrough(List<RandomFrames> methods, boolean withUnwindData) throws IOException {
        ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64);
        ClassRef owner = program.defineClass("Frames", c -> {});
        StringBuilder text = new StringBuilder(".globl methods, methods_start, methods_end\nmethods_start:\n");
        StringBuilder table = new StringBuilder("methods_end:\n.data\nmethods:\n");
        for (int i = 0; i < methods.size(); i++) {
            RandomFrames method = methods.get(i);
            String name = "m" + i;
            String bytes = Arrays.toString(method.getCode()).replaceAll("[\\[\\]]", "");
            text.append(".globl %1$s\n%1$s: .byte %2$s\n".formatted(name, bytes));
            table.append(".quad ").append(name).append('\n');
            if (withUnwindData) {
                describeMethod(program, program.defineMethod(owner, name, m -> {}), method, i % 4 == 0);
            }
        }
        Path debugObject = TempFiles.createPath("frames.obj");
        Emitter.withDefaults().emit(program.build(), CoffObject.at(debugObject));
        Path driver = TempFiles.createPath("driver.obj");
        WindowsToolchain.createClangCommand(
                        "-c", "-O1", Project.resolveResource("windows/step-and-unwind.c"), "-o", driver)
                .runForOutput();
        Path code = WindowsToolchain.assemble(text + table.toString() + ".quad 0\n");
        return Wine.runForOutput(WindowsToolchain.link("/stack:8000000,8000000", driver, code, debugObject));
    }
}
