package org.dvalin.formats;

/**
 * Thrown for a malformed or unsupported input file. The message is one line with the file, the offset if known, and the
 * cause.
 */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception for an error without an offset.
     *
     * @param source the file or section
     * @param cause the description of the error
     */
    public BadInputException(Object source, String cause) {
        super(source + ": " + cause);
    }

    /**
     * Creates an exception for an error at an offset.
     *
     * @param source the file or section
     * @param offset the byte offset in {@code source}
     * @param cause the description of the error
     */
    public BadInputException(Object source, long offset, String cause) {
        this(source + "+0x" + Long.toHexString(offset), cause);
    }
}
