package org.dvalin.analysis;

import org.dvalin.analysis.aarch64.AArch64Abi;
import org.dvalin.analysis.aarch64.AArch64InstructionSet;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.analysis.x86_64.X86Abi;
import org.dvalin.analysis.x86_64.X86InstructionSet;
import org.dvalin.model.Architecture;

/** Selects the decoder and the register conventions of an architecture. */
final class InstructionSets {
    private InstructionSets() {}

    static InstructionSet create(Architecture architecture, boolean hasCodeBaseRegister) {
        return switch (architecture) {
            case X86_64 ->
                new X86InstructionSet(hasCodeBaseRegister ? X86Abi.SYSTEM_V_WITH_CODE_BASE : X86Abi.SYSTEM_V);
            case AARCH64 ->
                new AArch64InstructionSet(hasCodeBaseRegister ? AArch64Abi.AAPCS64_WITH_CODE_BASE : AArch64Abi.AAPCS64);
        };
    }
}
