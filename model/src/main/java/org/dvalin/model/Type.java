package org.dvalin.model;

/**
 * The type of a field, variable or result. Types are values with structural equality.
 *
 * <p>As in Java, a {@link ClassRef} denotes a reference to an object. {@link Embedded} is the object itself.
 */
public sealed interface Type permits Primitive, ClassRef, Type.Embedded, Type.Pointer, Type.Encoded, Type.Array {
    /**
     * Returns the type of a raw pointer to this type.
     *
     * @return a {@link Pointer}, or the {@link ClassRef} if this type is {@link Embedded}
     * @throws ModelException if pointers and arrays would nest more than 255 deep
     */
    default Type pointer() {
        return this instanceof Embedded embedded ? embedded.target() : new Pointer(this);
    }

    /**
     * An object or struct stored by value.
     *
     * @param target its class
     */
    record Embedded(ClassRef target) implements Type {
        public Embedded {
            ModelException.requireType(target, "embedded class");
        }
    }

    /**
     * A raw pointer. Create one with {@link Type#pointer}.
     *
     * @param target the pointee type, which must not be {@link Embedded}
     */
    record Pointer(Type target) implements Type {
        public Pointer {
            if (target instanceof Embedded embedded) {
                throw new ModelException(embedded.target(), "the class itself is the type of a pointer to it");
            }
            requireBoundedNesting(ModelException.requireType(target, "pointer target"));
        }
    }

    /**
     * A reference that must be decoded to obtain an address.
     *
     * @param target the referenced class
     * @param encoding how the stored value decodes to an address
     * @param name the name of the pointee type in debuggers
     */
    record Encoded(ClassRef target, ReferenceEncoding encoding, String name) implements Type {
        /** The prefix of the default name, as in {@code _z_.java.lang.String}. */
        public static final String PREFIX = "_z_.";

        public Encoded {
            ModelException.requireName(name, "type");
            ModelException.requireType(target, name);
        }

        public boolean hasDefaultName() {
            return name.length() == PREFIX.length() + target.name().length()
                    && name.startsWith(PREFIX)
                    && name.endsWith(target.name());
        }
    }

    /**
     * An array stored by value.
     *
     * @param element the element type
     * @param length the element count, or {@link #UNKNOWN_LENGTH}
     */
    record Array(Type element, int length) implements Type {
        /** The length of an array whose element count is stored in a sibling field at run time. */
        public static final int UNKNOWN_LENGTH = -1;

        public Array {
            if (length < UNKNOWN_LENGTH) {
                throw new ModelException("array of " + element, "length must be >= 0 or UNKNOWN_LENGTH, got " + length);
            }
            requireBoundedNesting(ModelException.requireType(element, "array element"));
        }
    }

    /** Types are compared, printed and written recursively, so unbounded nesting would overflow the stack. */
    private static void requireBoundedNesting(Type type) {
        int limit = 255;
        Type inner = type;
        for (int depth = 1; inner instanceof Pointer || inner instanceof Array; depth++) {
            if (depth == limit) {
                throw new ModelException("a type", "pointers and arrays nest deeper than the limit of " + limit);
            }
            inner = inner instanceof Pointer pointer ? pointer.target() : ((Array) inner).element();
        }
    }
}
