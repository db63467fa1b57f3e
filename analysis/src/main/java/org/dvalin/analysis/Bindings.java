package org.dvalin.analysis;

import java.util.Arrays;

/** An unordered list of facts of the form "this storage holds the value of that variable", as columns. */
final class Bindings {
    /** In {@link #lines}: the paths to here come from infopoints on different lines, or pass a loop header. */
    static final int NO_LINE = -1;

    int count;
    /** Indexes into {@link RecordedLocations#variables}. */
    int[] variables = new int[64];

    int[] storages = new int[64];
    /** The line of the variable's scope at the last infopoint that recorded the variable. */
    int[] lines = new int[64];
    /** See {@link Confirmations}. */
    int[] segments = new int[64];

    void add(int variable, int storage, int line, int segment) {
        if (count == variables.length) {
            variables = Arrays.copyOf(variables, 2 * count);
            storages = Arrays.copyOf(storages, 2 * count);
            lines = Arrays.copyOf(lines, 2 * count);
            segments = Arrays.copyOf(segments, 2 * count);
        }
        variables[count] = variable;
        storages[count] = storage;
        lines[count] = line;
        segments[count++] = segment;
    }

    /** Overwrites the binding at index {@code to} with that at {@code from}. */
    void move(int from, int to) {
        variables[to] = variables[from];
        storages[to] = storages[from];
        lines[to] = lines[from];
        segments[to] = segments[from];
    }

    /** The index of a binding, or -1. */
    int find(int variable, int storage) {
        int index = count - 1;
        while (index >= 0 && (storages[index] != storage || variables[index] != variable)) {
            index--;
        }
        return index;
    }
}
