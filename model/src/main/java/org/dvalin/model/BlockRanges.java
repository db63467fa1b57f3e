package org.dvalin.model;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * The lexical blocks of one {@link Code}, as the address ranges in which each of their locals is in scope. A local that
 * has no range here is in scope throughout its method. In normal form the ranges are sorted by scope, variable and
 * start, and those of one variable neither overlap nor touch.
 */
public final class BlockRanges {
    // A range is four consecutive ints, in sort order.
    private static final int SCOPE = 0;
    private static final int VARIABLE = 1;
    private static final int START = 2;
    private static final int END = 3;
    private static final int FIELD_COUNT = 4;

    private final IntArrayList fields = new IntArrayList();

    BlockRanges() {}

    void add(int scope, int variable, int start, int end) {
        fields.add(scope);
        fields.add(variable);
        fields.add(start);
        fields.add(end);
    }

    public void clear() {
        fields.clear();
    }

    public int count() {
        return fields.size() / FIELD_COUNT;
    }

    public int scope(int range) {
        return fields.getInt(range * FIELD_COUNT + SCOPE);
    }

    public void setScope(int range, int scope) {
        fields.set(range * FIELD_COUNT + SCOPE, scope);
    }

    /** The variable's {@linkplain Variable#index index} in the method of its scope. */
    public int variable(int range) {
        return fields.getInt(range * FIELD_COUNT + VARIABLE);
    }

    public int start(int range) {
        return fields.getInt(range * FIELD_COUNT + START);
    }

    /** The first offset past the range. */
    public int end(int range) {
        return fields.getInt(range * FIELD_COUNT + END);
    }

    /** The first range of {@code scope}, or of the next scope that has any. */
    public int firstOf(int scope) {
        int low = 0;
        int high = count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (scope(middle) < scope) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Restores the normal form. {@code newScopes} maps each scope to its new index, or to {@link Scopes#NONE}. */
    void normalize(int[] newScopes) {
        if (fields.isEmpty()) {
            return;
        }
        int[] order = new int[count()];
        for (int range = 0; range < order.length; range++) {
            setScope(range, newScopes[scope(range)]);
            order[range] = range * FIELD_COUNT;
        }
        int[] old = fields.toIntArray();
        IntArrays.mergeSort(order, (a, b) -> Arrays.compare(old, a, a + END, old, b, b + END));
        fields.clear();
        for (int index : order) {
            int last = count() - 1;
            if (last >= 0
                    && scope(last) == old[index + SCOPE]
                    && variable(last) == old[index + VARIABLE]
                    && end(last) >= old[index + START]) {
                fields.set(last * FIELD_COUNT + END, Math.max(end(last), old[index + END]));
            } else if (old[index + SCOPE] != Scopes.NONE) {
                fields.addElements(fields.size(), old, index, FIELD_COUNT);
            }
        }
    }
}
