package org.dvalin.writer.dwarf;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/** A DIE of the current unit that may be referenced before it is written. */
final class DieLabel {
    /** The unit-relative offset, or 0 until the DIE is written. */
    int offset;

    /** The positions of the references to patch when the label is bound. */
    @Nullable
    IntArrayList forwardReferences;

    boolean isBound() {
        return offset != 0;
    }
}
