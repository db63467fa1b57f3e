package org.dvalin.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes one class inside {@link ProgramBuilder#defineClass}. */
public final class ClassBuilder {
    private final ClassRef ref;
    private final ClassTable classes;
    private final Set<String> fieldNames = new HashSet<>();
    private final List<Field> fields = new ArrayList<>();
    private final List<StaticField> statics = new ArrayList<>();
    private ClassDef.Kind kind = ClassDef.Kind.CLASS;
    private @Nullable String source;
    private int size = ClassDef.DERIVED_SIZE;
    private @Nullable ClassRef superclass;
    private @Nullable Type aliasOf;
    private boolean checksFields = true;

    ClassBuilder(ClassRef ref, ClassTable classes) {
        this.ref = ref;
        this.classes = classes;
    }

    /**
     * Disables the checks for duplicate field names and for fields beyond the class size. Importers need this to
     * preserve what a file declares: an obfuscated class file, for example, may have two fields with the same name.
     *
     * @return this builder
     */
    public ClassBuilder uncheckedFields() {
        checksFields = false;
        return this;
    }

    boolean checksFields() {
        return checksFields;
    }

    /**
     * Returns the class being defined, for members of its own type.
     *
     * @return a reference to the class
     */
    public ClassRef self() {
        return ref;
    }

    /**
     * Sets the kind of the class.
     *
     * @param newKind the kind; {@link ClassDef.Kind#CLASS} by default
     * @return this builder
     */
    public ClassBuilder kind(ClassDef.Kind newKind) {
        kind = newKind;
        return this;
    }

    /**
     * Defines the class as an alias (a typedef), as for a foreign pointer. An alias has no superclass or instance
     * fields.
     *
     * @param type the aliased type
     * @return this builder
     * @throws ModelException if {@code type} is null
     */
    public ClassBuilder aliasOf(Type type) {
        aliasOf = ModelException.requireType(type, ref);
        return kind(ClassDef.Kind.ALIAS);
    }

    /**
     * Sets the source file.
     *
     * @param path absolute, or relative to the program's source root
     * @return this builder
     * @throws ModelException if {@code path} is empty or contains NUL
     */
    public ClassBuilder source(String path) {
        source = ModelException.requireName(path, "source file");
        return this;
    }

    /**
     * Sets the instance size. By default it is derived from the superclass and the fields.
     *
     * @param bytes the size in bytes, excluding array elements
     * @return this builder
     * @throws ModelException if {@code bytes} is negative or a field extends beyond it
     */
    public ClassBuilder size(int bytes) {
        ModelException.requireNonNegative(bytes, ref, "the size");
        fields.forEach(field -> requireInside(bytes, field));
        size = bytes;
        return this;
    }

    /**
     * Sets the superclass.
     *
     * @param parent the class that this one extends; for the root class, the object header
     * @return this builder
     */
    public ClassBuilder superclass(ClassRef parent) {
        superclass = parent;
        return this;
    }

    /**
     * Adds a public instance field.
     *
     * @param name the field name
     * @param type the field type
     * @param offset the byte offset from the start of the object
     * @return this builder
     * @throws ModelException if {@code name} is invalid or a duplicate, {@code offset} is negative, or the field
     *     extends beyond the class size
     */
    public ClassBuilder field(String name, Type type, int offset) {
        return field(new Field(name, type, offset, Access.PUBLIC));
    }

    /**
     * Adds an instance field.
     *
     * @param field the field
     * @return this builder
     * @throws ModelException if the name is a duplicate or the field extends beyond the class size
     */
    public ClassBuilder field(Field field) {
        requireInside(size, field);
        // Implementors from different class loaders may have the same name.
        requireNewName(kind == ClassDef.Kind.INTERFACE ? field.name() + " of " + field.type() : field.name());
        fields.add(field);
        return this;
    }

    private void requireNewName(String name) {
        if (checksFields && !fieldNames.add(name)) {
            throw new ModelException(ref, "field '" + name + "' is defined twice");
        }
    }

    private void requireInside(int classSize, Field field) {
        if (!checksFields || classSize == ClassDef.DERIVED_SIZE) {
            return;
        }
        // A class that is not defined yet may become an alias of any size.
        Type type = field.type();
        while (type instanceof Type.Array array) {
            type = array.element();
        }
        boolean isUndefined = type instanceof ClassRef name && !name.equals(ref) && classes.get(name) == null;
        requireInside(ref, classSize, field, isUndefined ? 0 : SizeResolver.sizeOf(field.type(), classes::get));
    }

    static void requireInside(ClassRef owner, int classSize, Field field, int fieldSize) {
        if (classSize != ClassDef.DERIVED_SIZE && (long) field.offset() + fieldSize > classSize) {
            throw new ModelException(
                    owner,
                    "field '" + field.name() + "' at offset " + field.offset() + " ends past the size " + classSize);
        }
    }

    /**
     * Adds a public static field.
     *
     * @param name the field name
     * @param type the field type
     * @param location the location of the value
     * @return this builder
     * @throws ModelException if {@code name} is invalid or a duplicate, or {@code location} is a {@link
     *     Location.InFrame} or {@link Location.Decoded}
     */
    public ClassBuilder staticField(String name, Type type, Location location) {
        return staticField(new StaticField(name, type, location, Access.PUBLIC));
    }

    /**
     * Adds a static field.
     *
     * @param field the field
     * @return this builder
     * @throws ModelException if the name is a duplicate
     */
    public ClassBuilder staticField(StaticField field) {
        requireNewName(field.name());
        statics.add(field);
        return this;
    }

    /**
     * Defines the class as an array class, by adding the fields {@code len} and {@code data}.
     *
     * @param element the element type
     * @param lengthOffset the byte offset of the {@code int} length
     * @param dataOffset the byte offset of the first element
     * @return this builder
     * @throws ModelException if an offset is negative, or a field is a duplicate or extends beyond the class size
     */
    public ClassBuilder arrayOf(Type element, int lengthOffset, int dataOffset) {
        return field("len", Primitive.INT, lengthOffset)
                .field("data", new Type.Array(element, Type.Array.UNKNOWN_LENGTH), dataOffset);
    }

    /**
     * Defines the class as an interface, and adds an implementing class.
     *
     * @param implementor a class that implements the interface
     * @return this builder
     * @throws ModelException if {@code implementor} was already added
     */
    public ClassBuilder implementor(ClassRef implementor) {
        return kind(ClassDef.Kind.INTERFACE).field("_" + implementor.name(), implementor.embedded(), 0);
    }

    ClassDef build() {
        boolean alias = kind == ClassDef.Kind.ALIAS;
        if (alias != (aliasOf != null) || (alias && (superclass != null || !fields.isEmpty()))) {
            throw new ModelException(ref, "an alias must have an aliasOf type, and no superclass or fields");
        }
        if (kind == ClassDef.Kind.INTERFACE
                && (superclass != null || fields.stream().anyMatch(field -> field.offset() != 0))) {
            throw new ModelException(ref, "an interface has no superclass, and its fields are all at offset 0");
        }
        return new ClassDef(
                ref, kind, source, alias ? ClassDef.DERIVED_SIZE : size, superclass, aliasOf, fields, statics);
    }
}
