package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.dvalin.analysis.Anchors.Kind;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * Chooses the statements of a method that has no {@link SourceMarkers}, one for each pass over a line.
 *
 * <p>A line that only has code inlined into it gets an instruction of its own, next to the anchor and in the same basic
 * block. Two rows at one address would not do: lldb keeps only the last, and gdb shows the caller's line in the callee's
 * frame.
 */
final class AnchorStatements {
    private final ControlFlow flow;
    private final BlockGraph graph;
    private final StatementEditor editor;
    private final StatementLocations locations;
    private final Anchors anchors;
    private final PassFinder passes;
    /** The instructions that are in the prologue, start a row or have been assigned to a line. */
    private final BitSet reserved = new BitSet();

    private final IntArrayList depths = new IntArrayList();

    AnchorStatements(ControlFlow flow, BlockGraph graph, StatementEditor editor, StatementLocations locations) {
        this.locations = locations;
        this.flow = flow;
        this.graph = graph;
        this.editor = editor;
        anchors = new Anchors(flow, graph);
        passes = new PassFinder(graph, anchors);
    }

    void select(CodeColumns code, IntFunction<RuntimeCall> calls) {
        Rows rows = code.rows();
        graph.build();
        anchors.find(code, calls);
        passes.reset();
        reserved.clear();
        reserved.set(0, Math.max(0, code.prologueEnd()) + 1);
        for (int row = 0; row < rows.count(); row++) {
            reserved.set(rows.offset(row));
        }
        for (int anchor = 0; anchor < anchors.count(); anchor++) {
            addStatements(code, anchor);
        }
        locations.apply(code);
        for (int row = 0; row < rows.count(); row++) {
            if (passes.hasStop(anchors.rowLineId(row))) {
                rows.setStatement(row, false);
            }
        }
    }

    private void addStatements(CodeColumns code, int anchor) {
        int offset = anchors.offset(anchor);
        int innermost = anchors.depth(anchor);
        Kind kind = anchors.kind(anchor);
        boolean isBranch = kind == Kind.CHECK || kind == Kind.SLOW_PATH;
        if (isBranch && reserved.get(offset)) {
            return;
        }
        depths.clear();
        for (int depth = 0; depth <= innermost; depth++) {
            if (!passes.startsPass(code, anchor, depth)) {
                continue;
            }
            if (depth == innermost && !isBranch) {
                editor.addStatement(offset);
                passes.addStop(code, anchor, depth);
            } else {
                depths.add(depth);
            }
        }
        // The instructions before a call load its arguments. Outer frames are served first, as they are the user's.
        int first = offset;
        int assignedCount = isBranch && !depths.isEmpty() ? 1 : 0;
        while (assignedCount < depths.size() && kind != Kind.ROW && isFreeBefore(first)) {
            first = flow.findInstructionBefore(first);
            assignedCount++;
        }
        for (int index = 0; index < assignedCount; index++) {
            assign(code, anchor, depths.getInt(index), first);
            first = flow.findInstructionFrom(first + 1);
        }
        for (int last = offset; assignedCount < depths.size() && isFreeAfter(last); assignedCount++) {
            last = flow.findInstructionFrom(last + 1);
            assign(code, anchor, depths.getInt(assignedCount), last);
        }
    }

    private boolean isFreeBefore(int offset) {
        return offset > 0 && !flow.targets.get(offset) && isFree(flow.findInstructionBefore(offset));
    }

    private boolean isFreeAfter(int offset) {
        int next = flow.findInstructionFrom(offset + 1);
        return (flow.kinds[offset] & ControlFlow.ENDS_BLOCK) == 0 && !flow.targets.get(next) && isFree(next);
    }

    private boolean isFree(int offset) {
        return (flow.kinds[offset] & (ControlFlow.PLAIN | ControlFlow.MARKER_NOP)) != 0 && !reserved.get(offset);
    }

    private void assign(CodeColumns code, int anchor, int depth, int offset) {
        int row = anchors.row(anchor);
        int scope = code.scopes().findAncestor(code.rows().scope(row), depth);
        int call = anchors.findCall(anchor);
        if (call != Scopes.NONE && offset <= anchors.offset(anchor)) {
            int blockStart = call == anchors.offset(anchor) ? call : graph.blocks.start(graph.blocks.findBlock(call));
            locations.plan(code, offset, scope, new StatementLocations.Path(anchors.offset(anchor), blockStart, call));
        }
        if (depth == anchors.depth(anchor)) {
            editor.assignToRow(offset, row);
        } else {
            editor.assignToCallLine(
                    offset, code.scopes().findAncestor(code.rows().scope(row), depth + 1));
        }
        reserved.set(offset);
        passes.addStop(code, anchor, depth);
    }
}
