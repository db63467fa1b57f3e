package org.dvalin.analysis.x86_64;

import static org.dvalin.analysis.machine.StackState.UNKNOWN;
import static org.dvalin.analysis.x86_64.X86Abi.RBP;
import static org.dvalin.analysis.x86_64.X86Decoder.*;

import it.unimi.dsi.fastutil.ints.IntList;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.analysis.machine.ControlFlowView;
import org.dvalin.analysis.machine.FrameStateFactory;
import org.dvalin.analysis.machine.StackState;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;

/**
 * Matches the frame layout of nearly all methods, which needs no data flow analysis: a prologue allocates the frame, an
 * epilogue releases it directly before each return, nothing else changes the stack pointer, and no jump targets either.
 */
final class StandardFrameMatcher {
    private static final int MAX_FRAME_SIZE = 1 << 27;

    private final X86Decoder code;
    private final Abi abi;
    private final FrameState allUndefined;
    private final FrameState rbpPreserved;
    private final FrameState rbpPushed;

    StandardFrameMatcher(X86Decoder code, Abi abi) {
        this.code = code;
        this.abi = abi;
        FrameStateFactory states = new FrameStateFactory(abi);
        allUndefined = states.createAllUndefined(false);
        StackState entry = StackState.atEntry(abi, 1 << RBP);
        rbpPreserved = states.createStackBased(entry, 1 << RBP, false);
        rbpPushed = states.createStackBased(StackEffects.push(entry, RBP).with(RBP, UNKNOWN), 1 << RBP, false);
    }

    /** Collects the frame of the most recently traced method, or returns false if its layout is not standard. */
    boolean collect(ControlFlowView flow, FrameDescription.Collector frame) {
        int setupEnd = code.findFrameSetupEnd();
        int firstTarget = flow.findTarget(0);
        if ((firstTarget >= 0 && firstTarget < setupEnd) || savesRegisters(flow, setupEnd)) {
            return false;
        }
        IntList events = flow.sortStackEvents();
        int count = events.size();
        boolean pushesRbp = code.byteAt(0) == PUSH_RBP;
        if (pushesRbp && !code.setsFramePointer()) {
            return false;
        }
        FrameState entryState = pushesRbp ? rbpPreserved : allUndefined;
        FrameState afterPush = pushesRbp ? rbpPushed : allUndefined;
        int event = pushesRbp ? 1 : 0;
        long size =
                event < count && events.getInt(event) < setupEnd ? -code.decodeAdjustment(events.getInt(event++)) : 0;
        if (size < 0 || size > MAX_FRAME_SIZE) {
            return false;
        }
        FrameState body = afterPush.withHeight(afterPush.height() + (int) size);
        frame.add(0, entryState);
        frame.add(pushesRbp ? 1 : 0, afterPush);
        frame.add(setupEnd, body);
        while (event < count) {
            int start = events.getInt(event);
            int pop = size == 0 ? start : start + code.decodeAdjustmentLength(start);
            int ret = pushesRbp ? pop + 1 : pop;
            boolean releases = size == 0 || (pop > start && code.decodeAdjustment(start) == size);
            if (!releases || (pushesRbp && code.byteAt(pop) != POP_RBP) || code.byteAt(ret) != RET) {
                return false;
            }
            if ((pop > start && flow.findTarget(pop) == pop) || (ret > start && flow.findTarget(ret) == ret)) {
                return false;
            }
            frame.add(pop, afterPush);
            frame.add(ret, entryState);
            if (flow.findInstructionFrom(ret + 1) < code.size()) {
                frame.add(ret + 1, body);
            }
            while (event < count && events.getInt(event) <= ret) {
                event++;
            }
        }
        return true;
    }

    /** Whether the prologue continues by storing a callee-saved register, as an entry stub does. */
    private boolean savesRegisters(ControlFlowView flow, int setupEnd) {
        for (int offset = setupEnd; offset < code.size(); offset = flow.findInstructionFrom(offset + 1)) {
            int register = code.decodeStoredRegister(offset);
            if (register < 0 || abi.isCalleeSaved(register)) {
                return register >= 0;
            }
        }
        return false;
    }
}
