package org.dvalin.reader.dwarf;

import org.jspecify.annotations.Nullable;

/** Finds the parts of a binary's DWARF that are stored in other files. Each method returns null if not found. */
public interface ExternalDwarfResolver {
    /** Resolves no external files. */
    ExternalDwarfResolver NONE = new ExternalDwarfResolver() {};

    /** Finds the supplementary file, to which dwz moves DIEs that binaries share (DWARF 5 section 7.3.6). */
    default @Nullable DwarfFile findSupplementaryFile() {
        return null;
    }

    /** Finds the split unit that contains the DIEs of {@code skeleton} (DWARF 5 section 7.3.2). */
    default @Nullable DwarfUnit findSplitUnit(SkeletonUnit skeleton) {
        return null;
    }
}
