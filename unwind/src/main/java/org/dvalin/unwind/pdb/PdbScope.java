package org.dvalin.unwind.pdb;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import org.jspecify.annotations.Nullable;

/** A procedure or an inline site, with the sizes of its records. An address is {@code section << 32 | offset}. */
public final class PdbScope {
    private final String name;
    private final @Nullable PdbScope parent;
    private final int depth;
    private final LongList ranges = new LongArrayList();
    long recordBytes;
    long inlinedCodeBytes;
    int variableCount;
    int locatedVariableCount;
    long locatedBytes;

    PdbScope(String name, @Nullable PdbScope parent) {
        this.name = name;
        this.parent = parent;
        depth = parent == null ? 0 : parent.depth + 1;
    }

    public String name() {
        return name;
    }

    /** Null for a procedure. */
    public @Nullable PdbScope parent() {
        return parent;
    }

    public int depth() {
        return depth;
    }

    /** The start and the end address of each range of code. */
    public LongList ranges() {
        return ranges;
    }

    /** The size of its symbol records, without those of nested inline sites. */
    public long recordBytes() {
        return recordBytes;
    }

    /** The code bytes of the inline sites directly inside it. */
    public long inlinedCodeBytes() {
        return inlinedCodeBytes;
    }

    public int variableCount() {
        return variableCount;
    }

    public int locatedVariableCount() {
        return locatedVariableCount;
    }

    /** The code bytes in which a variable has a location, summed over the variables. */
    public long locatedBytes() {
        return locatedBytes;
    }

    public long computeCodeBytes() {
        long bytes = 0;
        for (int i = 0; i < ranges.size(); i += 2) {
            bytes += ranges.getLong(i + 1) - ranges.getLong(i);
        }
        return bytes;
    }
}
