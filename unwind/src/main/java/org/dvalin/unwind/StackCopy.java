package org.dvalin.unwind;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

/** A contiguous copy of part of a stack, as a profiler records it. An instance is reusable across samples. */
public final class StackCopy implements Memory {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] bytes = {};
    private long start;
    private long lastWord = -1;

    /**
     * Sets the contents of this memory.
     *
     * @param address the runtime address of the first byte
     * @param copy the stack's bytes; the array is not copied
     * @param length the number of valid bytes in {@code copy}
     * @return this memory
     * @throws IndexOutOfBoundsException if {@code length} is negative or exceeds the array
     */
    public StackCopy wrap(long address, byte[] copy, int length) {
        Objects.checkFromIndexSize(0, length, copy.length);
        bytes = copy;
        // No user stack is in the upper half of the address space, so signed comparisons suffice.
        boolean isUserAddress = address >= 0 && address + length >= 0;
        start = isUserAddress ? address : 0;
        lastWord = start + (isUserAddress ? length : 0) - Long.BYTES;
        return this;
    }

    @Override
    public boolean hasWord(long address) {
        return address >= start && address <= lastWord;
    }

    @Override
    public long word(long address) {
        return (long) WORD.get(bytes, (int) (address - start));
    }

    @Override
    public long stackEnd(long stackPointer) {
        return lastWord + Long.BYTES;
    }
}
