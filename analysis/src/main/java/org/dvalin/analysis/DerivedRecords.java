package org.dvalin.analysis;

import static org.dvalin.analysis.RecordedLocations.NONE;
import static org.dvalin.analysis.RecordedLocations.NO_INFOPOINT;

import java.util.Arrays;
import org.dvalin.analysis.RecordedLocations.Tracked;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;

/**
 * Copies the records of calls to earlier instructions, in a method that has no other infopoints.
 *
 * <ul>
 *   <li>A null, bounds or type check is a branch to a few moves and a call that throws. That call records the variables
 *       as they are at the branch, whether it is taken or not. In a loop without calls, these are the only records.
 *   <li>All paths through the basic block of a call or check lead to its records. They hold from the instruction that
 *       computes each value, or from the start of the block.
 *   <li>Each line of the call's inline stack may get its breakpoint on one of the instructions before the call.
 * </ul>
 */
final class DerivedRecords {
    /** No instruction further than this from a call is examined. */
    static final int MAX_DISTANCE = 48;

    private final RecordedLocations records;
    private final ControlFlow flow;
    private final Operations operations;
    private final ScopeExtents extents;

    /** By instruction: the row of the call whose position it has, or {@code NONE}. */
    int[] positionRows = new int[0];
    /** The instruction that computed the value, if {@link #traceBack} returned {@link Storage#NONE}. */
    private int definition;
    /** The storage into which that instruction computed it. */
    private int definedStorage;

    DerivedRecords(RecordedLocations records, ControlFlow flow, Operations operations, ScopeExtents extents) {
        this.records = records;
        this.flow = flow;
        this.operations = operations;
        this.extents = extents;
    }

    void derive(CodeColumns code) {
        if (positionRows.length < operations.count) {
            positionRows = new int[operations.offsets.length];
        }
        Arrays.fill(positionRows, 0, operations.count, NONE);
        if (records.markerCount > 0) {
            return;
        }
        Rows rows = code.rows();
        for (int call = 0; call < operations.count; call++) {
            if (operations.kinds[call] >= Operations.CALL && records.infopointDepths[call] != NO_INFOPOINT) {
                int row = rows.findIndex(operations.offsets[call]);
                int firstStop =
                        Math.max(deriveInBlock(call), call - code.scopes().depth(rows.scope(row)));
                positionRows[firstStop] = firstStop < call ? row : NONE;
            }
        }
        for (int jump = 0; jump < flow.jumpCount; jump++) {
            int branch = operations.indexes[(int) (flow.jumps[jump] >>> Integer.SIZE)] - 1;
            int target = operations.indexes[(int) flow.jumps[jump]];
            int call = flow.kinds[operations.offsets[branch]] == ControlFlow.BRANCH ? findThrowingCall(target) : NONE;
            if (call != NONE && records.infopointDepths[branch] == NO_INFOPOINT) {
                positionRows[branch] = rows.findIndex(operations.offsets[call]);
                deriveAtBranch(branch, target, call);
                deriveInBlock(branch);
            }
        }
    }

    /** Traces the records of instruction {@code last} back through its basic block, and returns where that stopped. */
    private int deriveInBlock(int last) {
        int first = last;
        while (first > Math.max(0, last - MAX_DISTANCE)
                && !flow.targets.get(operations.offsets[first])
                && isPlain(first - 1)
                && !operations.isUnreachablePadding(first - 1)) {
            first--;
        }
        // A store may initialize a new object, which its variable does not reference before the constructor returns.
        int afterStores = last;
        while (afterStores > first && !operations.writesHeap[afterStores - 1]) {
            afterStores--;
        }
        for (int record = records.firstRecords[last]; record != NONE; record = records.nextRecords[record]) {
            int variable = records.recordVariables[record];
            int start = records.variables[variable].reference ? afterStores : first;
            int storage = traceBack(records.recordStorages[record], records.variables[variable].size, start, last);
            int instruction = storage == Storage.NONE ? definition + 1 : start;
            if (instruction < last) {
                add(instruction, variable, storage == Storage.NONE ? definedStorage : storage);
            }
        }
        return first;
    }

    private void deriveAtBranch(int branch, int target, int call) {
        for (int record = records.firstRecords[call]; record != NONE; record = records.nextRecords[record]) {
            int variable = records.recordVariables[record];
            // A constant may hold only because the check failed, as null does after a null check.
            if (records.recordStorages[record] >= 0) {
                add(
                        branch,
                        variable,
                        traceBack(records.recordStorages[record], records.variables[variable].size, target, call));
            }
        }
    }

    private void add(int instruction, int number, int storage) {
        Tracked variable = records.variables[number];
        if (records.infopointDepths[instruction] == NO_INFOPOINT
                && !variable.hasTwoForms
                && extents.contains(variable.scope, operations.offsets[instruction])) {
            records.add(instruction, number, storage);
        }
    }

    private boolean isPlain(int instruction) {
        int kind = flow.kinds[operations.offsets[instruction]];
        return (kind == ControlFlow.PLAIN || kind == ControlFlow.MARKER_NOP)
                && records.infopointDepths[instruction] == NO_INFOPOINT;
    }

    private int findThrowingCall(int first) {
        int index = first;
        while (index + 1 < Math.min(operations.count, first + MAX_DISTANCE) && isPlain(index)) {
            index++;
        }
        boolean throwing = operations.kinds[index] == Operations.NO_RETURN_CALL && !operations.callees[index].isJava();
        return throwing && records.infopointDepths[index] != NO_INFOPOINT ? index : NONE;
    }

    /** The storage that holds before instruction {@code first} what {@code last} holds before {@code end}. */
    int traceBack(int last, int size, int first, int end) {
        int storage = last;
        for (int index = end - 1; index >= first; index--) {
            if (operations.kinds[index] == Operations.WRITE && operations.overwrites(index, storage, size)) {
                if (operations.copySizes[index] < size || operations.destinations[index] != storage) {
                    definition = index;
                    definedStorage = storage;
                    return Storage.NONE;
                }
                storage = operations.sources[index];
            }
        }
        return storage;
    }
}
