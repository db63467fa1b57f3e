package org.dvalin.model;

/** A machine register. */
public sealed interface Register permits X64Register, AArch64Register {
    /**
     * Returns the DWARF register number.
     *
     * @return the number that the architecture's ELF ABI assigns for debug and unwind info
     */
    int number();

    /**
     * Returns the register name.
     *
     * @return the name in upper case, such as {@code RAX}
     */
    String name();

    /**
     * Returns the architecture.
     *
     * @return the architecture that has this register
     */
    Architecture architecture();
}
