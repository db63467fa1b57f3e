package org.dvalin.unwind;

/** The integer registers of a stopped thread, by their {@linkplain org.dvalin.model.Register#number DWARF numbers}. */
public interface Registers {
    /**
     * Returns the program counter.
     *
     * @return the address of the next instruction to execute
     */
    long pc();

    /**
     * Tests whether a register is known. A walk needs at least the stack pointer.
     *
     * @param number a DWARF register number
     * @return whether {@link #get} is valid for it
     */
    boolean has(int number);

    /**
     * Reads a register.
     *
     * @param number a DWARF register number for which {@link #has} is true
     * @return the register's value
     */
    long get(int number);
}
