package org.dvalin.reader.dwarf;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import org.dvalin.support.BinarySearch;

/**
 * Maps each address to the value of the last added range that covers it, stored as disjoint runs. Addresses are ordered
 * as signed numbers, which keeps each half of the address space contiguous.
 */
public final class AddressMap {
    /** The value of addresses that no range covers. */
    public static final int NONE = -1;

    private final long[] starts;
    private final int[] values;

    private AddressMap(long[] starts, int[] values) {
        this.starts = starts;
        this.values = values;
    }

    /** The number of runs. The last has the value {@link #NONE}. */
    public int count() {
        return starts.length;
    }

    /** The start address of a run, which is the end address of the previous run. */
    public long start(int run) {
        return starts[run];
    }

    public int value(int run) {
        return values[run];
    }

    /** Returns the index of the run that contains {@code address}, or -1 before the first run. */
    public int findRun(long address) {
        return BinarySearch.findFloorIndex(starts, address);
    }

    public int get(long address) {
        int run = findRun(address);
        return run < 0 ? NONE : values[run];
    }

    /** Collects ranges. It is empty again after each {@link #build}. */
    public static final class Builder {
        private final LongArrayList starts = new LongArrayList();
        private final LongArrayList ends = new LongArrayList();
        private final IntArrayList values = new IntArrayList();
        private final LongArrayList runStarts = new LongArrayList();
        private final IntArrayList runValues = new IntArrayList();
        /** The bitwise complements of the started ranges' indices, so that the last added range has priority. */
        private final IntHeapPriorityQueue activeRanges = new IntHeapPriorityQueue();

        public void add(long start, long end, int value) {
            if (start < end) {
                starts.add(start);
                ends.add(end);
                values.add(value);
            }
        }

        /** Gives priority to the first added range instead of the last. */
        public Builder reverse() {
            LongArrays.reverse(starts.elements(), 0, starts.size());
            LongArrays.reverse(ends.elements(), 0, ends.size());
            IntArrays.reverse(values.elements(), 0, values.size());
            return this;
        }

        public AddressMap build() {
            long[] from = starts.elements();
            long[] to = ends.elements();
            int[] order = new int[starts.size()];
            Arrays.setAll(order, index -> index);
            IntArrays.mergeSort(order, (a, b) -> Long.compare(from[a], from[b]));
            for (int next = 0; next < order.length || !activeRanges.isEmpty(); ) {
                long address = Math.min(
                        next < order.length ? from[order[next]] : Long.MAX_VALUE,
                        activeRanges.isEmpty() ? Long.MAX_VALUE : to[~activeRanges.firstInt()]);
                while (!activeRanges.isEmpty() && to[~activeRanges.firstInt()] <= address) {
                    activeRanges.dequeueInt();
                }
                while (next < order.length && from[order[next]] == address) {
                    activeRanges.enqueue(~order[next++]);
                }
                startRun(address, activeRanges.isEmpty() ? NONE : values.getInt(~activeRanges.firstInt()));
            }
            AddressMap map = new AddressMap(runStarts.toLongArray(), runValues.toIntArray());
            clear();
            return map;
        }

        public void clear() {
            starts.clear();
            ends.clear();
            values.clear();
            runStarts.clear();
            runValues.clear();
        }

        private void startRun(long address, int value) {
            if (runValues.isEmpty() || runValues.topInt() != value) {
                runStarts.add(address);
                runValues.add(value);
            }
        }
    }
}
