package org.dvalin.analysis;

import org.dvalin.analysis.machine.DecodedInstruction;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/** Determines where a debugger stops in a method: after its prologue, at its statements, and once in each call. */
final class SteppingRefiner {
    /** The prologue end is located within this many rows of the method's start. */
    private static final int MAX_PROLOGUE_ROWS = 8;

    private final Disassembler code;
    private final ControlFlow flow;
    private final DecodedInstruction instruction = new DecodedInstruction();
    private final SourceMarkers markers;
    private final FragmentMerger merger;
    private final StatementEditor editor;
    private final MarkerStatements markerStatements;
    private final AnchorStatements anchorStatements;

    SteppingRefiner(Disassembler code, ControlFlow flow, LocationRepair locations) {
        this.code = code;
        this.flow = flow;
        markers = new SourceMarkers(code.instructions(), flow);
        merger = new FragmentMerger(flow, markers);
        editor = new StatementEditor(flow);
        BlockGraph graph = new BlockGraph(flow);
        markerStatements = new MarkerStatements(code.instructions(), flow, graph, editor);
        anchorStatements = new AnchorStatements(
                flow, graph, editor, new StatementLocations(code.instructions().abi(), flow, locations));
    }

    /** Refines the method whose control flow was traced last, and returns the number of fragments merged. */
    int refine(CodeColumns columns, CodeRefiner.MachineCode machineCode) {
        if (!flow.wellFormed || !flow.complete) {
            return 0;
        }
        if (columns.prologueEnd() == Scopes.NONE && !flow.hasUnknownJump) {
            columns.setPrologueEnd(findPrologueEnd(columns));
        }
        boolean hasMarkers = markers.findMarkers(columns);
        int mergedCount = 0;
        if (hasMarkers) {
            merger.planMerges(columns);
            mergedCount = merger.applyMerges(columns);
        }
        InheritedLines.correct(columns, flow);
        KotlinEntryLines.correct(columns, flow, hasMarkers);
        editor.clear();
        if (hasMarkers) {
            markerStatements.select(columns);
        } else {
            anchorStatements.select(columns, call -> classifyCall(columns, call, machineCode));
        }
        editor.apply(columns);
        return mergedCount;
    }

    private RuntimeCall classifyCall(CodeColumns columns, int offset, CodeRefiner.MachineCode machineCode) {
        code.instructions().decode(offset, offset, instruction);
        return instruction.callTarget == DecodedInstruction.NO_TARGET
                ? RuntimeCall.NONE
                : machineCode.classifyRuntimeCall(columns.address().offset() + instruction.callTarget);
    }

    /**
     * Among the offsets after frame setup that run exactly once per call, finds the first with the most live arguments.
     */
    private int findPrologueEnd(CodeColumns columns) {
        Rows rows = columns.rows();
        int setupEnd = code.findFrameSetupEnd();
        int stackCheckEnd = skipStackCheck(setupEnd);
        int firstTarget = flow.targets.nextSetBit(0);
        int limit = firstTarget < 0 ? flow.size : firstTarget;
        int best = Scopes.NONE;
        int maxArgumentCount = -1;
        for (int row = 0; row < Math.min(rows.count(), MAX_PROLOGUE_ROWS) && rows.offset(row) < limit; row++) {
            if (rows.scope(row) != Scopes.ROOT || rows.line(row) != rows.line(0)) {
                break;
            }
            int offset = Math.max(setupEnd, rows.offset(row));
            int arguments = countLocatedArguments(columns, offset);
            boolean alwaysRuns = offset < Math.min(limit, columns.getRowEnd(row))
                    && flow.kinds[offset] != 0
                    && (flow.collectKinds(stackCheckEnd, offset) & (ControlFlow.ENDS_BLOCK | ControlFlow.CALL)) == 0;
            if (alwaysRuns && arguments > maxArgumentCount) {
                best = offset;
                maxArgumentCount = arguments;
            }
        }
        return best == Scopes.NONE || countLocatedArguments(columns, 0) > maxArgumentCount ? 0 : best;
    }

    /** The stack overflow branch is taken only by a call whose body does not run. */
    private int skipStackCheck(int setupEnd) {
        int branch = code.instructions().skipStackLimitComparison(setupEnd);
        boolean hasStackCheck = branch > setupEnd && branch < flow.size && flow.kinds[branch] == ControlFlow.BRANCH;
        return hasStackCheck ? flow.findInstructionFrom(branch + 1) : setupEnd;
    }

    private static int countLocatedArguments(CodeColumns columns, int offset) {
        LiveRanges live = columns.liveRanges();
        int parameters = columns.method().parameters().size();
        int count = 0;
        for (int range = 0; range < live.count() && live.scope(range) == Scopes.ROOT; range++) {
            if (live.variable(range) >= parameters) {
                break;
            }
            count += live.start(range) <= offset && offset < live.end(range) ? 1 : 0;
        }
        return count;
    }
}
