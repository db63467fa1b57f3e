package org.dvalin.unwind;

/** The available memory of a stopped thread. A walk reads only stacks and signal trampolines. */
public interface Memory {
    /**
     * Tests whether a word is readable.
     *
     * @param address the address of its first byte
     * @return whether all eight bytes can be read
     */
    boolean hasWord(long address);

    /**
     * Reads a little-endian word.
     *
     * @param address an address for which {@link #hasWord} is true
     * @return the 64-bit value
     */
    long word(long address);

    /**
     * Returns the upper bound of a stack. A frame pointer beyond it is not followed.
     *
     * @param stackPointer an address in the stack
     * @return the exclusive end address
     */
    long stackEnd(long stackPointer);
}
