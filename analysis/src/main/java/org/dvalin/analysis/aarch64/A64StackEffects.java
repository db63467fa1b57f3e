package org.dvalin.analysis.aarch64;

import static org.dvalin.analysis.aarch64.A64Encoding.getRd;
import static org.dvalin.analysis.aarch64.A64Encoding.getRn;
import static org.dvalin.analysis.aarch64.AArch64Abi.V0;
import static org.dvalin.analysis.machine.StackState.UNKNOWN;
import static org.dvalin.analysis.machine.StackState.addOffset;

import org.dvalin.analysis.machine.DataEffect;
import org.dvalin.analysis.machine.StackState;

/** Applies an instruction to a {@link StackState}. */
final class A64StackEffects {
    private final A64Code code;
    private final A64DataEffects dataEffects;
    private final DataEffect effect = new DataEffect();
    private final MemoryAccess access = new MemoryAccess();

    A64StackEffects(A64Code code, A64DataEffects dataEffects) {
        this.code = code;
        this.dataEffects = dataEffects;
    }

    StackState apply(StackState state, int offset) {
        int word = code.readWord(offset);
        if (A64Encoding.isAddImmediate(word)) {
            return state.with(getRd(word), addOffset(state.get(getRn(word)), A64Encoding.decodeAddend(word)));
        }
        if (A64Encoding.isLoadOrStore(word) && access.decode(word) && access.transferCount > 0) {
            return applyTransfer(state);
        }
        dataEffects.decode(offset, effect);
        if (effect.copySize == Long.BYTES && isGeneral(effect.source) && isGeneral(effect.destination)) {
            return state.with(effect.destination, state.get(effect.source));
        }
        StackState result = state;
        for (int written = (int) effect.writtenRegisters; written != 0; written &= written - 1) {
            result = result.with(Integer.numberOfTrailingZeros(written), UNKNOWN);
        }
        return result;
    }

    /** The base is updated last, which discards the slots that a post-indexed load releases. */
    private StackState applyTransfer(StackState state) {
        int base = state.get(access.base);
        StackState result = state;
        for (int i = 0; i < access.transferCount; i++) {
            int address = addOffset(base, access.offset + (long) i * access.size);
            int register = i == 0 ? access.firstRegister : access.secondRegister;
            boolean isWord = isGeneral(register) && access.size == Long.BYTES;
            if (access.writesMemory) {
                result = result.store(address, access.size, isWord ? state.get(register) : UNKNOWN);
            } else if (isGeneral(register)) {
                result = result.with(register, isWord ? state.load(address) : UNKNOWN);
            }
        }
        return access.writesBase ? result.with(access.base, addOffset(base, access.increment)) : result;
    }

    private static boolean isGeneral(int register) {
        return register >= 0 && register < V0;
    }
}
