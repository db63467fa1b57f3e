package org.dvalin.analysis.aarch64;

import static org.dvalin.analysis.aarch64.A64Encoding.INSTRUCTION_SIZE;
import static org.dvalin.analysis.aarch64.A64Encoding.RET;
import static org.dvalin.analysis.aarch64.AArch64Abi.FIRST_CALLEE_SAVED;
import static org.dvalin.analysis.aarch64.AArch64Abi.FP;
import static org.dvalin.analysis.aarch64.AArch64Abi.LR;
import static org.dvalin.analysis.aarch64.AArch64Abi.SP;

import it.unimi.dsi.fastutil.ints.IntList;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.analysis.machine.ControlFlowView;
import org.dvalin.analysis.machine.DataEffect;
import org.dvalin.analysis.machine.FrameStateFactory;
import org.dvalin.analysis.machine.StackState;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.RegisterRule;

/**
 * Matches the frame layout of nearly all methods, which needs no data flow analysis: {@code sub sp} and {@code stp x29,
 * x30} at the entry, {@code ldp} and {@code add sp} directly before each return, and no other change of sp.
 */
final class A64FrameMatcher {
    private static final int FRAME_RECORD_SIZE = 16;

    /** The largest offset of an {@code stp} is 504. */
    private static final int MAX_FRAME_SIZE = 504 + FRAME_RECORD_SIZE;

    /** {@code stp x29, x30, [sp, #0]}. */
    private static final int STORE_FRAME_RECORD = 0xa9000000 | LR << 10 | SP << 5 | FP;

    /** Selects the offset and the indexing mode of an {@code stp}. */
    private static final int PAIR_ADDRESS_MASK = 0x00bf8000;

    private static final int LOAD_BIT = 1 << 22;
    private static final int SUBTRACT_BIT = 1 << 30;

    private final A64Code code;
    private final A64DataEffects dataEffects;
    private final Abi abi;
    private final DataEffect effect = new DataEffect();
    private final MemoryAccess access = new MemoryAccess();
    private final FrameState entry;
    private final FrameState linked;

    A64FrameMatcher(A64Code code, A64DataEffects dataEffects, Abi abi) {
        this.code = code;
        this.dataEffects = dataEffects;
        this.abi = abi;
        entry = new FrameStateFactory(abi).createStackBased(StackState.atEntry(abi, 1 << FP), 1 << FP, false);
        linked = entry.with(AArch64Register.X29, new RegisterRule.Saved(-FRAME_RECORD_SIZE))
                .with(AArch64Register.X30, new RegisterRule.Saved(-Long.BYTES));
    }

    /** The end of the leading instructions that lower sp, store the frame record, set x29, or are hints such as {@code bti}. */
    int findFrameSetupEnd() {
        int offset = 0;
        while (isFrameSetup(code.readWord(offset))) {
            offset += INSTRUCTION_SIZE;
        }
        return offset;
    }

    private static boolean isFrameSetup(int word) {
        if (A64Encoding.isStackAdjustment(word)) {
            return A64Encoding.decodeAddend(word) < 0;
        }
        return (word & ~PAIR_ADDRESS_MASK) == STORE_FRAME_RECORD
                || (A64Encoding.isAddImmediate(word) && A64Encoding.getRd(word) == FP && A64Encoding.getRn(word) == SP)
                || (word & 0xffffff3f) == 0xd503241f // bti
                || (word & 0xffffff9f) == 0xd503231f; // paciaz, paciasp, pacibz, pacibsp
    }

    /** Collects the frame of the most recently traced method, or returns false if its layout is not standard. */
    boolean collect(ControlFlowView flow, FrameDescription.Collector frame) {
        int allocation = code.readWord(0);
        int size = A64Encoding.isStackAdjustment(allocation) ? -A64Encoding.decodeAddend(allocation) : 0;
        if (size < FRAME_RECORD_SIZE || size > MAX_FRAME_SIZE || size % Long.BYTES != 0) {
            return false;
        }
        int store = STORE_FRAME_RECORD | (size - FRAME_RECORD_SIZE) / Long.BYTES << 15;
        if (code.readWord(INSTRUCTION_SIZE) != store || hasTarget(flow, 0, 2) || preservesRegisters(flow)) {
            return false;
        }
        FrameState body = linked.withHeight(size);
        frame.add(0, entry);
        frame.add(INSTRUCTION_SIZE, entry.withHeight(size));
        frame.add(2 * INSTRUCTION_SIZE, body);
        IntList events = flow.sortStackEvents();
        for (int event = 1; event < events.size(); event += 2) {
            int release = events.getInt(event);
            int ret = release + INSTRUCTION_SIZE;
            boolean isEpilogue = code.readWord(release - INSTRUCTION_SIZE) == (store | LOAD_BIT)
                    && code.readWord(release) == (allocation ^ SUBTRACT_BIT)
                    && code.readWord(ret) == RET;
            if (!isEpilogue || hasTarget(flow, release, 2)) {
                return false;
            }
            frame.add(ret, entry);
            if (flow.findInstructionFrom(ret + 1) < code.size()) {
                frame.add(ret + INSTRUCTION_SIZE, body);
            }
        }
        return true;
    }

    private static boolean hasTarget(ControlFlowView flow, int start, int instructionCount) {
        int target = flow.findTarget(start);
        return target >= 0 && target < start + instructionCount * INSTRUCTION_SIZE;
    }

    /**
     * Whether the code before the first call copies the caller's x19 or replaces a reserved register, as entry points
     * and stubs with callee-saved registers do.
     */
    private boolean preservesRegisters(ControlFlowView flow) {
        for (int offset = 0; offset < code.size(); offset = flow.findInstructionFrom(offset + INSTRUCTION_SIZE)) {
            dataEffects.decode(offset, effect);
            int word = code.readWord(offset);
            if (A64Encoding.isBranchOrSystem(word) && effect.writtenRegisters == -1) {
                // A call or a return.
                return false;
            }
            boolean stores = A64Encoding.isLoadOrStore(word)
                    && access.decode(word)
                    && access.writesMemory
                    && ((access.transferCount > 0 && access.firstRegister == FIRST_CALLEE_SAVED)
                            || (access.transferCount > 1 && access.secondRegister == FIRST_CALLEE_SAVED));
            if (stores
                    || (effect.copySize != 0 && effect.source == FIRST_CALLEE_SAVED)
                    || (effect.writtenRegisters & abi.reserved()) != 0) {
                return true;
            }
            if ((effect.writtenRegisters >> FIRST_CALLEE_SAVED & 1) != 0) {
                return false;
            }
        }
        return false;
    }
}
