package org.dvalin.unwind;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.jspecify.annotations.Nullable;

/** The stack machine that evaluates {@link CfiExpression}s (DWARF 5 section 2.5.1). Not thread-safe. */
final class CfiExpressionEvaluator {
    private static final int MAX_STEPS = 1024;

    private final long[] stack = new long[64];
    private int size;
    private @Nullable WalkEnd failure;

    void clear() {
        size = 0;
        failure = null;
    }

    void push(long value) {
        if (size == stack.length) {
            fail(WalkEnd.NO_INFORMATION);
        } else {
            stack[size++] = value;
        }
    }

    /** Returns null if {@link #getResult} is valid, or else the reason for the failure. */
    @Nullable
    WalkEnd evaluate(CfiExpression expression, Registers registers, Memory memory) {
        int next = 0;
        for (int steps = 0; next != expression.length && failure == null; steps++) {
            if (next < 0 || steps == MAX_STEPS) {
                return WalkEnd.NO_INFORMATION;
            }
            int index = next++;
            long operand = expression.operands[index];
            switch (expression.operations[index]) {
                case DW_OP_nop -> {}
                case DW_OP_consts -> push(operand);
                case DW_OP_bregx -> {
                    int register = expression.registers[index];
                    push(registers.has(register) ? registers.get(register) + operand : fail(WalkEnd.NO_INFORMATION));
                }
                case DW_OP_deref_size -> push(load(pop(), operand, memory));
                case DW_OP_pick ->
                    push(operand < size ? stack[size - 1 - (int) operand] : fail(WalkEnd.NO_INFORMATION));
                case DW_OP_drop -> pop();
                case DW_OP_swap -> rotateTop(1);
                case DW_OP_rot -> rotateTop(2);
                case DW_OP_abs -> push(Math.abs(pop()));
                case DW_OP_neg -> push(-pop());
                case DW_OP_not -> push(~pop());
                case DW_OP_plus_uconst -> push(pop() + operand);
                case DW_OP_skip -> next = (int) operand;
                case DW_OP_bra -> next = pop() != 0 ? (int) operand : next;
                default -> {
                    long right = pop();
                    push(applyBinaryOperator(expression.operations[index], pop(), right));
                }
            }
        }
        return failure == null && size == 0 ? WalkEnd.NO_INFORMATION : failure;
    }

    long getResult() {
        return size == 0 ? 0 : stack[size - 1];
    }

    private long applyBinaryOperator(int operation, long left, long right) {
        boolean shiftsAllOut = Long.compareUnsigned(right, Long.SIZE) >= 0;
        return switch (operation) {
            case DW_OP_and -> left & right;
            case DW_OP_or -> left | right;
            case DW_OP_xor -> left ^ right;
            case DW_OP_plus -> left + right;
            case DW_OP_minus -> left - right;
            case DW_OP_mul -> left * right;
            case DW_OP_div -> right == 0 ? fail(WalkEnd.NO_INFORMATION) : left / right;
            case DW_OP_mod -> right == 0 ? fail(WalkEnd.NO_INFORMATION) : Long.remainderUnsigned(left, right);
            case DW_OP_shl -> shiftsAllOut ? 0 : left << right;
            case DW_OP_shr -> shiftsAllOut ? 0 : left >>> right;
            case DW_OP_shra -> left >> (shiftsAllOut ? Long.SIZE - 1 : right);
            case DW_OP_eq -> left == right ? 1 : 0;
            case DW_OP_ne -> left != right ? 1 : 0;
            case DW_OP_lt -> left < right ? 1 : 0;
            case DW_OP_le -> left <= right ? 1 : 0;
            case DW_OP_gt -> left > right ? 1 : 0;
            case DW_OP_ge -> left >= right ? 1 : 0;
            default -> fail(WalkEnd.NO_INFORMATION);
        };
    }

    private long load(long address, long byteCount, Memory memory) {
        if (byteCount < 1 || byteCount > Long.BYTES) {
            return fail(WalkEnd.NO_INFORMATION);
        }
        return memory.hasWord(address)
                ? memory.word(address) & -1L >>> Long.SIZE - Byte.SIZE * byteCount
                : fail(WalkEnd.UNREADABLE_MEMORY);
    }

    /** Moves the top value below the next {@code depth}. */
    private void rotateTop(int depth) {
        if (size <= depth) {
            fail(WalkEnd.NO_INFORMATION);
            return;
        }
        long top = stack[size - 1];
        System.arraycopy(stack, size - 1 - depth, stack, size - depth, depth);
        stack[size - 1 - depth] = top;
    }

    private long pop() {
        return size == 0 ? fail(WalkEnd.NO_INFORMATION) : stack[--size];
    }

    private long fail(WalkEnd reason) {
        failure = failure == null ? reason : failure;
        return 0;
    }
}
