package org.dvalin.model;

/**
 * A numeric, boolean or {@code void} type.
 *
 * @param name the type name, which must not be empty or contain NUL
 * @param kind the encoding of a value
 * @param size the size in bytes: 0 for {@link Kind#VOID}, otherwise from 1 to 64
 */
public record Primitive(String name, Kind kind, int size) implements Type {
    public static final Primitive VOID = new Primitive("void", Kind.VOID, 0);
    public static final Primitive BOOLEAN = new Primitive("boolean", Kind.BOOLEAN, 1);
    public static final Primitive BYTE = new Primitive("byte", Kind.SIGNED_CHARACTER, 1);
    public static final Primitive CHAR = new Primitive("char", Kind.UNSIGNED, 2);
    public static final Primitive SHORT = new Primitive("short", Kind.SIGNED, 2);
    public static final Primitive INT = new Primitive("int", Kind.SIGNED, 4);
    public static final Primitive LONG = new Primitive("long", Kind.SIGNED, 8);
    public static final Primitive FLOAT = new Primitive("float", Kind.FLOAT, 4);
    public static final Primitive DOUBLE = new Primitive("double", Kind.FLOAT, 8);

    /** The encoding of a value. Debuggers print arrays of the character kinds as strings. */
    public enum Kind {
        VOID,
        BOOLEAN,
        SIGNED,
        UNSIGNED,
        SIGNED_CHARACTER,
        UNSIGNED_CHARACTER,
        FLOAT
    }

    public Primitive {
        ModelException.requireName(name, "type");
        if (size < 0 || size > 64 || (size == 0) != (kind == Kind.VOID)) {
            throw new ModelException(name, "a " + kind + " type cannot have " + size + " bytes");
        }
    }

    // Handwritten because the generated equals and hashCode are slow until JIT-compiled.
    @Override
    public boolean equals(Object other) {
        return other instanceof Primitive that && name.equals(that.name) && kind == that.kind && size == that.size;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
