package org.dvalin.formats.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/**
 * Decodes a DWARF expression one operation at a time, without allocating (DWARF 5, 7.7.1). Reusable; for one thread.
 *
 * <pre>{@code
 * for (decoder.start(in); decoder.next(); ) {
 *     use(decoder.getKind(), decoder.getOperand());
 * }
 * }</pre>
 *
 * <p>The nested expression of {@code DW_OP_entry_value} is decoded as the operations that follow it.
 */
public final class OperationDecoder {
    /** The kind of an opcode that is not defined. Its operands, and so the next operation, cannot be located. */
    public static final int UNKNOWN = -1;

    private static final Cursor NO_INPUT = ByteSource.empty("expression").cursor();

    private Cursor in = NO_INPUT;
    private int addressSize;
    private int referenceSize;
    private int opcode;
    private int kind;
    private long operand;
    private long secondOperand;

    /**
     * Starts an expression with 8-byte addresses in the 32-bit DWARF format.
     *
     * @param expression positioned at the first operation and limited to the last; it advances with this decoder
     * @return this decoder
     */
    public OperationDecoder start(Cursor expression) {
        return start(expression, Long.BYTES, Integer.BYTES);
    }

    /**
     * Starts an expression.
     *
     * @param expression positioned at the first operation and limited to the last; it advances with this decoder
     * @param addressSize the size in bytes of the operand of {@code DW_OP_addr}
     * @param referenceSize the size in bytes of an offset in {@code .debug_info}
     * @return this decoder
     */
    public OperationDecoder start(Cursor expression, int addressSize, int referenceSize) {
        in = expression;
        this.addressSize = addressSize;
        this.referenceSize = referenceSize;
        return this;
    }

    /**
     * Decodes the next operation.
     *
     * @return false at the end of the expression
     * @throws org.dvalin.formats.BadInputException if an operand is truncated
     */
    public boolean next() {
        if (!in.hasMore()) {
            return false;
        }
        decode(in.u8());
        return true;
    }

    /** Decodes the next operation if it has {@code expectedOpcode}, and returns whether it did. */
    public boolean accept(int expectedOpcode) {
        return acceptRange(expectedOpcode, expectedOpcode);
    }

    /** Decodes the next operation if its opcode is in the inclusive range, and returns whether it did. */
    public boolean acceptRange(int firstOpcode, int lastOpcode) {
        if (!in.hasMore()) {
            return false;
        }
        int nextOpcode = in.u8();
        if (nextOpcode < firstOpcode || nextOpcode > lastOpcode) {
            in.seek(in.position() - 1);
            return false;
        }
        decode(nextOpcode);
        return true;
    }

