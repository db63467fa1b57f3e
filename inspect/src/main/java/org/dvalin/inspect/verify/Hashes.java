package org.dvalin.inspect.verify;

import it.unimi.dsi.fastutil.HashCommon;
import org.jspecify.annotations.Nullable;

/** 64-bit hashes that represent stacks and sets of variables, so that comparing them takes constant time. */
final class Hashes {
    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    private Hashes() {}

    static long mix(long hash, long value) {
        return HashCommon.murmurHash3(hash * MULTIPLIER + value + 1);
    }

    static long of(@Nullable String text) {
        long hash = 0;
        for (int i = 0; text != null && i < text.length(); i++) {
            hash = Long.rotateLeft((hash + text.charAt(i)) * MULTIPLIER, 29);
        }
        return hash;
    }
}
