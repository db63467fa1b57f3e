package org.dvalin.inspect.verify;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/** A reusable set of addresses. Add ranges in any order, and call {@link #normalize} before querying. */
final class AddressSet {
    static final long NONE = -1;

    private final LongArrayList starts = new LongArrayList();
    private final LongArrayList ends = new LongArrayList();

    void clear() {
        starts.clear();
        ends.clear();
    }

    void add(long start, long end) {
        starts.add(start);
        ends.add(end);
    }

    /**
     * Sorts the ranges and merges adjacent or overlapping ones. Sorting starts and ends separately preserves the union.
     */
    void normalize() {
        if (count() < 2) {
            return;
        }
        long[] from = starts.elements();
        long[] to = ends.elements();
        Arrays.sort(from, 0, count());
        Arrays.sort(to, 0, count());
        int last = 0;
        for (int i = 1; i < count(); i++) {
            if (from[i] > to[last]) {
                from[++last] = from[i];
            }
            to[last] = to[i];
        }
        starts.size(last + 1);
        ends.size(last + 1);
    }

    boolean isEmpty() {
        return starts.isEmpty();
    }

    int count() {
        return starts.size();
    }

    long start(int range) {
        return starts.getLong(range);
    }

    long end(int range) {
        return ends.getLong(range);
    }

    /** The first range that ends after an address, or {@link #count}. */
    int findRangeFrom(long address) {
        int found = Arrays.binarySearch(ends.elements(), 0, count(), address);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** The first address of a range that is not in this set, or {@link #NONE}. */
    long findFirstMissing(long start, long end) {
        int range = findRangeFrom(start);
        if (range == count() || start(range) > start) {
            return start;
        }
        return end(range) < end ? end(range) : NONE;
    }

    /** The first address of this set that is not in another, or {@link #NONE}. */
    long findFirstOutside(AddressSet other) {
        long missing = NONE;
        for (int range = 0; range < count() && missing == NONE; range++) {
            missing = other.findFirstMissing(start(range), end(range));
        }
        return missing;
    }
}
