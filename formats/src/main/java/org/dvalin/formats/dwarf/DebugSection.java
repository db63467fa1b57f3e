package org.dvalin.formats.dwarf;

import java.util.Locale;

/** The debug sections of DWARF 4 and 5. */
public enum DebugSection {
    INFO,
    ABBREV,
    LINE,
    STR,
    LINE_STR,
    STR_OFFSETS,
    ADDR,
    RNGLISTS,
    LOCLISTS,
    ARANGES,
    FRAME,
    RANGES,
    LOC,
    TYPES,
    MACRO,
    /** A GNU extension: the scripts that gdb runs when it loads the file. */
    GDB_SCRIPTS;

    /**
     * Returns the section name.
     *
     * @return the name in an ELF file, such as {@code .debug_info}
     */
    public String sectionName() {
        return ".debug_" + name().toLowerCase(Locale.ROOT);
    }
}