    private void decode(int newOpcode) {
        opcode = kind = newOpcode;
        operand = secondOperand = 0;
        if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31) {
            setKindAndOperand(DW_OP_bregx, opcode - DW_OP_breg0);
            secondOperand = in.sleb();
        } else if (opcode >= DW_OP_reg0 && opcode <= DW_OP_reg31) {
            setKindAndOperand(DW_OP_regx, opcode - DW_OP_reg0);
        } else if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31) {
            setKindAndOperand(DW_OP_consts, opcode - DW_OP_lit0);
        } else {
            decodeOperands();
        }
    }

    private void decodeOperands() {
        switch (opcode) {
            case DW_OP_addr -> operand = in.unsigned(addressSize);
            case DW_OP_const1u -> setKindAndOperand(DW_OP_consts, in.u8());
            case DW_OP_const1s -> setKindAndOperand(DW_OP_consts, (byte) in.u8());
            case DW_OP_const2u -> setKindAndOperand(DW_OP_consts, in.u16());
            case DW_OP_const2s -> setKindAndOperand(DW_OP_consts, (short) in.u16());
            case DW_OP_const4u -> setKindAndOperand(DW_OP_consts, in.u32());
            case DW_OP_const4s -> setKindAndOperand(DW_OP_consts, in.i32());
            case DW_OP_const8u, DW_OP_const8s -> setKindAndOperand(DW_OP_consts, in.u64());
            case DW_OP_constu -> setKindAndOperand(DW_OP_consts, in.uleb());
            case DW_OP_consts, DW_OP_fbreg -> operand = in.sleb();
            case DW_OP_pick, DW_OP_deref_size, DW_OP_xderef_size -> operand = in.u8();
            case DW_OP_bra, DW_OP_skip -> operand = (short) in.u16();
            case DW_OP_call2 -> operand = in.u16();
            case DW_OP_call4, DW_OP_GNU_parameter_ref -> operand = in.u32();
            case DW_OP_call_ref, DW_OP_GNU_variable_value -> operand = in.unsigned(referenceSize);
            case DW_OP_plus_uconst,
                    DW_OP_regx,
                    DW_OP_piece,
                    DW_OP_addrx,
                    DW_OP_constx,
                    DW_OP_convert,
                    DW_OP_reinterpret,
                    DW_OP_GNU_convert,
                    DW_OP_GNU_reinterpret,
                    DW_OP_GNU_addr_index,
                    DW_OP_GNU_const_index,
                    DW_OP_entry_value,
                    DW_OP_GNU_entry_value -> operand = in.uleb();
            case DW_OP_bregx -> setOperands(in.uleb(), in.sleb());
            case DW_OP_implicit_pointer, DW_OP_GNU_implicit_pointer ->
                setOperands(in.unsigned(referenceSize), in.sleb());
            case DW_OP_bit_piece, DW_OP_regval_type, DW_OP_GNU_regval_type -> setOperands(in.uleb(), in.uleb());
            case DW_OP_deref_type, DW_OP_xderef_type, DW_OP_GNU_deref_type -> setOperands(in.u8(), in.uleb());
            case DW_OP_implicit_value -> {
                operand = in.uleb();
                secondOperand = readBlock(operand);
            }
            case DW_OP_const_type, DW_OP_GNU_const_type -> setOperands(in.uleb(), readBlock(in.u8()));
            case DW_OP_GNU_push_tls_address, DW_OP_GNU_uninit -> {}
            default -> {
                // The remaining standard opcodes have no operands, and 0x07 is reserved.
                boolean isDefined = opcode == DW_OP_deref || (opcode >= DW_OP_dup && opcode <= DW_OP_stack_value);
                kind = isDefined ? opcode : UNKNOWN;
            }
        }
    }

    private long readBlock(long size) {
        if (size >= 0 && size <= Long.BYTES) {
            return in.unsigned((int) size);
        }
        in.skip(size);
        return 0;
    }

    private void setKindAndOperand(int newKind, long value) {
        kind = newKind;
        operand = value;
    }

    private void setOperands(long first, long second) {
        operand = first;
        secondOperand = second;
    }

    /** Returns the opcode as it is encoded. */
    public int getOpcode() {
        return opcode;
    }

    /**
     * Returns the opcode in its general form: {@code DW_OP_regx} and {@code DW_OP_bregx} for the 32 short forms of
     * each, {@code DW_OP_consts} for every untyped literal, or {@link #UNKNOWN}.
     */
    public int getKind() {
        return kind;
    }

    /** Returns the first operand of the general form, or 0. */
    public long getOperand() {
        return operand;
    }

    /** Returns the second operand, or 0. A block is returned as a little-endian value if it has at most 8 bytes. */
    public long getSecondOperand() {
        return secondOperand;
    }

    /** Whether the first operand, which directly follows the opcode, is an offset in {@code .debug_info}. */
    public boolean hasDieReference() {
        return opcode == DW_OP_call_ref
                || opcode == DW_OP_GNU_variable_value
                || opcode == DW_OP_implicit_pointer
                || opcode == DW_OP_GNU_implicit_pointer;
    }
}
