package org.dvalin.analysis.machine;

import org.jspecify.annotations.Nullable;

/** The control flow properties of one instruction. {@link InstructionSet#decode} overwrites it on each call. */
public final class DecodedInstruction {
    /** An instruction of none of the following kinds. Kinds are bits, so that a set of them is a mask. */
    public static final byte PLAIN = 1;

    public static final byte CALL = 2;
    public static final byte RETURN = 4;
    /** An instruction that changes the stack pointer. */
    public static final byte STACK = 8;
    /** An unconditional jump, or a trap. */
    public static final byte NO_FALL_THROUGH = 16;
    /** A conditional jump. */
    public static final byte BRANCH = 32;
    /** The shortest {@code nop}, other than the one that follows each call. */
    public static final byte MARKER_NOP = 64;

    public static final long NO_TARGET = Long.MIN_VALUE;

    public byte kind;
    /** At least 1, even for an invalid instruction. */
    public int length;

    public boolean valid;
    /** The target of a direct jump, as an offset that may be outside the method, or {@link #NO_TARGET}. */
    public long target;

    /** The same for a direct call. */
    public long callTarget;

    public boolean indirectJump;
    /** The jump table whose address the instruction loads, if any. */
    public @Nullable JumpTable table;

    /** Describes a valid instruction that has no target and loads no jump table. */
    public void set(byte newKind, int newLength) {
        kind = newKind;
        length = newLength;
        valid = true;
        target = callTarget = NO_TARGET;
        indirectJump = false;
        table = null;
    }
}
