package org.dvalin.unwind;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * Caches {@link PackedUnwindRule}s by address, in an open-addressing table of interleaved keys and rules. A key is an address
 * just after a frame's instruction, so that a return address is its own key. Key 0 marks an empty slot.
 */
final class RuleCache {
    private static final int INITIAL_LENGTH = 1 << 12;
    /** 16 MiB, for 262,144 addresses. Beyond that the cache is cleared. */
    private static final int MAX_LENGTH = 1 << 21;
    /** At a load factor of 1/4, few lookups need a second probe. */
    private static final int WORDS_PER_KEY = 8;

    private long[] slots = new long[INITIAL_LENGTH];
    private int count;

    long[] slots() {
        return slots;
    }

    /** Returns the rule of {@code key} if the first two probes find it, or else {@link PackedUnwindRule#UNKNOWN}. */
    static long peek(long[] slots, long key) {
        int slot = computeFirstSlot(slots, key);
        if (slots[slot] == key) {
            return slots[slot + 1];
        }
        slot = slot + 2 & slots.length - 2;
        return slots[slot] == key ? slots[slot + 1] : PackedUnwindRule.UNKNOWN;
    }

    long get(long key) {
        return slots[findSlot(key) + 1];
    }

    /**
     * This is on the critical path of every table-based step. Calls are several bytes apart, so the low bits suffice.
     */
    private static int computeFirstSlot(long[] slots, long key) {
        return (int) key >>> 1 & slots.length - 2;
    }

    /** Returns the index of {@code key}, or of the empty slot where it would be inserted. */
    private int findSlot(long key) {
        int slot = computeFirstSlot(slots, key);
        // After the two probes of peek, a stride from the other bits prevents clustering on regularly spaced code.
        int stride = (int) HashCommon.mix(key) << 2 | 2;
        for (int step = 2; slots[slot] != key && slots[slot] != 0; step = stride) {
            slot = slot + step & slots.length - 2;
        }
        return slot;
    }

    void put(long key, long rule) {
        if (count * WORDS_PER_KEY >= slots.length) {
            grow();
        }
        int slot = findSlot(key);
        count += slots[slot] == 0 ? 1 : 0;
        slots[slot] = key;
        slots[slot + 1] = rule;
    }

    private void grow() {
        long[] old = slots;
        clear();
        if (old.length < MAX_LENGTH) {
            slots = new long[2 * old.length];
            for (int slot = 0; slot < old.length; slot += 2) {
                if (old[slot] != 0) {
                    put(old[slot], old[slot + 1]);
                }
            }
        }
    }

    void clear() {
        if (count > 0) {
            slots = new long[INITIAL_LENGTH];
            count = 0;
        }
    }
}
