package org.dvalin.unwind;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.Arrays;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.OperationDecoder;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * A DWARF expression in call frame information (DWARF 5 sections 2.5 and 6.4.2), decoded ahead of evaluation. All
 * constants become {@code DW_OP_consts}, all register operations {@code DW_OP_bregx}, and a branch operand an operation
 * index.
 */
final class CfiExpression {
    /** Real expressions have at most a few dozen bytes. */
    private static final int MAX_LENGTH = 1024;

    final int[] operations;
    final long[] operands;
    final int[] registers;
    int length;

    private CfiExpression(int capacity) {
        operations = new int[capacity];
        operands = new long[capacity];
        registers = new int[capacity];
    }

    /** Returns null if {@code bytes} is too long or truncated. */
    static @Nullable CfiExpression of(byte[] bytes) {
        if (bytes.length > MAX_LENGTH) {
            return null;
        }
        CfiExpression expression = new CfiExpression(bytes.length);
        long[] offsets = new long[bytes.length + 1];
        try {
            Cursor in = ByteSource.of("expression", bytes).cursor();
            for (OperationDecoder decoder = new OperationDecoder().start(in); decoder.next(); ) {
                expression.addOperation(decoder);
                offsets[++expression.length] = in.position();
            }
        } catch (BadInputException e) {
            return null;
        }
        for (int i = 0; i < expression.length; i++) {
            if (expression.operations[i] == DW_OP_skip || expression.operations[i] == DW_OP_bra) {
                long target = offsets[i + 1] + expression.operands[i];
                expression.operands[i] = Arrays.binarySearch(offsets, 0, expression.length + 1, target);
            }
        }
        return expression;
    }

    private void addOperation(OperationDecoder decoder) {
        long operand = decoder.getOperand();
        switch (decoder.getKind()) {
            case DW_OP_bregx -> {
                registers[length] = operand == (int) operand ? (int) operand : -1;
                setOperation(DW_OP_bregx, decoder.getSecondOperand());
            }
            case DW_OP_dup -> setOperation(DW_OP_pick, 0);
            case DW_OP_over -> setOperation(DW_OP_pick, 1);
            case DW_OP_deref -> setOperation(DW_OP_deref_size, Long.BYTES);
            default -> setOperation(decoder.getKind(), operand);
        }
    }

    private void setOperation(int operation, long operand) {
        operations[length] = operation;
        operands[length] = operand;
    }
}
