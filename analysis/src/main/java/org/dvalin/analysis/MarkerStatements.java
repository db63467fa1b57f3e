package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * Chooses the statements of a method that has {@link SourceMarkers}. A marker starts a pass over its line unless, on every
 * path to it, the marker before it is on that line too or in a call that the line makes. All other rows of the line are
 * computation that the compiler scheduled freely, and stop being statements.
 *
 * <p>The compiler removes the markers of a {@code for} loop's update and condition. So a conditional branch with a
 * source mapping counts as a marker, and a line is checked for being the whole body of a loop.
 */
final class MarkerStatements {
    /** Loop headers and branches are padded to a multiple of this. */
    private static final int PADDING_ALIGNMENT = 16;
    /** A search that visits more blocks and markers gives up, which at worst adds a stop. */
    private static final int MAX_SEARCH_STEPS = 256;

    private final InstructionSet instructions;
    private final ControlFlow flow;
    private final BlockGraph graph;
    private final StatementEditor editor;
    private final IntArrayList markerOffsets = new IntArrayList();
    private final IntArrayList markerRows = new IntArrayList();
    private boolean hasGraph;

    MarkerStatements(InstructionSet instructions, ControlFlow flow, BlockGraph graph, StatementEditor editor) {
        this.instructions = instructions;
        this.flow = flow;
        this.graph = graph;
        this.editor = editor;
    }

    void select(CodeColumns code) {
        Rows rows = code.rows();
        findMarkers(code);
        hasGraph = false;
        // By line key: the last marker that starts a pass.
        Long2IntMap lastStatements = new Long2IntOpenHashMap(markerRows.size());
        lastStatements.defaultReturnValue(Scopes.NONE);
        for (int marker = 0; marker < markerRows.size(); marker++) {
            int row = markerRows.getInt(marker);
            int last = lastStatements.get(rows.lineKey(row));
            boolean startsPass = last == Scopes.NONE
                    ? rows.line(row) != 0 && isNopOrEntry(marker)
                    : isUnrolledCopy(code, last, marker) || isEnteredFromAnotherPass(code, marker);
            if (startsPass) {
                lastStatements.put(rows.lineKey(row), marker);
                editor.addStatement(markerOffsets.getInt(marker));
            }
        }
        for (int row = 0; row < rows.count(); row++) {
            if (rows.isStatement(row) && lastStatements.containsKey(rows.lineKey(row))) {
                rows.setStatement(row, false);
            }
        }
    }

    private boolean isNopOrEntry(int marker) {
        return marker == 0 || flow.kinds[markerOffsets.getInt(marker)] == ControlFlow.MARKER_NOP;
    }

    /** The method's entry counts as a marker. Of adjacent markers in one row only the first does. */
    private void findMarkers(CodeColumns code) {
        markerOffsets.clear();
        markerRows.clear();
        addMarker(0, 0);
        byte[] kinds = flow.kinds;
        for (int row = 0; row < code.rows().count(); row++) {
            int start = code.rows().offset(row);
            // A row that starts at neither a marker nor a call comes from a source mapping.
            boolean awaitsBranch = row > 0
                    && code.rows().isStatement(row)
                    && (kinds[start] & (ControlFlow.MARKER_NOP | ControlFlow.CALL)) == 0;
            for (int offset = Math.max(1, start), end = code.getRowEnd(row); offset < end; offset++) {
                if (kinds[offset] == ControlFlow.MARKER_NOP
                        ? offset == start || isFurtherMarker(offset)
                        : kinds[offset] == ControlFlow.BRANCH && awaitsBranch) {
                    addMarker(offset, row);
                    awaitsBranch = false;
                }
            }
        }
    }

    private void addMarker(int offset, int row) {
        markerOffsets.add(offset);
        markerRows.add(row);
    }

    /** GraalVM merges consecutive rows of one line, even across basic blocks, so a row may hold several markers. */
    private boolean isFurtherMarker(int offset) {
        int next = offset + 1;
        if (flow.kinds[flow.findInstructionBefore(offset)] == ControlFlow.MARKER_NOP && !flow.targets.get(offset)) {
            return false;
        }
        if (next % PADDING_ALIGNMENT != 0 || next == flow.size) {
            return !instructions.mayBeAlignment(offset, flow);
        }
        int kinds = flow.kinds[next] | flow.kinds[flow.findInstructionFrom(next + 1)];
        return !flow.targets.get(next) && (kinds & (ControlFlow.ENDS_BLOCK | ControlFlow.CALL)) == 0;
    }

    /** Whether the markers {@code first} and {@code second} of one line are followed by the same inlined call. */
    private boolean isUnrolledCopy(CodeColumns code, int first, int second) {
        if (!isNopOrEntry(second)) {
            return false;
        }
        Rows rows = code.rows();
        Scopes scopes = code.scopes();
        int scope = rows.scope(markerRows.getInt(second));
        if (second + 1 < markerRows.size()) {
            int firstCall = rows.scope(markerRows.getInt(first + 1));
            int secondCall = rows.scope(markerRows.getInt(second + 1));
            if (scopes.parent(firstCall) == scope
                    && scopes.parent(secondCall) == scope
                    && scopes.method(firstCall) == scopes.method(secondCall)
                    && scopes.discriminator(firstCall) == scopes.discriminator(secondCall)) {
                return true;
            }
        }
        return PassFinder.hasChangedConstant(code, scope, markerOffsets.getInt(first), markerOffsets.getInt(second));
    }

    /** Whether a backward path from {@code marker} reaches an entry, another line or the marker itself. */
    private boolean isEnteredFromAnotherPass(CodeColumns code, int marker) {
        int row = markerRows.getInt(marker);
        int previous = marker - 1;
        if (flow.isSameBlock(markerOffsets.getInt(previous), markerOffsets.getInt(marker))) {
            return !isPartOfLine(code, markerRows.getInt(previous), row);
        }
        if (!hasGraph) {
            graph.build();
            hasGraph = true;
        }
        BasicBlocks blocks = graph.blocks;
        graph.beginSearch();
        int block = blocks.findBlock(markerOffsets.getInt(marker));
        for (int step = 0; step < MAX_SEARCH_STEPS; step++) {
            if (markerOffsets.getInt(previous) < blocks.start(block)) {
                if (graph.isEntry(block)) {
                    return true;
                }
                graph.pushPredecessors(block, false);
            } else if (previous == marker || !isPartOfLine(code, markerRows.getInt(previous), row)) {
                return true;
            } else if (previous > marker) {
                previous--;
                continue;
            }
            if (!graph.hasPending()) {
                return false;
            }
            block = graph.popBlock();
            int index = Arrays.binarySearch(markerOffsets.elements(), 0, markerOffsets.size(), blocks.end(block));
            previous = index >= 0 ? index - 1 : -index - 2;
        }
        return true;
    }

    /** Whether {@code row} is on the line of {@code lineRow}, or in a call that is inlined at that line. */
    private static boolean isPartOfLine(CodeColumns code, int row, int lineRow) {
        Rows rows = code.rows();
        Scopes scopes = code.scopes();
        int scope = rows.scope(lineRow);
        if (rows.scope(row) == scope) {
            return rows.line(row) == rows.line(lineRow);
        }
        int call = scopes.findAncestor(rows.scope(row), scopes.depth(scope) + 1);
        return scopes.parent(call) == scope && scopes.callLine(call) == rows.line(lineRow);
    }
}
