package org.dvalin.analysis.machine;

import java.util.List;
import org.dvalin.model.Architecture;
import org.dvalin.model.Register;

/**
 * The register conventions of one platform. The analyses identify a register by its index in {@code registers}, and a
 * set of general-purpose registers by a bit mask of those indexes.
 *
 * @param registers the general-purpose registers in encoding order, then all others
 * @param calleeSaved the registers that a C caller expects to be preserved
 * @param reserved the registers that GraalVM's code never changes, such as the heap base and the thread pointer
 * @param redZoneSize the number of bytes below the stack pointer that signal handlers do not modify
 */
public record Abi(
        Architecture architecture,
        List<Register> registers,
        int generalRegisterCount,
        int stackPointer,
        int framePointer,
        int calleeSaved,
        int reserved,
        int redZoneSize) {
    public boolean isCalleeSaved(int register) {
        return (calleeSaved >> register & 1) != 0;
    }

    /** A copy in which the register with the index {@code register} is reserved too. */
    public Abi withReserved(int register) {
        return new Abi(
                architecture,
                registers,
                generalRegisterCount,
                stackPointer,
                framePointer,
                calleeSaved,
                reserved | 1 << register,
                redZoneSize);
    }

    public boolean isReserved(int register) {
        return (reserved >> register & 1) != 0;
    }

    /** The index of the general-purpose register that receives the return address of a call, or -1 if none does. */
    public int findLinkRegister() {
        return registers.subList(0, generalRegisterCount).indexOf(architecture.returnAddress());
    }

    /** The mask of all general-purpose registers. */
    public int generalRegisterMask() {
        return -1 >>> Integer.SIZE - generalRegisterCount;
    }
}
