package org.dvalin.writer.codeview.records;

import org.dvalin.model.Address;
import org.jspecify.annotations.Nullable;

/**
 * An address as CodeView stores it: a section and offset in an image, or a symbol and addend in an object.
 *
 * @param symbol the relocation target, or null if the address is final
 */
public record CodeViewAddress(@Nullable String symbol, int section, long offset) {
    /** Resolves model addresses for one output. Thread-safe. */
    @FunctionalInterface
    public interface Resolver {
        /** Resolves the start of {@code size} bytes, or throws an exception that names {@code subject}. */
        CodeViewAddress resolve(Address address, int size, Object subject);
    }
}
