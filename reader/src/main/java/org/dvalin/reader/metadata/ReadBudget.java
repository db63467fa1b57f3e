package org.dvalin.reader.metadata;

import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/** Bounds the text that is read from a heap, in which any number of references can share one long string. */
final class ReadBudget {
    private static final int CHARACTERS_PER_HEAP_BYTE = 4;

    private final ByteSource heap;
    private long remaining;

    ReadBudget(ByteSource heap) {
        this.heap = heap;
        remaining = CHARACTERS_PER_HEAP_BYTE * heap.size();
    }

    /** Counts {@code text} against the budget and returns it. */
    @Nullable
    String charge(@Nullable String text) {
        remaining -= text == null ? 0 : text.length();
        if (remaining < 0) {
            throw new BadInputException(
                    heap, "the names are longer in total than " + CHARACTERS_PER_HEAP_BYTE + " times the section");
        }
        return text;
    }
}
