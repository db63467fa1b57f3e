package org.dvalin.analysis;

import static org.dvalin.analysis.RecordedLocations.NONE;

import java.util.Arrays;
import org.dvalin.analysis.RecordedLocations.Tracked;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Scopes;

/** The transfer functions of the data flow: what infopoints, writes and calls do to the current {@link Bindings}. */
final class BindingTransfer {
    /** Further copies are not followed, which bounds the work for each instruction. */
    private static final int MAX_BINDINGS = 256;

    final Bindings state = new Bindings();

    private final Operations operations;
    private final RecordedLocations records;
    private final SlotLiveness liveness;
    private final Confirmations confirmations;
    /** By variable: its record at the current infopoint. All are {@code NONE} between infopoints. */
    private int[] currentRecords = new int[0];
    /** By record: the segment whose value it records again. */
    private int[] previousSegments = new int[0];
    /** A superset of the registers that have a binding. */
    private long boundRegisters;

    BindingTransfer(
            Operations operations, RecordedLocations records, SlotLiveness liveness, Confirmations confirmations) {
        this.operations = operations;
        this.records = records;
        this.liveness = liveness;
        this.confirmations = confirmations;
    }

    void startMethod() {
        if (currentRecords.length < records.variableCount) {
            currentRecords = new int[records.variables.length];
            Arrays.fill(currentRecords, NONE);
        }
        if (previousSegments.length < records.count) {
            previousSegments = new int[records.nextRecords.length];
        }
    }

    void clear() {
        state.count = 0;
        boundRegisters = 0;
    }

    void bind(int variable, int storage, int line, int segment) {
        state.add(variable, storage, line, segment);
        boundRegisters |= Storage.isRegister(storage) ? 1L << storage : 0;
    }

    /** The line that a debugger shows for the frame of {@code scope} in {@code row}. */
    static int findLine(CodeColumns code, int row, int scope) {
        if (row == NONE) {
            return Bindings.NO_LINE;
        }
        Scopes scopes = code.scopes();
        int line = code.rows().line(row);
        int inner = code.rows().scope(row);
        for (; inner > scope; inner = scopes.parent(inner)) {
            line = scopes.callLine(inner);
        }
        return inner == scope ? line : Bindings.NO_LINE;
    }

    /** Removes the bindings of the variables whose scope has no code at {@code offset}. */
    void leaveScopes(int offset, ScopeExtents extents) {
        for (int index = state.count - 1; index >= 0; index--) {
            int scope = records.variables[state.variables[index]].scope;
            if (!extents.contains(scope, offset)) {
                state.move(--state.count, index);
            }
        }
    }

    /**
     * A variable keeps its other bindings only if it is recorded in a storage that holds its previous value. One that is
     * not recorded is dead, so it may have been assigned without a trace, and it keeps its value only until the
     * line changes. {@link DerivedRecords} may be incomplete, so they remove only what they contradict.
     *
     * @param row that of the infopoint, or {@code NONE} for derived records that say nothing about other variables
     */
    void applyRecords(int instruction, CodeColumns code, int row) {
        int first = records.firstRecords[instruction];
        for (int record = first; record != NONE; record = records.nextRecords[record]) {
            currentRecords[records.recordVariables[record]] = record;
            previousSegments[record] = Confirmations.NONE;
        }
        for (int index = 0; first != NONE && index < state.count; index++) {
            int record = currentRecords[state.variables[index]];
            if (record != NONE && records.recordStorages[record] == state.storages[index]) {
                previousSegments[record] = state.segments[index];
            }
        }
        int depth = records.infopointDepths[instruction];
        boolean derived = depth == RecordedLocations.NO_INFOPOINT;
        int scope = Scopes.NONE;
        int line = Bindings.NO_LINE;
        for (int index = state.count - 1; index >= 0; index--) {
            Tracked variable = records.variables[state.variables[index]];
            int record = currentRecords[state.variables[index]];
            if (record != NONE && previousSegments[record] == Confirmations.NONE) {
                state.move(--state.count, index);
                continue;
            }
            if (record == NONE && (variable.invariant || (derived ? row == NONE : variable.depth < depth))) {
                continue;
            }
            line = variable.scope == scope ? line : findLine(code, row, variable.scope);
            scope = variable.scope;
            if (record != NONE) {
                state.lines[index] = derived ? state.lines[index] : line;
                state.segments[index] = record;
            } else if (derived) {
                state.lines[index] = state.lines[index] == line ? line : Bindings.NO_LINE;
            } else if (state.lines[index] != line || variable.hasTwoForms) {
                state.move(--state.count, index);
            }
        }
        for (int record = first; record != NONE; record = records.nextRecords[record]) {
            int variable = records.recordVariables[record];
            currentRecords[variable] = NONE;
            confirmations.setConfirmedSegment(record, previousSegments[record]);
            if (previousSegments[record] == Confirmations.NONE) {
                bind(
                        variable,
                        records.recordStorages[record],
                        findLine(code, row, records.variables[variable].scope),
                        record);
            }
        }
    }

    /** Applies an instruction of kind {@link Operations#WRITE}, and returns whether it removed any binding. */
    boolean applyWrite(int instruction) {
        long registers = operations.writtenRegisters[instruction];
        int size = operations.writeSizes[instruction];
        int copySize = operations.copySizes[instruction];
        int source = operations.sources[instruction];
        boolean copies = copySize != 0 && (Storage.isSlot(source) || (boundRegisters >> source & 1) != 0);
        if ((registers & boundRegisters) == 0 && size == 0 && !copies) {
            return false;
        }
        int oldCount = state.count;
        boundRegisters &= ~registers;
        if (copies) {
            addCopies(source, operations.destinations[instruction], copySize);
        }
        int before = state.count;
        for (int index = oldCount - 1; index >= 0; index--) {
            if (operations.overwrites(
                    instruction, state.storages[index], records.variables[state.variables[index]].size)) {
                state.move(--state.count, index);
            }
        }
        return state.count != before;
    }

    /** A callee may change its stack arguments and any slot whose address it has, but not a spill slot. */
    private void addCopies(int source, int destination, int size) {
        if (Storage.isSlot(destination) && !records.isSpillSlot(destination)) {
            return;
        }
        for (int index = state.count - 1; index >= 0 && state.count < MAX_BINDINGS; index--) {
            if (state.storages[index] == source && records.variables[state.variables[index]].size <= size) {
                bind(state.variables[index], destination, state.lines[index], state.segments[index]);
            }
        }
    }

    /**
     * A call preserves a register only if its infopoint has a variable there. It may move any object, and then updates
     * only those registers and the live slots.
     */
    void applyCall(int instruction) {
        for (int index = state.count - 1; index >= 0; index--) {
            int storage = state.storages[index];
            boolean preserved = storage < 0
                    || (Storage.isSlot(storage)
                            && (!records.variables[state.variables[index]].reference
                                    || liveness.isLiveAfterCall(instruction, storage)))
                    || records.isRecorded(instruction, storage);
            if (!preserved) {
                state.move(--state.count, index);
            }
        }
    }
}
