package org.dvalin.model;

import org.jspecify.annotations.Nullable;

/**
 * A static field of a class, or a global variable of the program.
 *
 * @param name the name, which must not be empty or contain NUL
 * @param type the type
 * @param location the location of the value, not a {@link Location.InFrame} or {@link Location.Decoded}; null if the
 *     field has no storage
 * @param access the accessibility
 */
public record StaticField(String name, Type type, @Nullable Location location, Access access) {
    public StaticField {
        ModelException.requireName(name, "static field");
        ModelException.requireType(type, name);
        if (location instanceof Location.InFrame || location instanceof Location.Decoded) {
            throw new ModelException(name, "a static field cannot be located in a stack frame");
        }
    }
}
