package org.dvalin.unwind;

import org.dvalin.model.Architecture;
import org.dvalin.reader.frame.RuleKind;
import org.dvalin.unwind.UnwindRow.RecoveryRule;

/**
 * A row packed into one word, which recovers only the program counter, the stack pointer and the frame pointer. Offsets
 * are relative to the return address slot, because the next step depends only on that load.
 *
 * <pre>
 * bits 32-63  offset of the return address slot from the base register, in bytes
 * bits 18-31  offset of the saved frame pointer from that slot, in words; 0 if it is not saved
 * bits  4-17  offset of the caller's stack pointer from that slot, in words
 * bit      3  the caller's frame pointer is undefined
 * bits  0- 2  the kind of rule
 * </pre>
 */
final class PackedUnwindRule {
    /** Not looked up yet. */
    static final int UNKNOWN = 0;
    /** The base is the stack pointer. */
    static final int FROM_SP = 1;
    /** The base is the frame pointer. */
    static final int FROM_FP = 2;
    /** A {@link #FROM_SP} rule that yielded the same caller as the frame pointer. */
    static final int VERIFIED_SP = 3;
    /** A {@link #FROM_FP} rule that yielded the same caller as the frame pointer. */
    static final int VERIFIED_FP = 4;
    /** The frame has no caller. */
    static final int OUTERMOST = 5;
    /** The row cannot be packed. */
    static final int GENERAL = 6;
    /** There is no row. */
    static final int NO_TABLES = 7;

    private static final int FP_LOST = 8;
    private static final int KIND_MASK = 7;
    private static final int FIELD_BITS = 14;

    private PackedUnwindRule() {}

    static long of(UnwindRow row, Architecture architecture) {
        int stackPointer = architecture.stackPointer().number();
        int framePointer = architecture.framePointer().number();
        RecoveryRule returnAddress = row.findRule(row.returnAddressRegister);
        if (returnAddress.kind() == RuleKind.UNDEFINED) {
            return OUTERMOST;
        }
        long offset = row.cfaOffset + returnAddress.operand();
        if (row.signalFrame
                || (row.cfaRegister != stackPointer && row.cfaRegister != framePointer)
                || row.findRule(stackPointer).kind() != RuleKind.UNSPECIFIED
                || returnAddress.kind() != RuleKind.OFFSET
                || returnAddress.operand() >= 0
                || !fitsField(-returnAddress.operand())
                || offset < 0
                || offset > Integer.MAX_VALUE) {
            return GENERAL;
        }
        long rule = offset << 32
                | -returnAddress.operand() / 8 << 4
                | (row.cfaRegister == stackPointer ? FROM_SP : FROM_FP);
        RecoveryRule saved = row.findRule(framePointer);
        long distance = saved.operand() - returnAddress.operand();
        return switch (saved.kind()) {
            case UNSPECIFIED, SAME_VALUE -> rule;
            case UNDEFINED -> rule | FP_LOST;
            case OFFSET -> fitsField(distance) ? rule | Integer.toUnsignedLong((int) distance / 8 << 18) : GENERAL;
            default -> GENERAL;
        };
    }

    private static boolean fitsField(long bytes) {
        return bytes != 0 && bytes % 8 == 0 && bytes / 8 >= -(1 << FIELD_BITS - 1) && bytes / 8 < 1 << FIELD_BITS - 1;
    }

    static int getKind(long rule) {
        return (int) rule & KIND_MASK;
    }

    static long withKind(long rule, int kind) {
        return rule & ~KIND_MASK | kind;
    }

    static long getReturnAddressOffset(long rule) {
        return rule >> 32;
    }

    /** Whether the frame pointer is saved or undefined. */
    static boolean changesFramePointer(long rule) {
        return ((int) rule & (-1 << 18 | FP_LOST)) != 0;
    }

    static int getSavedFpOffset(long rule) {
        return (int) rule >> 18 << 3;
    }

    static int getCallerSpOffset(long rule) {
        return (int) rule >> 1 & (1 << FIELD_BITS) - 1 << 3;
    }
}
