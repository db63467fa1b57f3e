package org.dvalin.formats.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.Arrays;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/**
 * The DWARF expressions (DWARF 5, 2.5.1) of statics, where they differ from those of locals. They read the heap base from
 * a global, since its register holds something else in frames of C code. Unless the global is positive, the register is
 * used:
 *
 * <pre>
 * addr GLOBAL; deref; dup; lit0; gt; bra +3; drop; bregN 0; [consts OFFSET; plus]
 * </pre>
 */
public final class StaticExpressions {
    private static final byte[] SELECTION = {
        (byte) DW_OP_deref,
        (byte) DW_OP_dup,
        (byte) DW_OP_lit0,
        (byte) DW_OP_gt,
        (byte) DW_OP_bra,
        3,
        0,
        (byte) DW_OP_drop
    };
    private static final int BREG_LENGTH = 2;

    private StaticExpressions() {}

    /** Appends what follows the global's address. {@code register} is the DWARF number of the register, below 32. */
    public static void appendSelection(ByteSink out, int register) {
        out.bytes(SELECTION).u8(DW_OP_breg0 + register).u8(0);
    }

    /** Appends the addition of {@code offset} to the heap base. */
    public static void appendOffset(ByteSink out, long offset) {
        out.u8(DW_OP_consts).sleb(offset).u8(DW_OP_plus);
    }

    /**
     * Appends a constant of {@code size} bytes, which is 1, 2, 4 or 8. lldb 19 reports an error for a global whose
     * location is a {@code DW_OP_implicit_value}.
     */
    public static void appendConstant(ByteSink out, long bits, int size) {
        out.u8(getConstantOpcode(size)).unsigned(bits, size).u8(DW_OP_stack_value);
    }

    private static int getConstantOpcode(int size) {
        return DW_OP_const1u + 2 * Integer.numberOfTrailingZeros(size);
    }

    /** As {@link #toPlainForm(byte[])}, for the expression up to the limit of {@code in}. */
    public static Cursor toPlainForm(Cursor in) {
        long start = in.position();
        byte[] expression = in.bytes(in.remaining());
        byte[] plain = toPlainForm(expression);
        return plain == expression
                ? in.seek(start)
                : ByteSource.of("expression", plain).cursor(0);
    }

    /** The equivalent of {@code expression} in the form that a local has, or the same array if it has no other. */
    public static byte[] toPlainForm(byte[] expression) {
        int size = expression.length - 2;
        if (Integer.bitCount(size) == 1
                && size > 0
                && size <= Long.BYTES
                && expression[0] == getConstantOpcode(size)
                && expression[size + 1] == (byte) DW_OP_stack_value) {
            return new ByteSink()
                    .u8(DW_OP_implicit_value)
                    .u8(size)
                    .bytes(expression, 1, size)
                    .toArray();
        }
        return removeGlobal(expression);
    }

    private static byte[] removeGlobal(byte[] expression) {
        int start = 0;
        while (start < expression.length && isDecodingOperation(expression[start] & 0xff)) {
            start++;
        }
        int selection = start < expression.length ? skipAddress(expression, start) : start;
        int register = selection + SELECTION.length;
        if (selection == start
                || register + BREG_LENGTH > expression.length
                || !Arrays.equals(expression, selection, register, SELECTION, 0, SELECTION.length)
                || expression[register + 1] != 0) {
            return expression;
        }
        byte[] result = Arrays.copyOf(expression, expression.length);
        int length = start;
        result[length++] = expression[register];
        int rest = register + BREG_LENGTH;
        if (rest < expression.length && expression[rest] == DW_OP_consts) {
            int plus = skipLeb128(expression, rest + 1);
            if (plus >= expression.length || expression[plus] != DW_OP_plus) {
                return expression;
            }
            System.arraycopy(expression, rest + 1, result, length, plus - rest - 1);
            length += plus - rest - 1;
            rest = plus + 1;
        } else {
            result[length++] = 0;
        }
        System.arraycopy(expression, rest, result, length, expression.length - rest);
        return Arrays.copyOf(result, length + expression.length - rest);
    }

    /** Whether {@code opcode} is one of those, all without operands, that precede the base in decoding a reference. */
    private static boolean isDecodingOperation(int opcode) {
        return opcode == DW_OP_push_object_address
                || opcode == DW_OP_shr
                || opcode == DW_OP_shl
                || (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31);
    }

    private static int skipAddress(byte[] expression, int index) {
        return switch (expression[index] & 0xff) {
            case DW_OP_addr -> index + 1 + Long.BYTES;
            case DW_OP_addrx -> skipLeb128(expression, index + 1);
            default -> index;
        };
    }

    private static int skipLeb128(byte[] expression, int start) {
        int index = start;
        while (index < expression.length && expression[index] < 0) {
            index++;
        }
        return index + 1;
    }
}
