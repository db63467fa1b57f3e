package org.dvalin.model;

import java.util.Arrays;
import org.dvalin.support.BinarySearch;

/**
 * The variable locations of one {@link Code}, as columns. In unpacked code they are sorted by scope, variable and start
 * offset, and the ranges of one variable do not overlap.
 */
public final class LiveRanges {
    private int count;
    private int[] scopes = new int[16];
    private int[] variables = new int[16];
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private Location[] locations = new Location[16];

    public void add(int scope, int variable, int start, int end, Location location) {
        if (count == scopes.length) {
            grow();
        }
        scopes[count] = scope;
        variables[count] = variable;
        starts[count] = start;
        ends[count] = end;
        locations[count++] = location;
    }

    private void grow() {
        int capacity = 2 * count;
        scopes = Arrays.copyOf(scopes, capacity);
        variables = Arrays.copyOf(variables, capacity);
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        locations = Arrays.copyOf(locations, capacity);
    }

    /** Replaces the ranges with those of {@code other}. */
    public void copyFrom(LiveRanges other) {
        while (scopes.length < other.count) {
            count = scopes.length;
            grow();
        }
        count = other.count;
        System.arraycopy(other.scopes, 0, scopes, 0, count);
        System.arraycopy(other.variables, 0, variables, 0, count);
        System.arraycopy(other.starts, 0, starts, 0, count);
        System.arraycopy(other.ends, 0, ends, 0, count);
        System.arraycopy(other.locations, 0, locations, 0, count);
    }

    public void clear() {
        count = 0;
    }

    public int count() {
        return count;
    }

    public int scope(int range) {
        return scopes[range];
    }

    public void setScope(int range, int scope) {
        scopes[range] = scope;
    }

    /** The variable's {@linkplain Variable#index index} in the method of its scope. */
    public int variable(int range) {
        return variables[range];
    }

    public int start(int range) {
        return starts[range];
    }

    /** The exclusive end offset of {@code range}. */
    public int end(int range) {
        return ends[range];
    }

    public void setEnd(int range, int end) {
        ends[range] = end;
    }

    public Location location(int range) {
        return locations[range];
    }

    /** The first range of a scope, or of the next scope that has any. The ranges must be sorted. */
    public int findFirstRange(int scope) {
        return BinarySearch.findPartitionPoint(0, count, range -> scopes[range] < scope);
    }

    int compare(int a, int b) {
        if (scopes[a] != scopes[b]) {
            return scopes[a] - scopes[b];
        }
        return variables[a] != variables[b] ? variables[a] - variables[b] : starts[a] - starts[b];
    }
}
