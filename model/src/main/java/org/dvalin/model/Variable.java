package org.dvalin.model;

/** A parameter or local variable of one {@link Method}. */
public final class Variable {
    /** The role of a variable in its method. */
    public enum Kind {
        /** The parameter {@code this}. */
        RECEIVER,
        PARAMETER,
        LOCAL
    }

    private final int index;
    private final Kind kind;
    private final String name;
    private final Type type;
    private final int line;

    Variable(int index, Kind kind, String name, Type type, int line) {
        this.index = index;
        this.kind = kind;
        this.name = name;
        this.type = type;
        this.line = line;
    }

    /**
     * Returns the index.
     *
     * @return the position in {@link Method#variables}
     */
    public int index() {
        return index;
    }

    /**
     * Returns the kind.
     *
     * @return whether this is the receiver, another parameter or a local
     */
    public Kind kind() {
        return kind;
    }

    /**
     * Returns the name.
     *
     * @return the source name, which need not be unique in the method
     */
    public String name() {
        return name;
    }

    /**
     * Returns the type.
     *
     * @return the declared type
     */
    public Type type() {
        return type;
    }

    /**
     * Returns the declaration line.
     *
     * @return the line in the method's source file, or 0 if unknown
     */
    public int line() {
        return line;
    }

    @Override
    public String toString() {
        return name;
    }
}
