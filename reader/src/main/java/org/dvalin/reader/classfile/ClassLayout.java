package org.dvalin.reader.classfile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Field;
import org.dvalin.model.Location;
import org.dvalin.model.ModelException;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.StaticField;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/**
 * Receives the field offsets and locations of a class, which only its compiler knows. An instance field without an
 * offset is omitted, and a static field without a location is shown as optimized out.
 */
public final class ClassLayout {
    private final ClassFile file;
    private final ClassBuilder builder;
    private final Map<String, Integer> offsets = new HashMap<>();
    private final Map<String, Location> locations = new HashMap<>();

    ClassLayout(ClassFile file, ClassBuilder builder) {
        this.file = file;
        this.builder = builder;
    }

    /**
     * Returns the class's name.
     *
     * @return the binary name, such as {@code shop.Cart$Line}
     */
    public String name() {
        return file.name();
    }

    /**
     * Lists the instance fields.
     *
     * @return the names of the declared instance fields, without inherited ones
     */
    public List<String> fields() {
        return getFieldNames(false);
    }

    /**
     * Lists the static fields.
     *
     * @return the names of the declared static fields
     */
    public List<String> staticFields() {
        return getFieldNames(true);
    }

    /**
     * Sets the offset of an instance field.
     *
     * @param name one of {@link #fields}
     * @param offset the offset from the start of the object, in bytes
     * @return this layout
     * @throws ModelException unless exactly one instance field has this name
     */
    public ClassLayout field(String name, int offset) {
        offsets.put(requireField(name, false), offset);
        return this;
    }

    /**
     * Sets the location of a static field.
     *
     * @param name one of {@link #staticFields}
     * @param location the location of the field's value
     * @return this layout
     * @throws ModelException unless exactly one static field has this name
     */
    public ClassLayout staticField(String name, Location location) {
        locations.put(requireField(name, true), location);
        return this;
    }

    /**
     * Returns the underlying builder, to set a size, an object header or fields that are not in the class file.
     *
     * @return the model's builder for this class
     */
    public ClassBuilder builder() {
        return builder;
    }

    void addFields(@Nullable ReferenceEncoding references) {
        // A class file may have two fields with the same name and different types.
        if (file.fields().stream().map(ClassFile.FieldInfo::name).distinct().count()
                < file.fields().size()) {
            builder.uncheckedFields();
        }
        for (ClassFile.FieldInfo field : file.fields()) {
            Type type =
                    references != null && field.type() instanceof ClassRef ref ? ref.encoded(references) : field.type();
            Integer offset = offsets.get(field.name());
            if (field.isStatic()) {
                builder.staticField(new StaticField(
                        field.name(), type, locations.getOrDefault(field.name(), field.constant()), field.access()));
            } else if (offset != null) {
                builder.field(new Field(field.name(), type, offset, field.access()));
            }
        }
    }

    private List<String> getFieldNames(boolean isStatic) {
        return file.fields().stream()
                .filter(field -> field.isStatic() == isStatic)
                .map(ClassFile.FieldInfo::name)
                .toList();
    }

    private String requireField(String name, boolean isStatic) {
        long count = file.fields().stream()
                .filter(field -> field.isStatic() == isStatic && field.name().equals(name))
                .count();
        if (count != 1) {
            String kind = isStatic ? " static" : " instance";
            throw new ModelException(name(), "has " + count + kind + " fields named '" + name + "'");
        }
        return name;
    }
}
