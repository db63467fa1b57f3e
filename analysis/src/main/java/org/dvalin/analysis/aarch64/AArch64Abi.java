package org.dvalin.analysis.aarch64;

import java.util.List;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.Architecture;
import org.dvalin.model.Register;

/** The register conventions of GraalVM's AArch64 code. */
public final class AArch64Abi {
    static final int FIRST_CALLEE_SAVED = 19;
    static final int THREAD = 28;
    static final int FP = 29;
    static final int LR = 30;

    /** In an instruction, this number is the stack pointer or the zero register, depending on the operand. */
    static final int SP = 31;

    static final int V0 = 32;

    /** x19 to x29 are callee-saved (AAPCS64, 6.1.1), and there is no red zone. x27 is the heap base and x28 the thread. */
    public static final Abi AAPCS64 = new Abi(
            Architecture.AARCH64,
            List.<Register>of(AArch64Register.values()),
            V0,
            SP,
            FP,
            (1 << LR) - (1 << FIRST_CALLEE_SAVED),
            3 << 27,
            0);

    /** The same with relative code pointers, for which x26 holds the code base. */
    public static final Abi AAPCS64_WITH_CODE_BASE = AAPCS64.withReserved(AArch64Register.X26.ordinal());

    private AArch64Abi() {}
}
