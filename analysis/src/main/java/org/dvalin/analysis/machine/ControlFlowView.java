package org.dvalin.analysis.machine;

import it.unimi.dsi.fastutil.ints.IntList;

/** The part of a method's control flow that an {@link InstructionSet} needs to match a prologue and epilogues. */
public interface ControlFlowView {
    /** The offset of the first instruction at or after {@code offset}, or the method's size. */
    int findInstructionFrom(int offset);

    /** The first jump target or exception handler at or after {@code offset}, or -1. */
    int findTarget(int offset);

    /** The ascending offsets of the returns and of the instructions that change the stack pointer. */
    IntList sortStackEvents();
}
