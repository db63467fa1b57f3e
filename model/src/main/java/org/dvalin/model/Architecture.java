package org.dvalin.model;

import org.jspecify.annotations.Nullable;

/** A 64-bit little-endian instruction set architecture. */
public enum Architecture {
    X86_64,
    AARCH64;

    /** The size of an address, in bytes. */
    public static final int WORD_SIZE = 8;

    private static final @Nullable Register[] X86_64_REGISTERS = indexByNumber(X64Register.values());
    private static final @Nullable Register[] AARCH64_REGISTERS = indexByNumber(AArch64Register.values());

    private static @Nullable Register[] indexByNumber(Register[] registers) {
        @Nullable Register[] table = new Register[128];
        for (Register register : registers) {
            table[register.number()] = register;
        }
        return table;
    }

    /** Returns the register with this {@linkplain Register#number DWARF number}, or null. */
    public @Nullable Register findRegister(long number) {
        @Nullable Register[] table = this == X86_64 ? X86_64_REGISTERS : AARCH64_REGISTERS;
        return number >= 0 && number < table.length ? table[(int) number] : null;
    }

    public Register stackPointer() {
        return this == X86_64 ? X64Register.RSP : AArch64Register.SP;
    }

    public Register framePointer() {
        return this == X86_64 ? X64Register.RBP : AArch64Register.X29;
    }

    /** The register whose rule in a {@link FrameState} locates the return address. */
    public Register returnAddress() {
        return this == X86_64 ? X64Register.RIP : AArch64Register.X30;
    }
}
