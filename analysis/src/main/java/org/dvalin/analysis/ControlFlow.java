package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.BitSet;
import org.dvalin.analysis.machine.ControlFlowView;
import org.dvalin.analysis.machine.DecodedInstruction;

/** The instructions and jumps that {@link FlowTracer} found in one method. An instance is reused across methods. */
final class ControlFlow implements ControlFlowView {
    // The values in kinds.
    static final byte PLAIN = DecodedInstruction.PLAIN;
    static final byte CALL = DecodedInstruction.CALL;
    static final byte RETURN = DecodedInstruction.RETURN;
    static final byte STACK = DecodedInstruction.STACK;
    static final byte NO_FALL_THROUGH = DecodedInstruction.NO_FALL_THROUGH;
    static final byte BRANCH = DecodedInstruction.BRANCH;
    static final byte MARKER_NOP = DecodedInstruction.MARKER_NOP;

    static final int ENDS_BLOCK = RETURN | NO_FALL_THROUGH | BRANCH;

    /** For each offset, the kind of instruction that starts there; zero if none does. */
    byte[] kinds = new byte[1024];
    /** The unsorted offsets of the returns and of the instructions that change the stack pointer. */
    final IntArrayList stackEvents = new IntArrayList();
    /** The start offsets of code that no jump reaches: exception handlers. */
    final IntArrayList handlers = new IntArrayList();
    /** The end offsets of the linearly decoded instruction sequences. */
    final IntArrayList runEnds = new IntArrayList();
    /** The handlers, and the targets of jumps. */
    final BitSet targets = new BitSet();

    int size;
    /** Whether the code is free of overlapping or invalid instructions. If false, all other fields are undefined. */
    boolean wellFormed;
    /** Whether every byte is classified as code, padding or a jump table. */
    boolean complete;
    /** Whether a jump's target is unknown, and so may be inside the method. */
    boolean hasUnknownJump;

    /** For each jump, its end offset in the upper 32 bits and its target in the lower 32 bits. */
    long[] jumps = new long[256];

    int jumpCount;

    void reset(int newSize) {
        if (kinds.length <= newSize) {
            kinds = new byte[newSize + newSize / 2 + 1];
        }
        Arrays.fill(kinds, 0, newSize + 1, (byte) 0);
        size = newSize;
        stackEvents.clear();
        handlers.clear();
        runEnds.clear();
        targets.clear();
        jumpCount = 0;
        wellFormed = complete = true;
        hasUnknownJump = false;
    }

    void addJump(int jumpEnd, int target) {
        if (jumpCount == jumps.length) {
            jumps = Arrays.copyOf(jumps, 2 * jumpCount);
        }
        jumps[jumpCount++] = (long) jumpEnd << Integer.SIZE | target;
        targets.set(target);
    }

    /** Returns the mask of the kinds of all instructions that start in {@code [start, end)}. */
    int collectKinds(int start, int end) {
        int found = 0;
        for (int offset = start; offset < end; offset++) {
            found |= kinds[offset];
        }
        return found;
    }

    /** Whether the instructions at {@code first} and {@code second >= first} are in the same basic block. */
    boolean isSameBlock(int first, int second) {
        int target = targets.nextSetBit(first + 1);
        return (target < 0 || target > second) && (collectKinds(first, second) & ENDS_BLOCK) == 0;
    }

    @Override
    public int findTarget(int offset) {
        return targets.nextSetBit(offset);
    }

    @Override
    public IntList sortStackEvents() {
        IntArrays.unstableSort(stackEvents.elements(), 0, stackEvents.size());
        return stackEvents;
    }

    @Override
    public int findInstructionFrom(int offset) {
        int next = offset;
        while (next < size && kinds[next] == 0) {
            next++;
        }
        return next;
    }

    /** Returns the last instruction that starts before {@code offset}, which must be positive. */
    int findInstructionBefore(int offset) {
        int previous = offset - 1;
        while (kinds[previous] == 0) {
            previous--;
        }
        return previous;
    }
}
