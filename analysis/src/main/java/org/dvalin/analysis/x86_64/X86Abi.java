package org.dvalin.analysis.x86_64;

import java.util.List;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.model.Architecture;
import org.dvalin.model.Register;
import org.dvalin.model.X64Register;

/** The register conventions of GraalVM's x86-64 code. */
public final class X86Abi {
    static final int RSP = 4;
    static final int RBP = 5;

    /** rbx, rbp and r12 to r15 are callee-saved (System V psABI, 3.2.1). r14 is the heap base and r15 the thread. */
    public static final Abi SYSTEM_V = new Abi(
            Architecture.X86_64,
            List.<Register>of(X64Register.values()),
            16,
            RSP,
            RBP,
            1 << 3 | 1 << RBP | 0xf << 12,
            3 << 14,
            128);

    /** The same with relative code pointers, the default from GraalVM 25.1, for which r13 holds the code base. */
    public static final Abi SYSTEM_V_WITH_CODE_BASE = SYSTEM_V.withReserved(X64Register.R13.ordinal());

    private X86Abi() {}
}
