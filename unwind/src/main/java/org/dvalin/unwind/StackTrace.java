package org.dvalin.unwind;

import java.util.Arrays;
import java.util.Objects;

/** The addresses that a walk found, innermost first. Each walk overwrites it, so that walking allocates nothing. */
public final class StackTrace {
    private static final byte EXACT = 1;
    private static final byte GUESSED = 2;

    final long[] addresses;
    /** Few frames have a flag, so a fast walk writes none, and only those before {@link #flaggedEnd} are cleared. */
    private final byte[] flags;

    private int flaggedEnd;
    int size;

    /**
     * Creates an empty trace.
     *
     * @param maxDepth the capacity in frames
     * @throws IllegalArgumentException if {@code maxDepth < 1}
     */
    public StackTrace(int maxDepth) {
        if (maxDepth < 1) {
            throw new IllegalArgumentException("maxDepth must be >= 1, got " + maxDepth);
        }
        addresses = new long[maxDepth];
        flags = new byte[maxDepth];
    }

    /**
     * Returns the depth of the trace.
     *
     * @return the number of frames
     */
    public int size() {
        return size;
    }

    /**
     * Returns the address at which a frame resumes.
     *
     * @param frame the frame index, 0 for the innermost
     * @return its return address, or its next instruction if it was interrupted
     * @throws IndexOutOfBoundsException if {@code frame} is out of range
     */
    public long address(int frame) {
        return addresses[Objects.checkIndex(frame, size)];
    }

    /**
     * Returns the address at which to symbolize a frame. For a return address it is one less, inside the call, since
     * the next instruction may belong to another line or function.
     *
     * @param frame the frame index, 0 for the innermost
     * @return an address inside the frame's current instruction
     * @throws IndexOutOfBoundsException if {@code frame} is out of range
     */
    public long codeAddress(int frame) {
        return isExact(frame) ? address(frame) : address(frame) - 1;
    }

    /** Whether the frame was found without tables. Frames that have no frame pointer may be missing before it. */
    public boolean isGuessed(int frame) {
        return (flags[Objects.checkIndex(frame, size)] & GUESSED) != 0;
    }

    /** A copy of the addresses. */
    public long[] toArray() {
        return Arrays.copyOf(addresses, size);
    }

    /** Clears the trace and sets its innermost frame. */
    public void start(long pc) {
        if (flaggedEnd > 0) {
            Arrays.fill(flags, 0, flaggedEnd, (byte) 0);
            flaggedEnd = 0;
        }
        addresses[0] = pc;
        size = 1;
    }

    /** Adds a return address, unless the trace is full. */
    public boolean add(long address) {
        if (size == addresses.length) {
            return false;
        }
        addresses[size++] = address;
        return true;
    }

    boolean isExact(int frame) {
        return frame == 0 || (flags[frame] & EXACT) != 0;
    }

    void markExact(int frame) {
        setFlag(frame, EXACT);
    }

    void markGuessed(int frame) {
        setFlag(frame, GUESSED);
    }

    private void setFlag(int frame, byte flag) {
        flags[frame] |= flag;
        flaggedEnd = Math.max(flaggedEnd, frame + 1);
    }
}
