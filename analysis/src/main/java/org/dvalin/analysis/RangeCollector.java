package org.dvalin.analysis;

import static org.dvalin.analysis.RecordedLocations.NONE;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.dvalin.analysis.RecordedLocations.Tracked;
import org.dvalin.model.CodeColumns;

/**
 * Turns the {@link Bindings} at ascending offsets into one list of ranges for each variable. A binding is shown if the
 * variable cannot have been assigned since it was recorded, or if the debugger still shows the line of that record.
 */
final class RangeCollector {
    static final int NO_INSTRUCTION = -1;

    private final RecordedLocations records;
    private final Confirmations confirmations;
    private final ScopeExtents extents;
    private final Bindings state;

    /** The variables whose last range is open. */
    private final IntArrayList open = new IntArrayList();

    private int updateNumber;
    // By variable.
    private int[] lastUpdates = new int[0];
    private int[] selected = new int[0];
    private int[] shown = new int[0];
    private int[] lastRanges = new int[0];
    int[] firstRanges = new int[0];

    private int count;
    int[] nextRanges = new int[0];
    int[] starts = new int[0];
    int[] ends = new int[0];
    int[] storages = new int[0];

    RangeCollector(RecordedLocations records, Confirmations confirmations, ScopeExtents extents, Bindings state) {
        this.records = records;
        this.confirmations = confirmations;
        this.extents = extents;
        this.state = state;
    }

    void reset() {
        int variableCount = records.variableCount;
        if (shown.length < variableCount) {
            lastUpdates = new int[records.variables.length];
            selected = new int[lastUpdates.length];
            shown = new int[lastUpdates.length];
            lastRanges = new int[lastUpdates.length];
            firstRanges = new int[lastUpdates.length];
        }
        Arrays.fill(lastUpdates, 0, variableCount, 0);
        Arrays.fill(shown, 0, variableCount, Storage.NONE);
        Arrays.fill(firstRanges, 0, variableCount, NONE);
        count = updateNumber = 0;
    }

    /** From {@code offset} on, the current bindings hold. The storages that {@code instruction} records are preferred. */
    void update(CodeColumns code, int row, int offset, int instruction) {
        updateNumber++;
        for (int index = 0; index < state.count; index++) {
            int variable = state.variables[index];
            int storage = state.storages[index];
            if (lastUpdates[variable] == updateNumber) {
                selected[variable] = isBetter(variable, storage) ? storage : selected[variable];
            } else if (isVisible(code, row, index)) {
                lastUpdates[variable] = updateNumber;
                selected[variable] = storage;
                if (shown[variable] == Storage.NONE) {
                    open.add(variable);
                }
            }
        }
        int record = instruction == NO_INSTRUCTION ? NONE : records.firstRecords[instruction];
        for (; record != NONE; record = records.nextRecords[record]) {
            selected[records.recordVariables[record]] = records.recordStorages[record];
        }
        showSelected(offset);
    }

    /** Closes all ranges at the end of the method. */
    void finish(int size) {
        updateNumber++;
        showSelected(size);
    }

    private boolean isVisible(CodeColumns code, int row, int binding) {
        Tracked variable = records.variables[state.variables[binding]];
        return variable.invariant
                || confirmations.isConfirmed(state.segments[binding])
                || (state.lines[binding] != Bindings.NO_LINE
                        && state.lines[binding] == BindingTransfer.findLine(code, row, variable.scope));
    }

    /** Staying in one storage needs the fewest ranges, and a slot outlasts a register. */
    private boolean isBetter(int variable, int storage) {
        return storage == shown[variable] || (selected[variable] != shown[variable] && storage > selected[variable]);
    }

    private void showSelected(int offset) {
        int[] variables = open.elements();
        int openCount = open.size();
        for (int index = openCount - 1; index >= 0; index--) {
            int variable = variables[index];
            int storage = lastUpdates[variable] == updateNumber ? selected[variable] : Storage.NONE;
            if (storage == shown[variable]) {
                continue;
            }
            if (shown[variable] != Storage.NONE) {
                ends[lastRanges[variable]] = Math.min(offset, extents.getEnd(records.variables[variable].scope));
            }
            shown[variable] = storage;
            if (storage == Storage.NONE) {
                variables[index] = variables[--openCount];
            } else {
                addRange(variable, offset, storage);
            }
        }
        open.size(openCount);
    }

    private void addRange(int variable, int start, int storage) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count + 256);
            ends = Arrays.copyOf(ends, starts.length);
            storages = Arrays.copyOf(storages, starts.length);
            nextRanges = Arrays.copyOf(nextRanges, starts.length);
        }
        if (firstRanges[variable] == NONE) {
            firstRanges[variable] = count;
        } else {
            nextRanges[lastRanges[variable]] = count;
        }
        lastRanges[variable] = count;
        starts[count] = start;
        storages[count] = storage;
        nextRanges[count++] = NONE;
    }
}
