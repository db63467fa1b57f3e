package org.dvalin.analysis;

import java.util.Arrays;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.jspecify.annotations.Nullable;

/**
 * The forward data flow of {@link Bindings}. A binding holds at a join only if it holds on all edges into it. Nothing is
 * known at an exception handler, because the debug info does not say which calls lead to it.
 */
final class LocationFlow {
    private static final int UNREACHED = -1;

    private final Operations operations;
    private final RecordedLocations records;
    private final DerivedRecords derived;
    private final BlockOrder order;
    private final ScopeExtents extents;
    private final Confirmations confirmations;
    private final BindingTransfer transfer;

    /** The states at the starts of all blocks. A state only shrinks, so it stays where it was allocated. */
    private final Bindings entries = new Bindings();

    private int[] entryStarts = new int[0];
    private int[] entryEnds = new int[0];
    private int[] firstRows = new int[0];
    private boolean[] dirty = new boolean[0];
    private boolean[] visited = new boolean[0];
    /** By variable: its latest segment that starts with a block. */
    private int[] entrySegments = new int[0];

    LocationFlow(
            Operations operations,
            RecordedLocations records,
            DerivedRecords derived,
            BlockOrder order,
            ScopeExtents extents,
            Confirmations confirmations,
            BindingTransfer transfer) {
        this.operations = operations;
        this.records = records;
        this.derived = derived;
        this.order = order;
        this.extents = extents;
        this.confirmations = confirmations;
        this.transfer = transfer;
    }

    void solve(CodeColumns code) {
        reset(code.rows());
        BasicBlocks blocks = order.blocks;
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int position = 0; position < blocks.count(); position++) {
                int block = order.getBlock(position);
                if (dirty[block]) {
                    dirty[block] = false;
                    runBlock(code, block, null);
                    for (int edge = blocks.firstEdge(block); edge < order.getEdgeEnd(block); edge++) {
                        int target = blocks.target(edge);
                        meet(target, !visited[block]);
                        changed |= dirty[target] && order.isLoopHeader(target);
                    }
                    visited[block] = true;
                }
            }
        }
        confirmations.propagate();
    }

    private void reset(Rows rows) {
        int count = order.blocks.count();
        if (entryStarts.length < count) {
            entryStarts = new int[2 * count];
            entryEnds = new int[2 * count];
            firstRows = new int[2 * count];
            dirty = new boolean[2 * count];
            visited = new boolean[2 * count];
        }
        if (entrySegments.length < records.variableCount) {
            entrySegments = new int[records.variables.length];
        }
        Arrays.fill(entrySegments, 0, records.variableCount, Confirmations.NONE);
        for (int block = 0, row = 0; block < count; block++) {
            while (row + 1 < rows.count() && rows.offset(row + 1) <= order.blocks.start(block)) {
                row++;
            }
            firstRows[block] = row;
            dirty[block] = order.isRoot(block);
            visited[block] = false;
            entryStarts[block] = entryEnds[block] = order.isRoot(block) ? 0 : UNREACHED;
        }
        entries.count = 0;
        confirmations.reset(records.count);
        transfer.startMethod();
    }

    /** Intersects the state at the start of {@code block} with the current state, which is that of a predecessor. */
    private void meet(int block, boolean isNewEdge) {
        Bindings state = transfer.state;
        if (entryStarts[block] == UNREACHED) {
            initializeEntry(block, state);
            return;
        }
        for (int index = entryEnds[block] - 1; index >= entryStarts[block]; index--) {
            int other = state.find(entries.variables[index], entries.storages[index]);
            if (other < 0) {
                entries.move(--entryEnds[block], index);
                dirty[block] = true;
                continue;
            }
            if (isNewEdge) {
                confirmations.addPredecessor(entries.segments[index], state.segments[other]);
            }
            if (entries.lines[index] != state.lines[other] && entries.lines[index] != Bindings.NO_LINE) {
                entries.lines[index] = Bindings.NO_LINE;
                dirty[block] = true;
            }
        }
    }

    private void initializeEntry(int block, Bindings state) {
        int offset = order.blocks.start(block);
        int firstSegment = confirmations.getSegmentCount();
        entryStarts[block] = entries.count;
        for (int index = 0; index < state.count; index++) {
            int variable = state.variables[index];
            if (extents.contains(records.variables[variable].scope, offset)) {
                if (entrySegments[variable] < firstSegment) {
                    entrySegments[variable] = confirmations.addSegment();
                    confirmations.addPredecessor(entrySegments[variable], state.segments[index]);
                }
                int line = order.isLoopHeader(block) ? Bindings.NO_LINE : state.lines[index];
                entries.add(variable, state.storages[index], line, entrySegments[variable]);
            }
        }
        entryEnds[block] = entries.count;
        dirty[block] = true;
    }

    /** Runs the transfer functions of a block from its entry state, and reports each change to {@code ranges}. */
    void runBlock(CodeColumns code, int block, @Nullable RangeCollector ranges) {
        transfer.clear();
        for (int index = entryStarts[block]; index < entryEnds[block]; index++) {
            transfer.bind(
                    entries.variables[index], entries.storages[index], entries.lines[index], entries.segments[index]);
        }
        int row = firstRows[block];
        int rowEnd = code.getRowEnd(row);
        boolean changed = true;
        int end = operations.indexes[order.blocks.end(block)];
        for (int index = operations.indexes[order.blocks.start(block)]; index < end; index++) {
            int offset = operations.offsets[index];
            if (offset >= rowEnd) {
                while (offset >= rowEnd) {
                    rowEnd = code.getRowEnd(++row);
                }
                transfer.leaveScopes(offset, extents);
                changed = true;
            }
            boolean isInfopoint = records.infopointDepths[index] != RecordedLocations.NO_INFOPOINT;
            int position = isInfopoint ? row : derived.positionRows[index];
            if (position != RecordedLocations.NONE || records.firstRecords[index] != RecordedLocations.NONE) {
                transfer.applyRecords(index, code, position);
                changed = true;
            }
            if (changed && ranges != null) {
                ranges.update(code, row, offset, isInfopoint ? index : RangeCollector.NO_INSTRUCTION);
            }
            byte kind = operations.kinds[index];
            changed = kind == Operations.WRITE && transfer.applyWrite(index);
            if (kind >= Operations.CALL) {
                transfer.applyCall(index);
                // A debugger looks a caller's variables up at the last byte of its call.
                if (ranges != null) {
                    ranges.update(code, row, operations.getCallEnd(index) - 1, RangeCollector.NO_INSTRUCTION);
                }
                if (kind == Operations.NO_RETURN_CALL) {
                    transfer.clear();
                    changed = true;
                    index += index + 1 < end && operations.isUnreachablePadding(index + 1) ? 1 : 0;
                }
            }
        }
    }
}
