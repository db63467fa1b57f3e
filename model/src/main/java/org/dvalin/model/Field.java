package org.dvalin.model;

/**
 * An instance field.
 *
 * @param name the field name, which must not be empty or contain NUL
 * @param type the field type
 * @param offset the non-negative byte offset from the start of the object
 * @param access the accessibility
 */
public record Field(String name, Type type, int offset, Access access) {
    public Field {
        ModelException.requireName(name, "field");
        ModelException.requireType(type, name);
        ModelException.requireNonNegative(offset, name, "offset");
    }
}
