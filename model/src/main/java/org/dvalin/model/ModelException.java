package org.dvalin.model;

import org.jspecify.annotations.Nullable;

/** Thrown for a call that would make the model inconsistent, or for a model that an output format cannot represent. */
public final class ModelException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception with the message "subject: cause".
     *
     * @param subject the class, method or other element that has the error
     * @param cause the description of the error
     */
    public ModelException(Object subject, String cause) {
        super(subject + ": " + cause);
    }

    /**
     * Creates an exception for an error in a method's code.
     *
     * @param method the method that has the error
     * @param offset the offset in its code
     * @param cause the description of the error
     */
    public ModelException(Method method, long offset, String cause) {
        this(method + (offset < 0 ? "-0x" : "+0x") + Long.toHexString(Math.abs(offset)), cause);
    }

    /** Names are NUL-terminated in every output format, so they must not contain NUL. */
    static String requireName(String name, String kind) {
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw new ModelException(
                    kind + " '" + name.replace("\0", "\\0") + "'", "a name must not be empty or contain NUL");
        }
        return name;
    }

    static <T extends Type> T requireType(@Nullable T type, Object subject) {
        if (type == null) {
            throw new ModelException(subject, "type must not be null");
        }
        return type;
    }

    static int requireNonNegative(int value, Object subject, String parameterName) {
        if (value < 0) {
            throw new ModelException(subject, parameterName + " must be >= 0, got " + value);
        }
        return value;
    }
}
