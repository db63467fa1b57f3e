package org.dvalin.formats.dwarf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.HexFormat;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OperationDecoderTest {
    private final OperationDecoder decoder = new OperationDecoder();

    private static Cursor parseHex(String hex) {
        return ByteSource.of("expression", HexFormat.ofDelimiter(" ").parseHex(hex))
                .cursor();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
                    03 01 02 00 00 00 00 00 01, addr, 0x0100000000000201, 0
                    06, deref, 0, 0
                    08 ff, consts, 255, 0
                    09 ff, consts, -1, 0
                    0a fe ff, consts, 65534, 0
                    0b fe ff, consts, -2, 0
                    0c fd ff ff ff, consts, 4294967293, 0
                    0d fd ff ff ff, consts, -3, 0
                    0e 00 00 00 00 01 00 00 00, consts, 4294967296, 0
                    0f fc ff ff ff ff ff ff ff, consts, -4, 0
                    10 7f, consts, 127, 0
                    11 7f, consts, -1, 0
                    12, dup, 0, 0
                    15 82, pick, 130, 0
                    23 80 01, plus_uconst, 128, 0
                    28 fd ff, bra, -3, 0
                    2f 00 01, skip, 256, 0
                    30, consts, 0, 0
                    4f, consts, 31, 0
                    50, regx, 0, 0
                    6f, regx, 31, 0
                    70 78, bregx, 0, -8
                    8f 80 01, bregx, 31, 128
                    90 43, regx, 67, 0
                    91 68, fbreg, -24, 0
                    92 40 40, bregx, 64, -64
                    93 04, piece, 4, 0
                    94 04, deref_size, 4, 0
                    98 01 80, call2, 0x8001, 0
                    99 01 00 00 80, call4, 0x80000001, 0
                    9d 03 45, bit_piece, 3, 69
                    9e 02 34 12, implicit_value, 2, 0x1234
                    9e 09 01 02 03 04 05 06 07 08 09, implicit_value, 9, 0
                    9f, stack_value, 0, 0
                    a1 81 01, addrx, 129, 0
                    a4 2a 02 34 12, const_type, 42, 0x1234
                    a5 11 2a, regval_type, 17, 42
                    a6 88 2a, deref_type, 136, 42
                    a8 2a, convert, 42, 0
                    e0, GNU_push_tls_address, 0, 0
                    fa 2a 00 00 00, GNU_parameter_ref, 42, 0
                    """)
    void decodesOneOperation(String hex, String kind, long operand, long secondOperand) {
        assertThat(decoder.start(parseHex(hex)).next()).isTrue();
        assertThat(Dwarf.formatConstant("DW_OP_", decoder.getKind())).isEqualTo("DW_OP_" + kind);
        assertThat(decoder.getOpcode()).isEqualTo(HexFormat.fromHexDigits(hex, 0, 2));
        assertThat(decoder.getOperand()).isEqualTo(operand);
        assertThat(decoder.getSecondOperand()).isEqualTo(secondOperand);
        assertThat(decoder.hasDieReference()).isFalse();
        assertThat(decoder.next()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "9a 2a 00 00 00, 4, 0",
        "fd 2a 00 00 00 00 00 00 00, 8, 0",
        "a0 2a 00 00 00 7c, 4, -4",
        "f2 2a 00 00 00 00 00 00 00 04, 8, 4"
    })
    void decodesADieReference(String hex, int referenceSize, long byteOffset) {
        decoder.start(parseHex(hex), 8, referenceSize).next();
        assertThat(decoder.hasDieReference()).isTrue();
        assertThat(decoder.getOperand()).isEqualTo(42);
        assertThat(decoder.getSecondOperand()).isEqualTo(byteOffset);
        assertThat(decoder.next()).isFalse();
    }

    @Test
    void decodesAFourByteAddress() {
        decoder.start(parseHex("03 00 10 00 80 9f"), 4, 4).next();
        assertThat(decoder.getOperand()).isEqualTo(0x80001000L);
        assertThat(decoder.accept(DW_OP_stack_value)).isTrue();
    }

    @Test
    void continuesIntoAnEntryValue() {
        assertThat(decoder.start(parseHex("a3 01 55")).accept(DW_OP_entry_value))
                .isTrue();
        assertThat(decoder.next()).isTrue();
        assertThat(decoder.getOpcode()).isEqualTo(DW_OP_reg0 + 5);
    }

    @Test
    void acceptConsumesOnlyAMatchingOperation() {
        Cursor in = parseHex("33 25");
        assertThat(decoder.start(in).accept(DW_OP_shr)).isFalse();
        assertThat(in.position()).isZero();
        assertThat(decoder.acceptRange(DW_OP_lit0, DW_OP_lit31)).isTrue();
        assertThat(decoder.getOperand()).isEqualTo(3);
        assertThat(decoder.accept(DW_OP_shr)).isTrue();
        assertThat(decoder.accept(DW_OP_shr)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"00", "05", "07", "aa", "ff"})
    void reportsAnUndefinedOpcode(String hex) {
        decoder.start(parseHex(hex)).next();
        assertThat(decoder.getKind()).isEqualTo(OperationDecoder.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"03 00 00", "77", "90 80", "9e 03 00 00", "9e 7f", "9e ff ff ff ff ff ff ff ff ff 01"})
    void rejectsATruncatedOperand(String hex) {
        assertThatThrownBy(decoder.start(parseHex(hex))::next).isInstanceOf(BadInputException.class);
    }
}
