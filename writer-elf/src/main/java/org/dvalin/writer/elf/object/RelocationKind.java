package org.dvalin.writer.elf.object;

import static org.dvalin.formats.elf.Elf.*;

/** The emitted relocations, with their type on each architecture (x86-64 psABI 4.4; AAELF64). */
enum RelocationKind {
    /** Modifies nothing, but prevents its target from being garbage-collected. */
    NONE(R_X86_64_NONE, R_AARCH64_NONE),
    ADDRESS(R_X86_64_64, R_AARCH64_ABS64),
    SECTION_OFFSET(R_X86_64_32, R_AARCH64_ABS32),
    PC_RELATIVE(R_X86_64_PC32, R_AARCH64_PREL32),
    CALL(R_X86_64_PLT32, R_AARCH64_CALL26);

    private final int x64Type;
    private final int aarch64Type;

    RelocationKind(int x64Type, int aarch64Type) {
        this.x64Type = x64Type;
        this.aarch64Type = aarch64Type;
    }

    int getType(int machine) {
        return machine == EM_X86_64 ? x64Type : aarch64Type;
    }
}
