package org.dvalin.model;

/**
 * The name of a class, interface, array class or foreign type. It may be used before the class is defined, and a class
 * that is never defined stays opaque.
 *
 * <p>As a {@link Type} it is an uncompressed pointer to an object, or for an {@linkplain ClassDef.Kind#ALIAS alias} the
 * aliased type.
 *
 * @param loader the class loader name, which distinguishes classes with the same name; usually empty
 * @param name the dot-separated name, as in {@code java.util.Map$Entry} or {@code int[]}
 */
public record ClassRef(String loader, String name) implements Type, Comparable<ClassRef> {
    public ClassRef {
        ModelException.requireName(name, "class");
        if (!loader.isEmpty()) {
            ModelException.requireName(loader, "loader");
        }
    }

    /**
     * Creates a reference with an empty loader name.
     *
     * @param name the dot-separated class name
     * @return the reference
     * @throws ModelException if {@code name} is empty or contains NUL
     */
    public static ClassRef of(String name) {
        return new ClassRef("", name);
    }

    /**
     * Returns the by-value type.
     *
     * @return the type of an instance stored inline instead of by reference
     */
    public Type.Embedded embedded() {
        return new Type.Embedded(this);
    }

    /**
     * Returns the type of an encoded reference to this class, as the heap stores it.
     *
     * @param encoding how the stored value decodes to an address
     * @return the type, named {@link Type.Encoded#PREFIX} followed by the class name
     */
    public Type.Encoded encoded(ReferenceEncoding encoding) {
        return new Type.Encoded(this, encoding, Type.Encoded.PREFIX + name);
    }

    @Override
    public int compareTo(ClassRef other) {
        int byName = name.compareTo(other.name);
        return byName != 0 ? byName : loader.compareTo(other.loader);
    }

    // Handwritten because the generated equals and hashCode are slow until JIT-compiled, and this is the hottest map
    // key.
    @Override
    public boolean equals(Object other) {
        return other instanceof ClassRef that && name.equals(that.name) && loader.equals(that.loader);
    }

    @Override
    public int hashCode() {
        return name.hashCode() * 31 + loader.hashCode();
    }

    @Override
    public String toString() {
        return loader.isEmpty() ? name : loader + "::" + name;
    }
}
