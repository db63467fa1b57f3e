package org.dvalin.reader.model;

import org.jspecify.annotations.Nullable;

/**
 * A unit's abstract instance of a method that it inlines (DWARF 5 section 3.3.8.1). There are hundreds of thousands, so
 * this is more compact than an {@link JavaDie} with children.
 *
 * @param variables the offsets of its variable DIEs
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record AbstractInstance(long offset, long[] variables, Identity identity) {
    /** Identifies the method of an abstract instance. */
    sealed interface Identity {}

    /**
     * GraalVM references the declaration in another unit.
     *
     * @param source the file of its variables; the declaration's unit may have no file table
     */
    record ByReference(long declaration, @Nullable String source) implements Identity {}

    /** dvalin repeats the signature. The types are DIE offsets. */
    record BySignature(
            JavaDie owner,
            String name,
            @Nullable String linkageName,
            long returnType,
            long[] parameterTypes,
            boolean hasReceiver)
            implements Identity {}
}
