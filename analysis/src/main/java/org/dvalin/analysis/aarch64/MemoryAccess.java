package org.dvalin.analysis.aarch64;

import static org.dvalin.analysis.aarch64.A64Encoding.extractBits;
import static org.dvalin.analysis.aarch64.A64Encoding.extractSignedBits;
import static org.dvalin.analysis.aarch64.A64Encoding.getRd;
import static org.dvalin.analysis.aarch64.A64Encoding.getRm;
import static org.dvalin.analysis.aarch64.A64Encoding.getRn;
import static org.dvalin.analysis.aarch64.A64Encoding.isBitSet;
import static org.dvalin.analysis.aarch64.AArch64Abi.SP;
import static org.dvalin.analysis.aarch64.AArch64Abi.V0;

/** A decoded load or store (Arm ARM, C4.1, "Loads and Stores"). {@link #decode} overwrites it on each call. */
final class MemoryAccess {
    /** As a transferred register: the zero register. As the base: the program counter. */
    static final int NO_REGISTER = -1;

    int base;
    boolean writesMemory;

    /** The mask of the registers that receive a result. It excludes the base. */
    long writtenRegisters;

    boolean writesBase;

    /**
     * The number of registers that are transferred unchanged at {@code base + offset}. If it is 0, the address is not
     * known and the following fields are undefined.
     */
    int transferCount;

    int offset;

    /** The amount that is added to the base, if {@link #writesBase}. */
    int increment;

    /** The size of one register in memory. */
    int size;

    int firstRegister;
    int secondRegister;

    /** Returns false for an encoding that this class does not know. */
    boolean decode(int word) {
        base = getRn(word);
        writesMemory = writesBase = false;
        writtenRegisters = 0;
        transferCount = 0;
        boolean isVector = isBitSet(word, 26);
        if ((word & 0x3a000000) == 0x38000000) {
            return decodeSingle(word, isVector);
        } else if ((word & 0x3a000000) == 0x28000000) {
            return decodePair(word, isVector);
        } else if ((word & 0x3b000000) == 0x18000000) {
            // A literal. With opc 11 it is a prefetch.
            base = NO_REGISTER;
            addWritten(word >>> 30 == 3 ? NO_REGISTER : toIndex(getRd(word), isVector));
            return true;
        } else if ((word & 0x3f000000) == 0x08000000) {
            decodeExclusive(word);
            return true;
        } else if ((word & 0xbe000000) == 0x0c000000) {
            decodeStructure(word);
            return true;
        }
        return false;
    }

    private boolean decodeSingle(int word, boolean isVector) {
        int opc = extractBits(word, 22, 2);
        int mode = extractBits(word, 10, 2);
        boolean isScaled = isBitSet(word, 24);
        boolean hasImmediate = isScaled || !isBitSet(word, 21);
        firstRegister = toIndex(getRd(word), isVector);
        if (!hasImmediate && mode != 2) {
            return mode == 0 && !isVector && decodeAtomic(word);
        }
        size = isVector && opc >= 2 ? 16 : 1 << (word >>> 30);
        if (!isVector && size == Long.BYTES && opc >= 2) {
            // A prefetch.
            return opc == 2;
        }
        writesMemory = isVector ? (opc & 1) == 0 : opc == 0;
        addWritten(writesMemory ? NO_REGISTER : firstRegister);
        if (hasImmediate) {
            setImmediate(
                    1,
                    isScaled ? extractBits(word, 10, 12) * size : extractSignedBits(word, 12, 9),
                    isScaled ? 0 : mode);
        }
        return true;
    }

    /** {@code ldadd} and its relatives, {@code swp} and {@code ldapr}. */
    private boolean decodeAtomic(int word) {
        int operation = extractBits(word, 12, 4);
        writesMemory = operation <= 8;
        addWritten(firstRegister);
        return writesMemory || operation == 12;
    }

    private boolean decodePair(int word, boolean isVector) {
        int opc = word >>> 30;
        writesMemory = !isBitSet(word, 22);
        size = Integer.BYTES << (isVector ? opc : opc >> 1);
        firstRegister = toIndex(getRd(word), isVector);
        secondRegister = toIndex(extractBits(word, 10, 5), isVector);
        if (!writesMemory) {
            addWritten(firstRegister);
            addWritten(secondRegister);
        }
        setImmediate(2, extractSignedBits(word, 15, 7) * size, extractBits(word, 23, 2));
        boolean storesTag = opc == 1 && !isVector && writesMemory;
        return opc != 3 && !storesTag;
    }

    /** {@code mode} is 1 for post-indexing and 3 for pre-indexing, in single and pair encodings alike. */
    private void setImmediate(int registerCount, int immediate, int mode) {
        transferCount = registerCount;
        offset = mode == 1 ? 0 : immediate;
        increment = immediate;
        writesBase = (mode & 1) != 0;
    }

    /** Exclusive and ordered accesses, and compare-and-swap. */
    private void decodeExclusive(int word) {
        boolean isOrdered = isBitSet(word, 23);
        boolean isPairOrSwap = isBitSet(word, 21);
        boolean isSwap = isPairOrSwap && (isOrdered || !isBitSet(word, 31));
        writesMemory = isSwap || !isBitSet(word, 22);
        if (!writesMemory) {
            addWritten(toIndex(getRd(word), false));
            addWritten(isPairOrSwap ? toIndex(extractBits(word, 10, 5), false) : NO_REGISTER);
        } else if (isSwap || !isOrdered) {
            addWritten(toIndex(getRm(word), false));
            addWritten(isSwap && !isOrdered ? toIndex(getRm(word) | 1, false) : NO_REGISTER);
        }
    }

    /** {@code ld1} to {@code st4}. A load is assumed to write the maximum of four consecutive registers. */
    private void decodeStructure(int word) {
        writesMemory = !isBitSet(word, 22);
        writesBase = isBitSet(word, 23);
        writtenRegisters = writesMemory ? 0 : (long) Integer.rotateLeft(0xf, getRd(word)) << V0;
    }

    private void addWritten(int register) {
        writtenRegisters |= register == NO_REGISTER ? 0 : 1L << register;
    }

    private static int toIndex(int field, boolean isVector) {
        return isVector ? V0 + field : field == SP ? NO_REGISTER : field;
    }
}
