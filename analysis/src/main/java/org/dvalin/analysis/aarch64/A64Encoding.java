package org.dvalin.analysis.aarch64;

import static org.dvalin.analysis.aarch64.AArch64Abi.SP;

/** Fields and classes of A64 instruction words (Arm ARM, C4.1). */
final class A64Encoding {
    static final int INSTRUCTION_SIZE = 4;
    static final int NOP = 0xd503201f;
    static final int RET = 0xd65f03c0;

    private A64Encoding() {}

    static int extractBits(int word, int lowestBit, int width) {
        return word >>> lowestBit & (1 << width) - 1;
    }

    static int extractSignedBits(int word, int lowestBit, int width) {
        return word << Integer.SIZE - lowestBit - width >> Integer.SIZE - width;
    }

    static boolean isBitSet(int word, int bit) {
        return (word >>> bit & 1) != 0;
    }

    /** Rd, or Rt of a load or store. */
    static int getRd(int word) {
        return word & 31;
    }

    static int getRn(int word) {
        return word >>> 5 & 31;
    }

    /** Rm, or Rs of an exclusive or atomic access. */
    static int getRm(int word) {
        return word >>> 16 & 31;
    }

    /** The group "Branches, Exception Generating and System instructions". */
    static boolean isBranchOrSystem(int word) {
        return (word & 0x1c000000) == 0x14000000;
    }

    static boolean isLoadOrStore(int word) {
        return (word & 0x0a000000) == 0x08000000;
    }

    /** {@code udf}, {@code brk}, {@code hlt}, or GraalVM's unallocated words for unreachable code and between methods. */
    static boolean isTrap(int word) {
        int exception = word & 0xffe0001f;
        return word >>> 16 == 0
                || word == -1
                || word == 0xcccccccc
                || exception == 0xd4200000
                || exception == 0xd4400000;
    }

    /** {@code br}, with or without pointer authentication. */
    static boolean isIndirectJump(int word) {
        return (word & 0xfefff000) == 0xd61f0000;
    }

    /** {@code add} or {@code sub} of an immediate, on 64 bits and without setting flags. */
    static boolean isAddImmediate(int word) {
        return (word & 0xbf800000) == 0x91000000;
    }

    /** The signed amount that an instruction for which {@link #isAddImmediate} holds adds. */
    static int decodeAddend(int word) {
        int amount = extractBits(word, 10, 12) << (isBitSet(word, 22) ? 12 : 0);
        return isBitSet(word, 30) ? -amount : amount;
    }

    static boolean isStackAdjustment(int word) {
        return isAddImmediate(word) && getRd(word) == SP && getRn(word) == SP;
    }

    /** {@code add} or {@code sub} of an immediate or an extended register, in which register 31 as Rn is sp. */
    static boolean isAddressArithmetic(int word) {
        return (word & 0x1f800000) == 0x11000000 || (word & 0x1fe00000) == 0x0b200000;
    }
}
