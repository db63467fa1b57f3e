package org.dvalin.analysis;

import static org.dvalin.analysis.machine.StackState.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.analysis.machine.StackState;
import org.jspecify.annotations.Nullable;

/** A forward data flow analysis that propagates {@link StackState}s through a method to a fixed point. */
final class StackFlow {
    private final InstructionSet instructions;
    private final Abi abi;
    private final StackState methodEntryState;
    private final ControlFlow flow;
    private final BasicBlocks blocks;
    private final IntArrayList worklist = new IntArrayList();
    private @Nullable StackState[] entryStates = new StackState[64];
    private @Nullable StackState stateAtCalls;
    private boolean consistent;
    private boolean returns;
    private int preserved;

    StackFlow(InstructionSet instructions, ControlFlow flow, BasicBlocks blocks) {
        this.blocks = blocks;
        this.instructions = instructions;
        this.flow = flow;
        abi = instructions.abi();
        methodEntryState = StackState.atEntry(abi, abi.generalRegisterMask());
    }

    /** Returns false if two paths, or a path and a return, disagree on the CFA offset. */
    boolean solve() {
        if (entryStates.length < blocks.count()) {
            entryStates = new StackState[2 * blocks.count()];
        }
        Arrays.fill(entryStates, 0, blocks.count(), null);
        stateAtCalls = null;
        consistent = true;
        returns = false;
        preserved = abi.generalRegisterMask();
        propagateState(0, methodEntryState);
        processWorklist();
        // An exception handler is entered with the frame of the throwing call.
        for (StackState used = null;
                stateAtCalls != null && stateAtCalls != used && !flow.handlers.isEmpty();
                processWorklist()) {
            used = stateAtCalls;
            for (int i = 0; i < flow.handlers.size(); i++) {
                propagateState(blocks.findBlock(flow.handlers.getInt(i)), used);
            }
        }
        return consistent;
    }

    /** Returns the mask of the registers that hold the caller's value at every return. */
    int getPreservedRegisters() {
        return returns ? preserved : abi.calleeSaved();
    }

    /** The state at the start of a block, or null if no known path reaches it. */
    @Nullable
    StackState entryState(int block) {
        return entryStates[block];
    }

    private void processWorklist() {
        while (!worklist.isEmpty()) {
            int block = worklist.popInt();
            StackState entry = entryStates[block];
            if (entry != null) {
                StackState exit = transferBlock(block, entry, null);
                for (int edge = blocks.firstEdge(block); edge < blocks.firstEdge(block + 1); edge++) {
                    propagateState(blocks.target(edge), exit);
                }
            }
        }
    }

    private void propagateState(int block, StackState state) {
        StackState previous = entryStates[block];
        if (previous == state) {
            return;
        }
        if (previous != null
                && isCfaRelative(previous.get(abi.stackPointer()))
                && isCfaRelative(state.get(abi.stackPointer()))) {
            consistent &= previous.get(abi.stackPointer()) == state.get(abi.stackPointer())
                    || isCfaRelative(previous.meet(state).get(abi.framePointer()));
        }
        entryStates[block] = previous == null ? state : previous.meet(state);
        if (entryStates[block] != previous) {
            worklist.add(block);
        }
    }

    /** Applies a block's instructions, and reports each new state with the offset at which it takes effect. */
    StackState transferBlock(int block, StackState entry, @Nullable ObjIntConsumer<StackState> listener) {
        StackState state = entry;
        int end = blocks.end(block);
        for (int offset = blocks.start(block); offset < end; offset = flow.findInstructionFrom(offset + 1)) {
            StackState after = transferInstruction(state, offset);
            if (after != state && listener != null) {
                listener.accept(after, Math.min(end, flow.findInstructionFrom(offset + 1)));
            }
            state = after;
        }
        return state;
    }

    private StackState transferInstruction(StackState state, int offset) {
        if (flow.kinds[offset] == ControlFlow.CALL) {
            StackState after = state.applyCall();
            stateAtCalls = stateAtCalls == null ? after : stateAtCalls.meet(after);
            return after;
        }
        if (flow.kinds[offset] == ControlFlow.RETURN) {
            recordReturn(state);
            return state;
        }
        boolean isNop = flow.kinds[offset] == ControlFlow.MARKER_NOP;
        return isNop ? state : instructions.applyStackEffect(state, offset);
    }

    /** A return with an unknown stack pointer or link register transfers elsewhere, as exception unwinding does. */
    private void recordReturn(StackState state) {
        int link = abi.findLinkRegister();
        if (isCfaRelative(state.get(abi.stackPointer())) && (link < 0 || state.get(link) == encodeCallerValue(link))) {
            consistent &= state.get(abi.stackPointer()) == methodEntryState.get(abi.stackPointer());
            returns = true;
            for (int register = 0; register < abi.generalRegisterCount(); register++) {
                preserved &= state.get(register) == encodeCallerValue(register) ? -1 : ~(1 << register);
            }
        }
    }
}
