package org.dvalin.formats;

import java.lang.reflect.Field;

/** Formats a constant with its name from the specification, for messages. */
public final class ConstantNames {
    private ConstantNames() {}

    /** The name of the constant in {@code holder} that starts with {@code prefix} and has this value. */
    public static String of(Class<?> holder, String prefix, long value) {
        try {
            for (Field field : holder.getFields()) {
                if (field.getName().startsWith(prefix) && field.getLong(null) == value) {
                    return field.getName();
                }
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
        return prefix + "0x" + Long.toHexString(value);
    }
}
