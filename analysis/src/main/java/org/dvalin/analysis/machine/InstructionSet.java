package org.dvalin.analysis.machine;

import org.dvalin.model.FrameDescription;

/**
 * The architecture-specific part of the analyses. An instance decodes one method at a time, on one thread. All offsets
 * are relative to the start of that method.
 */
public interface InstructionSet {
    Abi abi();

    /** Selects the method in the first {@code size} bytes of {@code bytes}. */
    void load(byte[] bytes, int size);

    /**
     * The fast path of {@link #decode}. Stores in {@code kinds} the kind of each instruction from {@code start} on that
     * is cheap to recognize as {@code PLAIN} or {@code LONE_NOP}. It stops at {@code limit} and at a nonzero kind.
     *
     * @return the offset at which it stopped
     */
    int scanPlainInstructions(int start, int limit, byte[] kinds);

    /** Decodes the instruction at {@code offset}, to which execution falls through from {@code runStart}. */
    void decode(int offset, int runStart, DecodedInstruction result);

    /** The target of the entry of {@code table} at offset {@code entry}. It may be outside the method. */
    long readJumpTarget(JumpTable table, int entry);

    /** The end of the {@code nop} that the compiler emits after a call that ends at {@code offset}, or {@code offset}. */
    int skipCallPadding(int offset);

    /** The end of the {@code nop} of any length at {@code offset}, or {@code offset} for any other instruction. */
    int skipNop(int offset);

    /** The end of the trap instruction at {@code offset}, or {@code offset} for any other instruction. */
    int skipTrap(int offset);

    /** The end of the instructions with which the method allocates its frame. */
    int findFrameSetupEnd();

    /** The end of the comparison of the stack pointer with the thread's stack limit at {@code offset}, or {@code offset}. */
    int skipStackLimitComparison(int offset);

    /** Whether the {@code MARKER_NOP} at {@code offset} may instead be padding that aligns the code after it. */
    boolean mayBeAlignment(int offset, ControlFlowView flow);

    /** Decodes what the instruction at {@code offset}, which is neither a call nor a return, reads and writes. */
    void decodeDataEffect(int offset, DataEffect effect);

    /** The state after the instruction at {@code offset}, which is neither a call nor a return. */
    StackState applyStackEffect(StackState state, int offset);

    /**
     * Collects the frame without data flow analysis, if the method has the standard prologue and epilogues.
     *
     * @param flow the complete control flow, with no jump to an unknown target
     * @return false if it has not, in which case the content of {@code frame} is undefined
     */
    boolean collectStandardFrame(ControlFlowView flow, FrameDescription.Collector frame);
}
