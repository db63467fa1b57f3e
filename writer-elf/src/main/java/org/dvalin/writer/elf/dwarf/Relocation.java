package org.dvalin.writer.elf.dwarf;

import org.dvalin.formats.dwarf.DebugSection;

/** A field in a section that the linker must relocate. The field's content is zero. */
public sealed interface Relocation {
    /**
     * Returns the position of the field.
     *
     * @return its offset in the section
     */
    long offset();

    /**
     * Returns the addend.
     *
     * @return the constant that is added to the target's value
     */
    long addend();

    /**
     * The 64-bit address of a symbol, plus the addend.
     *
     * @param offset the offset of the field in its section
     * @param symbol the name of the target symbol
     * @param addend the offset from the symbol
     */
    record ToSymbol(
            @Override long offset, String symbol, @Override long addend) implements Relocation {}

    /**
     * The 32-bit output offset of this object's contribution to a section, plus the addend.
     *
     * @param offset the offset of the field in its section
     * @param section the target section
     * @param addend the offset in this object's contribution
     */
    record ToSection(
            @Override long offset,
            DebugSection section,
            @Override long addend) implements Relocation {}
}
