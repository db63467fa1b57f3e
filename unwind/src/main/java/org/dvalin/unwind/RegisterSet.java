package org.dvalin.unwind;

/** Mutable registers, reusable across threads of a dump or samples. */
public final class RegisterSet implements Registers {
    /** The exclusive upper bound of the integer register numbers of both architectures. */
    public static final int COUNT = 32;

    private final long[] values = new long[COUNT];
    private int knownMask;
    private long pc;

    /**
     * Marks all registers as unknown and sets the program counter.
     *
     * @param newPc the program counter
     * @return this set
     */
    public RegisterSet reset(long newPc) {
        pc = newPc;
        knownMask = 0;
        return this;
    }

    /**
     * Sets a register.
     *
     * @param number a DWARF register number less than {@link #COUNT}
     * @param value the register's value
     * @return this set
     */
    public RegisterSet set(int number, long value) {
        values[number] = value;
        knownMask |= 1 << number;
        return this;
    }

    void invalidate(int number) {
        knownMask &= ~(1 << number);
    }

    void setPc(long newPc) {
        pc = newPc;
    }

    void copyFrom(Registers source) {
        reset(source.pc());
        for (int number = 0; number < COUNT; number++) {
            if (source.has(number)) {
                set(number, source.get(number));
            }
        }
    }

    @Override
    public long pc() {
        return pc;
    }

    @Override
    public boolean has(int number) {
        return number >= 0 && number < COUNT && (knownMask & 1 << number) != 0;
    }

    @Override
    public long get(int number) {
        return values[number];
    }
}
