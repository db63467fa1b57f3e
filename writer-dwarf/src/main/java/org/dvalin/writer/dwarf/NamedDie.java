package org.dvalin.writer.dwarf;

/** An entry for a name index: a DIE that defines a name. */
public final class NamedDie {
    /** What the DIE defines. */
    public enum Kind {
        FUNCTION_OR_VARIABLE,
        TYPE,
        NAMESPACE
    }

    private final Kind kind;
    private final SharedString name;
    private final int dieOffset;

    NamedDie(Kind kind, SharedString name, int dieOffset) {
        this.kind = kind;
        this.name = name;
        this.dieOffset = dieOffset;
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return name.text;
    }

    /** Returns the name's offset in {@code .debug_str}, which is assigned when the unit is appended. */
    public long nameOffset() {
        return name.offset;
    }

    /** Returns the DIE's offset in its unit. */
    public int dieOffset() {
        return dieOffset;
    }
}
