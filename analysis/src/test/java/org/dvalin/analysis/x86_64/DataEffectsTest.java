package org.dvalin.analysis.x86_64;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.analysis.machine.DataEffect;
import org.junit.jupiter.api.Test;

class DataEffectsTest {
    private final X86Decoder decoder = new X86Decoder();
    private final DataEffects full = new DataEffects();

    @Test
    void fastPathAgreesWithFullDecoder() {
        DataEffect expected = new DataEffect();
        DataEffect actual = new DataEffect();
        int comparedCount = 0;
        for (String prefix : List.of("", "66", "40", "41", "42", "44", "48", "4d", "6645")) {
            for (String escape : List.of("", "0f")) {
                byte[] code = Arrays.copyOf(HexFormat.of().parseHex(prefix + escape), 32);
                int at = (prefix.length() + escape.length()) / 2;
                Arrays.fill(code, at, code.length, (byte) 0xf0);
                for (int operands = 0; operands < 3 << 16; operands++) {
                    code[at] = (byte) operands;
                    code[at + 1] = (byte) (operands >> 8);
                    // SIB bytes for [rsp], [rbx] and [rsp + rcx].
                    code[at + 2] = new byte[] {0x24, 0x23, 0x0c}[operands >> 16];
                    if (X86LengthDecoder.decodeDataEffect(code, 0, actual)) {
                        decoder.load(code, code.length);
                        full.decode(decoder.decodeAt(0), expected);
                        if (!toList(actual).equals(toList(expected))) {
                            assertThat(toList(actual))
                                    .as("%s", decoder.decodeAt(0))
                                    .isEqualTo(toList(expected));
                        }
                        comparedCount++;
                    }
                }
            }
        }
        assertThat(comparedCount).isGreaterThan(100_000);
    }

    @Test
    void implicitOperandsAreWritten() {
        assertThat(decode("f7fb").writtenRegisters).as("idiv ebx").isEqualTo(1 | 1 << 2);
        assertThat(decode("f3a4").writtenRegisters).as("rep movsb").isEqualTo(1 << 1 | 1 << 6 | 1 << 7);
        assertThat(decode("c5f877").writtenRegisters).as("vzeroupper").isZero();
    }

    @Test
    void floatingPointSpillIsACopy() {
        DataEffect effect = decode("c5fb114c2438");
        assertThat(List.of(effect.source, effect.destination, effect.copySize, effect.stackOffset))
                .as("vmovsd [rsp+0x38], xmm1")
                .containsExactly(17, DataEffect.STACK, 8, 0x38);
    }

    private DataEffect decode(String instruction) {
        byte[] code = HexFormat.of().parseHex(instruction);
        DataEffect effect = new DataEffect();
        decoder.load(code, code.length);
        full.decode(decoder.decodeAt(0), effect);
        return effect;
    }

    private static List<Object> toList(DataEffect effect) {
        return List.of(
                effect.writtenRegisters,
                effect.copySize == 0 ? List.of() : List.of(effect.source, effect.destination, effect.copySize),
                effect.stackReadSize + effect.stackWriteSize == 0 ? 0 : effect.stackOffset,
                effect.stackReadSize,
                effect.stackWriteSize,
                effect.writesHeap,
                effect.takesFrameAddress);
    }
}
