package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;
import static org.dvalin.model.X64Register.*;

import org.dvalin.model.Register;
import org.dvalin.model.X64Register;

/** Register numbers of CodeView ({@code CV_HREG_e} in cvconst.h) and of x64 unwind codes. */
public final class WindowsRegisters {
    /** The callee-saved size of a vector register, in bytes. */
    static final int VECTOR_SIZE = 16;

    private static final int[] WIDE = {
        CV_AMD64_RAX, CV_AMD64_RCX, CV_AMD64_RDX, CV_AMD64_RBX, CV_AMD64_RSP, CV_AMD64_RBP, CV_AMD64_RSI, CV_AMD64_RDI
    };
    private static final int[] LOW_BYTES = {
        CV_AMD64_AL,
        CV_AMD64_AL + 1,
        CV_AMD64_AL + 2,
        CV_AMD64_AL + 3,
        CV_AMD64_SPL,
        CV_AMD64_BPL,
        CV_AMD64_SIL,
        CV_AMD64_DIL
    };

    private WindowsRegisters() {}

    public static boolean isGeneral(Register register) {
        return getOrdinal(register) <= R15.ordinal();
    }

    /** Whether {@code register} is one of the sixteen vector registers that unwind codes can encode. */
    public static boolean isVector(Register register) {
        return !isGeneral(register) && getOrdinal(register) <= XMM15.ordinal();
    }

    /** The number of a general-purpose or vector register in instructions and unwind codes. */
    public static int getEncoding(Register register) {
        return getOrdinal(register) % 16;
    }

    /** The CodeView number of the subregister that holds {@code size} bytes. */
    static int getCodeViewNumber(Register register, int size) {
        int ordinal = getOrdinal(register);
        if (ordinal < R8.ordinal()) {
            return switch (size) {
                case 1 -> LOW_BYTES[ordinal];
                case 2 -> CV_AMD64_AX + ordinal;
                case 4 -> CV_AMD64_EAX + ordinal;
                default -> WIDE[ordinal];
            };
        } else if (ordinal < XMM0.ordinal()) {
            int first = switch (size) {
                case 1 -> CV_AMD64_R8B;
                case 2 -> CV_AMD64_R8W;
                case 4 -> CV_AMD64_R8D;
                default -> CV_AMD64_R8;
            };
            return first + ordinal - R8.ordinal();
        } else if (ordinal < XMM8.ordinal()) {
            return CV_AMD64_XMM0 + ordinal - XMM0.ordinal();
        } else if (ordinal < XMM16.ordinal()) {
            return CV_AMD64_XMM8 + ordinal - XMM8.ordinal();
        } else if (ordinal < K0.ordinal()) {
            return CV_AMD64_XMM16 + ordinal - XMM16.ordinal();
        }
        return register == RIP ? CV_AMD64_RIP : CV_AMD64_K0 + ordinal - K0.ordinal();
    }

    private static int getOrdinal(Register register) {
        return ((X64Register) register).ordinal();
    }
}
