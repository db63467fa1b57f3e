package org.dvalin.reader.dwarf;

import org.jspecify.annotations.Nullable;

/**
 * The attributes of a unit's root DIE that apply to the whole unit.
 *
 * @param language a {@code DW_LANG_} constant, or 0
 * @param directory {@code DW_AT_comp_dir}, or empty
 * @param lineTable the offset in {@code .debug_line}, or {@link DieCursor#NO_OFFSET}
 * @param baseAddress the address that range and location lists are relative to
 */
public record UnitRoot(
        int language,
        @Nullable String name,
        String directory,
        @Nullable String producer,
        long lineTable,
        long baseAddress,
        Bases bases) {

    /** The offsets of the unit's tables, for indexed forms. Each is 0 if its attribute is absent. */
    public record Bases(long strings, long addresses, long rangeLists, long locationLists) {}
}
