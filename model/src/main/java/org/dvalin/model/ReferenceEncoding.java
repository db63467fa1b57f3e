package org.dvalin.model;

import org.jspecify.annotations.Nullable;

/**
 * The encoding of a stored reference, which decodes to the address {@code base + ((stored >>> tagBits) << shift)}.
 *
 * @param size the size of a stored reference in bytes, 4 or 8
 * @param base the heap base register, or null if the base is zero
 * @param tagBits the number of low bits to discard, from 0 to 31
 * @param shift the compression shift, from 0 to 31
 */
public record ReferenceEncoding(int size, @Nullable Register base, int tagBits, int shift) {
    /**
     * The name of an optional {@linkplain ProgramBuilder#global global} of type {@code long} at a fixed address. While it
     * is positive, it holds the value that the base register has in Java frames. Debuggers then read statics and
     * references through it, which works in every frame.
     */
    public static final String BASE_GLOBAL = "__heap_base";

    public ReferenceEncoding {
        if ((size != 4 && size != 8) || tagBits < 0 || tagBits > 31 || shift < 0 || shift > 31) {
            throw new ModelException(
                    "reference encoding",
                    "size must be 4 or 8, and tagBits and shift from 0 to 31, got size " + size + ", tagBits " + tagBits
                            + ", shift " + shift);
        }
    }

    /**
     * Creates the encoding of uncompressed heap-relative references.
     *
     * @param base the heap base register
     * @return an 8-byte encoding without tag bits or shift
     */
    public static ReferenceEncoding relativeTo(Register base) {
        return new ReferenceEncoding(Architecture.WORD_SIZE, base, 0, 0);
    }
}
