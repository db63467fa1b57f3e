package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.dvalin.analysis.machine.DecodedInstruction;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.analysis.machine.JumpTable;

/**
 * Finds a method's instructions by recursive traversal, since a linear sweep would decode jump tables as code.
 * Unreached bytes other than padding are exception handlers, which no jump targets.
 */
final class FlowTracer {
    private final Disassembler code;
    private final InstructionSet instructions;
    private final DecodedInstruction decoded = new DecodedInstruction();
    private final ControlFlow flow;
    private final IntArrayList worklist = new IntArrayList();
    private final List<JumpTable> tables = new ArrayList<>();
    /** The bytes of instructions and jump tables. */
    private final BitSet covered = new BitSet();

    private final BitSet tableStarts = new BitSet();
    private int runStart;
    private boolean hasCalls;
    /** The end offset of the indirect jump of the most recently found table. */
    private int dispatchEnd;

    FlowTracer(Disassembler code, ControlFlow flow) {
        this.code = code;
        this.flow = flow;
        instructions = code.instructions();
    }

    void trace() {
        traceFromEntry();
        // Without a call no exception handler can be entered, so unreached bytes are dead code.
        if (flow.wellFormed && (hasCalls || flow.hasUnknownJump)) {
            traceHandlers();
            if (!flow.wellFormed) {
                // Some unreached bytes are data, so use only the code that is reachable from the entry.
                traceFromEntry();
                flow.complete = false;
            }
        }
    }

    private void traceFromEntry() {
        flow.reset(code.size());
        covered.clear();
        tableStarts.clear();
        tables.clear();
        worklist.clear();
        dispatchEnd = 0;
        hasCalls = false;
        traceFrom(0);
    }

    private void traceHandlers() {
        for (int gap = covered.nextClearBit(0); gap < flow.size && flow.wellFormed; ) {
            int start = gap;
            while (instructions.skipTrap(start) > start && !covered.get(start)) {
                start = instructions.skipTrap(start);
            }
            int end = start;
            while (!covered.get(end) && instructions.skipNop(end) > end) {
                end = instructions.skipNop(end);
            }
            if (end < flow.size && !covered.get(end) && instructions.skipTrap(end) == end) {
                flow.handlers.add(start);
                flow.targets.set(start);
                traceFrom(start);
            }
            gap = covered.nextClearBit(end);
        }
    }

    /** Jump tables are read last, since known code bounds their size. */
    private void traceFrom(int root) {
        worklist.add(root);
        while (flow.wellFormed && !(worklist.isEmpty() && tables.isEmpty())) {
            if (worklist.isEmpty()) {
                readTable(tables.remove(tables.size() - 1));
                continue;
            }
            int start = worklist.popInt();
            if (flow.kinds[start] == 0) {
                markCovered(start, traceRun(start));
            }
        }
    }

    private void markCovered(int start, int end) {
        int next = covered.nextSetBit(start);
        flow.wellFormed &= end > start && end <= flow.size && (next < 0 || next >= end);
        covered.set(start, end);
        flow.runEnds.add(end);
    }

    /** Decodes linearly until there is no fall-through or known code is reached, and returns that offset. */
    private int traceRun(int start) {
        runStart = start;
        int limit = (int) clampEnd(flow.size, tableStarts.nextSetBit(start));
        int offset = instructions.scanPlainInstructions(start, limit, flow.kinds);
        while (offset < limit && flow.kinds[offset] == 0) {
            int instructionStart = offset;
            offset = traceInstruction(instructionStart);
            byte kind = flow.kinds[instructionStart];
            if (kind == ControlFlow.RETURN || kind == ControlFlow.NO_FALL_THROUGH) {
                return offset;
            }
            if (kind == ControlFlow.CALL && offset < limit && flow.kinds[offset] == 0) {
                int paddingEnd = instructions.skipCallPadding(offset);
                flow.kinds[offset] = paddingEnd > offset ? ControlFlow.PLAIN : 0;
                offset = paddingEnd;
            }
            offset = instructions.scanPlainInstructions(offset, limit, flow.kinds);
        }
        return offset;
    }

    /** Records one instruction, and returns its end. */
    private int traceInstruction(int offset) {
        instructions.decode(offset, runStart, decoded);
        int end = offset + decoded.length;
        byte kind = decoded.kind;
        recordJump(end, decoded.target);
        flow.kinds[offset] = kind;
        flow.wellFormed &= decoded.valid;
        flow.hasUnknownJump |= decoded.indirectJump && end != dispatchEnd;
        hasCalls |= kind == ControlFlow.CALL;
        if (kind == ControlFlow.RETURN || kind == ControlFlow.STACK) {
            flow.stackEvents.add(offset);
        }
        JumpTable table = decoded.table;
        if (table != null) {
            tables.add(table);
            tableStarts.set(table.start());
            dispatchEnd = table.jumpEnd();
        }
        return end;
    }

    private void recordJump(int end, long target) {
        if (target >= 0 && target < flow.size && end <= flow.size) {
            flow.addJump(end, (int) target);
            if (flow.kinds[(int) target] == 0) {
                worklist.add((int) target);
            }
        }
    }

    /** A table ends at its index bound, at code, at the next table, or at an entry that targets outside the method. */
    private void readTable(JumpTable table) {
        int position = table.start();
        long end = Math.min(flow.size, position + (long) table.limit() * table.entrySize());
        end = clampEnd(clampEnd(end, covered.nextSetBit(position)), tableStarts.nextSetBit(position + 1));
        for (; position + table.entrySize() <= end; position += table.entrySize()) {
            long target = instructions.readJumpTarget(table, position);
            if (target < 0 || target >= flow.size || (target >= table.start() && target <= position)) {
                break;
            }
            end = target > position ? Math.min(end, target) : end;
            recordJump(table.jumpEnd(), target);
        }
        markCovered(table.start(), position);
    }

    private static long clampEnd(long end, int other) {
        return other < 0 ? end : Math.min(end, other);
    }
}
