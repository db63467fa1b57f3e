package org.dvalin.analysis.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dvalin.analysis.machine.DataEffect;
import org.dvalin.model.AArch64Register;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The encodings are those of llvm-mc. */
class A64DataEffectsTest {
    private static DataEffect decodeLast(int... words) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * words.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words);
        A64Code code = new A64Code();
        code.load(bytes.array(), bytes.capacity());
        DataEffect effect = new DataEffect();
        new A64DataEffects(code).decode(bytes.capacity() - 4, effect);
        return effect;
    }

    private static String formatOperand(int operand) {
        return operand == DataEffect.STACK
                ? "stack"
                : AArch64Register.values()[operand].name().toLowerCase(Locale.ROOT);
    }

    private static String formatEffect(DataEffect effect) {
        List<String> parts = new ArrayList<>();
        parts.add(IntStream.range(0, Long.SIZE)
                .filter(register -> (effect.writtenRegisters >> register & 1) != 0)
                .mapToObj(A64DataEffectsTest::formatOperand)
                .collect(Collectors.joining(" ")));
        if (effect.stackReadSize != 0) {
            parts.add("read " + effect.stackReadSize + " at " + effect.stackOffset);
        }
        if (effect.stackWriteSize != 0) {
            parts.add(
                    effect.stackOffset == Integer.MIN_VALUE
                            ? "any slot"
                            : "write " + effect.stackWriteSize + " at " + effect.stackOffset);
        }
        if (effect.copySize != 0) {
            parts.add("copy " + effect.copySize + " " + formatOperand(effect.source) + ">"
                    + formatOperand(effect.destination));
        }
        parts.add(effect.writesHeap ? "heap" : "");
        parts.add(effect.takesFrameAddress ? "address" : "");
        parts.removeIf(String::isEmpty);
        return parts.isEmpty() ? "none" : String.join("; ", parts);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            aa0103e0 | mov x0, x1 | x0; copy 8 x1>x0
            2a1e03e2 | mov w2, w30 | x2; copy 4 x30>x2
            2a1f03e0 | mov w0, wzr | x0
            93407c83 | sxtw x3, w4 | x3; copy 4 x4>x3
            f2a00025 | movk x5, #1, lsl #16 | x5
            f100041f | cmp x0, #1 | none
            eb2163ff | cmp sp, x1 | none
            f240001f | tst x0, #1 | none
            fa411004 | ccmp x0, x1, #4, ne | none
            910143e2 | add x2, sp, #80 | x2; address
            d10083ff | sub sp, sp, #32 | sp
            927cec1f | and sp, x0, #0xfffffffffffffff0 | sp
            9b031041 | madd x1, x2, x3, x4 | x1
            f94017e0 | ldr x0, [sp, #40] | x0; read 8 at 40; copy 8 stack>x0
            b9000fe1 | str w1, [sp, #12] | write 4 at 12; copy 4 x1>stack
            f90007ff | str xzr, [sp, #8] | write 8 at 8
            39000fe1 | strb w1, [sp, #3] | write 1 at 3
            fc0043e1 | stur d1, [sp, #4] | write 8 at 4; copy 8 v1>stack
            3d800be0 | str q0, [sp, #32] | write 16 at 32; copy 8 v0>stack
            a9010be1 | stp x1, x2, [sp, #16] | write 16 at 16; copy 8 x1>stack
            a8c17bfd | ldp x29, x30, [sp], #16 | x29 x30 sp; read 8 at 0; copy 8 stack>x29
            f8296be0 | str x0, [sp, x9] | any slot; heap
            4c0073e0 | st1 {v0.16b}, [sp] | any slot; heap
            f8008c20 | str x0, [x1, #8]! | x1; heap
            38c01423 | ldrsb w3, [x1], #1 | x1 x3
            f9800000 | prfm pldl1keep, [x0] | none
            c85ffc03 | ldaxr x3, [x0] | x3
            c809fc03 | stlxr w9, x3, [x0] | x9; heap
            c89ffc03 | stlr x3, [x0] | heap
            c8e4fc05 | casal x4, x5, [x0] | x4; heap
            48247c06 | casp x4, x5, x6, x7, [x0] | x4 x5; heap
            b8e10002 | ldaddal w1, w2, [x0] | x2; heap
            4cdf081e | ld4 {v30.4s, v31.4s, v0.4s, v1.4s}, [x0], #64 | x0 v0 v1 v30 v31
            1e622820 | fadd d0, d1, d2 | v0
            1e612000 | fcmp d0, d1 | none
            1e204041 | fmov s1, s2 | v1; copy 4 v2>v1
            9e660041 | fmov x1, d2 | x1; copy 8 v2>x1
            9e670041 | fmov d1, x2 | v1; copy 8 x2>v1
            9e6703e1 | fmov d1, xzr | v1
            1e780003 | fcvtzs w3, d0 | x3
            1e58f803 | fcvtzs w3, d0, #2 | x3
            1e620003 | scvtf d3, w0 | v3
            0e033c04 | umov w4, v0.b[1] | x4
            4e062c04 | smov x4, v0.h[1] | x4
            4e040c04 | dup v4.4s, w0 | v4
            4ea21c41 | mov v1.16b, v2.16b | v1; copy 8 v2>v1
            d53b4426 | mrs x6, fpsr | x6
            d5033bbf | dmb ish | none
            d50b7420 | dc zva, x0 | heap
            d503233f | paciasp | x30
            d50323ff | autibsp | x30
            d503245f | bti c | none
            d4200000 | brk #0 | none
            b4000000 | cbz x0, #0 | none
            """)
    void decodesKnownInstruction(String hex, String assembly, String expected) {
        assertThat(formatEffect(decodeLast(Integer.parseUnsignedInt(hex, 16))))
                .as(assembly)
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            d4000001 | svc #0
            2518e3e0 | ptrue p0.b
            e400e3e0 | st1b {z0.b}, p0, [sp]
            d9200be0 | stg x0, [sp]
            d90003e0 | stlur x0, [sp]
            1d010440 | cpyp [x0]!, [x1]!, x2!
            9adf101f | irg sp, x0
            f83fd100 | ld64b x0, [x8]
            """)
    void unknownInstructionWritesEveryRegisterAndSlot(String hex, String assembly) {
        DataEffect effect = decodeLast(Integer.parseUnsignedInt(hex, 16));
        assertThat(effect.writtenRegisters).as(assembly).isEqualTo(-1);
        assertThat(formatEffect(effect)).contains("any slot").doesNotContain("copy");
    }

    @Test
    void storeThroughAnAddressComputedFromTheStackPointerWritesAnySlot() {
        // add x9, sp, #8, lsl #12; str x0, [x9, #8]
        assertThat(formatEffect(decodeLast(0x914023e9, 0xf9000520))).isEqualTo("any slot; heap");
    }
}
