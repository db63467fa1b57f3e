package org.dvalin.writer.dwarf;

import org.dvalin.formats.dwarf.DebugSection;

/**
 * Receives the fields of an object file's DWARF that depend on linking, in offset order within each section. Each
 * method returns the value to store in the field: 0 if the format's relocations hold the addend, as ELF's RELA does, or
 * the addend if the field holds it, as in Mach-O.
 */
public interface RelocationSink {
    /** Adds the 64-bit field at {@code offset} in {@code section}: the address of {@code symbol} plus {@code addend}. */
    long addSymbolReference(DebugSection section, long offset, String symbol, long addend);

    /** Adds the 32-bit field at {@code offset} in {@code section}: offset {@code addend} in this object's {@code target}. */
    long addSectionReference(DebugSection section, long offset, DebugSection target, long addend);
}
