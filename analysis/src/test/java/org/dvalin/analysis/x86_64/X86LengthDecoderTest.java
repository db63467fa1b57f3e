package org.dvalin.analysis.x86_64;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.Register;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class X86LengthDecoderTest {
    private final X86Decoder fullDecoder = new X86Decoder();

    @Test
    void matchesFullDecoderOnEveryAcceptedEncoding() {
        int acceptedCount = 0;
        for (String prefix : List.of("", "66", "40", "41", "44", "48", "4d", "6648", "6645")) {
            for (String escape : List.of("", "0f")) {
                byte[] code = Arrays.copyOf(HexFormat.of().parseHex(prefix + escape), 32);
                int opcodeOffset = (prefix.length() + escape.length()) / 2;
                for (int operands = 0; operands < 1 << 17; operands++) {
                    code[opcodeOffset] = (byte) operands;
                    code[opcodeOffset + 1] = (byte) (operands >> 8);
                    // A SIB byte with a base register, and one with a displacement instead.
                    code[opcodeOffset + 2] = (byte) (0x24 + (operands >> 16));
                    acceptedCount += compareWithFullDecoder(code);
                }
            }
        }
        assertThat(acceptedCount).isGreaterThan(100_000);
    }

    private int compareWithFullDecoder(byte[] code) {
        int length = X86LengthDecoder.decodeLength(code, 0);
        if (length == 0) {
            return 0;
        }
        fullDecoder.load(code, code.length);
        Instruction instruction = fullDecoder.decodeAt(0);
        int mnemonic = instruction.getMnemonic();
        boolean onlyReads = mnemonic == Mnemonic.CMP || mnemonic == Mnemonic.TEST || mnemonic == Mnemonic.NOP;
        int first = instruction.getOp0Register();
        boolean movesStack =
                instruction.isStackInstruction() || (!onlyReads && (first == Register.RSP || first == Register.ESP));
        if (length != instruction.getLength() || instruction.getFlowControl() != FlowControl.NEXT || movesStack) {
            throw new AssertionError(HexFormat.of().formatHex(code, 0, length) + " is " + instruction);
        }
        return 1;
    }
}
