package org.dvalin.support;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Binary searches. */
public final class BinarySearch {
    private BinarySearch() {}

    /**
     * The first index in {@code [from, to)} for which {@code isBefore} is false, or {@code to}. The indexes for which it
     * is true must come first.
     */
    public static int findPartitionPoint(int from, int to, IntPredicate isBefore) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            if (isBefore.test(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The index of the last element that is at most {@code key}, or -1. */
    public static int findFloorIndex(long[] sorted, long key) {
        return findFloorIndex(sorted, sorted.length, key);
    }

    /** The index of the last of the first {@code count} elements that is at most {@code key}, or -1. */
    public static int findFloorIndex(long[] sorted, int count, long key) {
        int found = Arrays.binarySearch(sorted, 0, count, key);
        return found >= 0 ? found : -found - 2;
    }
}
