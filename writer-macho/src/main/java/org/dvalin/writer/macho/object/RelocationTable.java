package org.dvalin.writer.macho.object;

import org.dvalin.formats.io.ByteSink;

/** Encodes the {@code relocation_info} entries of one section ({@code mach-o/reloc.h}). */
final class RelocationTable {
    private static final int ENTRY_SIZE = 8;
    private static final int PC_RELATIVE = 1 << 24;
    private static final int LENGTH_4 = 2 << 25;
    private static final int LENGTH_8 = 3 << 25;
    private static final int EXTERNAL = 1 << 27;

    /** Both {@code X86_64_RELOC_BRANCH} and {@code ARM64_RELOC_BRANCH26}. The {@code UNSIGNED} types are 0. */
    private static final int BRANCH = 2 << 28;

    final ByteSink bytes = new ByteSink();

    /** Adds a direct call of the symbol with the index {@code symbol}. */
    void addCall(long offset, int symbol) {
        bytes.u32(offset).u32(symbol | PC_RELATIVE | LENGTH_4 | EXTERNAL | BRANCH);
    }

    /** Adds a 64-bit field that holds an address in the section with the ordinal {@code section}. */
    void addAddress(long offset, int section) {
        bytes.u32(offset).u32(section | LENGTH_8);
    }

    int getCount() {
        return bytes.size() / ENTRY_SIZE;
    }
}
