package org.dvalin.inspect.verify;

import static org.dvalin.inspect.verify.NormalizedUnit.RANGE_SIZE;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.dvalin.model.Architecture;
import org.dvalin.model.Location;
import org.dvalin.reader.dwarf.UnitStacks;
import org.dvalin.support.BinarySearch;

/** The live ranges of a {@link NormalizedUnit}, numbered by ascending start, with a look-up by variable. */
final class VariableRanges {
    static final int NONE = -1;

    private static final int MAX_SEARCH_LENGTH = 1024;

    final UnitStacks stacks;
    private final long[] ranges;
    private final int[] owners;
    private final long[] variableKeys;
    private final String[] variables;
    private final int[] byStart;
    private final int[] byVariable;

    /**
     * Indexes the columns of a {@link NormalizedUnit}.
     *
     * @param variableKeys for each range, a hash of its variable and its scope's inline stack
     */
    VariableRanges(UnitStacks stacks, long[] ranges, int[] owners, long[] variableKeys, String[] variables) {
        this.stacks = stacks;
        this.ranges = ranges;
        this.owners = owners;
        this.variableKeys = variableKeys;
        this.variables = variables;
        byStart = new int[variableKeys.length];
        Arrays.setAll(byStart, index -> index);
        IntArrays.mergeSort(byStart, (a, b) -> Long.compare(ranges[RANGE_SIZE * a], ranges[RANGE_SIZE * b]));
        byVariable = new int[byStart.length];
        Arrays.setAll(byVariable, index -> index);
        IntArrays.mergeSort(byVariable, (a, b) -> Long.compare(getVariableKey(a), getVariableKey(b)));
    }

    int getCount() {
        return byStart.length;
    }

    long getStart(int range) {
        return ranges[RANGE_SIZE * byStart[range]];
    }

    long getEnd(int range) {
        return ranges[RANGE_SIZE * byStart[range] + 1];
    }

    /** See {@link LocationNormalizer#computeKey}. */
    long getLocationKey(int range) {
        return ranges[RANGE_SIZE * byStart[range] + 2];
    }

    int getScope(int range) {
        return owners[2 * byStart[range]];
    }

    long getVariableKey(int range) {
        return variableKeys[byStart[range]];
    }

    String describe(int range) {
        return variables[owners[2 * byStart[range] + 1]] + " of "
                + stacks.function(getScope(range)).qualified() + " "
                + LocationNormalizer.describe(getLocationKey(range));
    }

    boolean isReceiver(int range) {
        return variables[owners[2 * byStart[range] + 1]].endsWith(" this");
    }

    /** The first range that starts at or after {@code address}, or the count. */
    int findFirstFrom(long address) {
        return BinarySearch.findPartitionPoint(0, getCount(), range -> getStart(range) < address);
    }

    /** The range that has the variable with {@code key} in {@code location} at {@code address}, or {@link #NONE}. */
    int find(long key, long address, Location location, Architecture architecture) {
        int end = BinarySearch.findPartitionPoint(
                0,
                getCount(),
                index -> getVariableKey(byVariable[index]) != key
                        ? getVariableKey(byVariable[index]) < key
                        : getStart(byVariable[index]) <= address);
        // A Kotlin variable shares its key with one that it shadows, so the last range that starts may not be the one.
        for (int index = end - 1; index >= Math.max(0, end - MAX_SEARCH_LENGTH); index--) {
            int range = byVariable[index];
            if (getVariableKey(range) != key) {
                break;
            }
            if (getEnd(range) > address
                    && LocationNormalizer.toLocation(getLocationKey(range), architecture)
                            .equals(location)) {
                return range;
            }
        }
        return NONE;
    }
}
