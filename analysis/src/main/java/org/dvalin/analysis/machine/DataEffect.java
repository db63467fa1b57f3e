package org.dvalin.analysis.machine;

/**
 * What one instruction does to registers and stack slots. {@link InstructionSet#decodeDataEffect} overwrites it on each
 * call. Registers are indexes into {@link Abi#registers}.
 */
public final class DataEffect {
    /** As a source or destination: the stack slot at {@link #stackOffset}. */
    public static final int STACK = -1;

    /** The mask of the registers that the instruction writes, in whole or in part. */
    public long writtenRegisters;

    /** The instruction copies the low {@code copySize} bytes of {@code source} to {@code destination}, if not 0. */
    public int copySize;

    public int source;
    public int destination;

    /** The address of the stack operand, relative to the stack pointer before the instruction. */
    public int stackOffset;

    public int stackReadSize;
    public int stackWriteSize;
    /** Whether the instruction writes memory outside the stack operand. */
    public boolean writesHeap;
    /** Whether the instruction computes an address in the frame, through which other code may write. */
    public boolean takesFrameAddress;

    public void clear() {
        writtenRegisters = 0;
        copySize = stackReadSize = stackWriteSize = 0;
        writesHeap = takesFrameAddress = false;
    }

    public void setCopy(int from, int to, int size) {
        source = from;
        destination = to;
        copySize = size;
    }
}
