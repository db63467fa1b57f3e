package org.dvalin.analysis.aarch64;

import static org.dvalin.analysis.aarch64.A64Encoding.INSTRUCTION_SIZE;
import static org.dvalin.analysis.aarch64.A64Encoding.extractBits;
import static org.dvalin.analysis.aarch64.A64Encoding.getRd;
import static org.dvalin.analysis.aarch64.A64Encoding.getRm;
import static org.dvalin.analysis.aarch64.A64Encoding.getRn;
import static org.dvalin.analysis.aarch64.A64Encoding.isAddressArithmetic;
import static org.dvalin.analysis.aarch64.A64Encoding.isBitSet;
import static org.dvalin.analysis.aarch64.AArch64Abi.LR;
import static org.dvalin.analysis.aarch64.AArch64Abi.SP;
import static org.dvalin.analysis.aarch64.AArch64Abi.V0;

import org.dvalin.analysis.machine.DataEffect;

/**
 * Derives the {@link DataEffect} of an instruction from its encoding group (Arm ARM, C4.1). An instruction of any other
 * group, such as SVE, SME or memory tagging, writes every register and every stack slot.
 */
final class A64DataEffects {
    /** Outside every frame, so that a write to it ends the locations in all slots. */
    private static final int UNKNOWN_STACK_OFFSET = Integer.MIN_VALUE;

    /** The assembler computes an address that no immediate can encode within this many instructions of its use. */
    private static final int MAX_ADDRESS_INSTRUCTIONS = 3;

    private final A64Code code;
    private final MemoryAccess access = new MemoryAccess();

    A64DataEffects(A64Code code) {
        this.code = code;
    }

    void decode(int offset, DataEffect effect) {
        effect.clear();
        int word = code.readWord(offset);
        boolean isKnown = switch (extractBits(word, 25, 4)) {
            case 0b1000, 0b1001 -> decodeImmediate(word, effect);
            case 0b1010, 0b1011 -> decodeBranchOrSystem(word, effect);
            case 0b0100, 0b0110, 0b1100, 0b1110 -> decodeMemoryAccess(offset, word, effect);
            case 0b0101, 0b1101 -> decodeRegister(word, effect);
            case 0b0111, 0b1111 -> decodeVector(word, effect);
            default -> false;
        };
        if (A64Encoding.isTrap(word)) {
            effect.clear();
        } else if (!isKnown) {
            effect.clear();
            effect.writtenRegisters = -1;
            effect.takesFrameAddress = true;
            writeUnknownSlot(effect);
        }
    }

    private static void writeUnknownSlot(DataEffect effect) {
        effect.writesHeap = true;
        effect.stackOffset = UNKNOWN_STACK_OFFSET;
        effect.stackWriteSize = Long.BYTES;
    }

    private static void writeGeneralRegister(int field, boolean mayBeStackPointer, DataEffect effect) {
        effect.writtenRegisters = field != SP || mayBeStackPointer ? 1L << field : 0;
    }

    private static boolean decodeAddressArithmetic(int word, DataEffect effect) {
        writeGeneralRegister(getRd(word), !isBitSet(word, 29), effect);
        effect.takesFrameAddress = getRn(word) == SP && getRd(word) != SP;
        return true;
    }

    private static boolean decodeImmediate(int word, DataEffect effect) {
        if (isAddressArithmetic(word)) {
            return decodeAddressArithmetic(word, effect);
        }
        int group = extractBits(word, 23, 3);
        boolean isExtension = group == 0b011 || (group == 0b111 && extractBits(word, 29, 2) != 0);
        // The logical instructions other than ands can write sp.
        writeGeneralRegister(getRd(word), group == 0b100 && extractBits(word, 29, 2) != 3, effect);
        if ((word & 0xfffffc00) == 0x93407c00 && getRn(word) != SP && getRd(word) != SP) {
            effect.setCopy(getRn(word), getRd(word), Integer.BYTES); // sxtw
        }
        return !isExtension;
    }

    private static boolean decodeRegister(int word, DataEffect effect) {
        if (isAddressArithmetic(word)) {
            return decodeAddressArithmetic(word, effect);
        }
        if ((word & 0x1fe00000) == 0x1a400000) {
            return true; // ccmn, ccmp
        }
        writeGeneralRegister(getRd(word), false, effect);
        if ((word & 0x7fe0ffe0) == 0x2a0003e0 && getRm(word) != SP && getRd(word) != SP) {
            effect.setCopy(getRm(word), getRd(word), isBitSet(word, 31) ? Long.BYTES : Integer.BYTES); // mov
        }
        // With bit 28 set, some extensions that set no flags use register 31 as sp.
        return getRd(word) != SP || !isBitSet(word, 28) || isBitSet(word, 29);
    }

    private static boolean decodeBranchOrSystem(int word, DataEffect effect) {
        if ((word & 0xfffff01f) == 0xd503201f) {
            effect.writtenRegisters = decodeHintResult(extractBits(word, 5, 7));
            return true;
        }
        if ((word & 0xfff00000) == 0xd5300000) {
            writeGeneralRegister(getRd(word), false, effect); // mrs
            return true;
        }
        effect.writesHeap = (word & 0xfff80000) == 0xd5080000; // sys, such as dc zva
        return effect.writesHeap
                || (word & 0xfffff01f) == 0xd503301f // barriers
                || (word & 0xfff00000) == 0xd5100000 // msr
                || (word & 0xfc000000) == 0x14000000 // b
                || (word & 0x7c000000) == 0x34000000 // cbz, cbnz, tbz, tbnz
                || (word & 0xff000000) == 0x54000000 // b.cond
                || A64Encoding.isIndirectJump(word);
    }

    /** The pointer authentication instructions in the hint space have implicit operands. */
    private static long decodeHintResult(int hint) {
        if (hint == 7 || (hint >= 24 && hint <= 31)) {
            return 1L << LR; // xpaclri, paciaz to autibsp
        }
        return hint >= 8 && hint <= 14 ? 1L << 17 : hint == 40 ? 1L << 16 : 0; // pacia1716 to autib1716; chkfeat
    }

    private static boolean decodeVector(int word, DataEffect effect) {
        int rd = getRd(word);
        int rn = getRn(word);
        if ((word & 0x5f203c00) == 0x1e202000 || (word & 0x5f200c00) == 0x1e200400) {
            return true; // fcmp, fccmp
        }
        boolean isConversion = (word & 0x5f20fc00) == 0x1e200000 || (word & 0x5f200000) == 0x1e000000;
        int opcode = extractBits(word, 16, 3);
        boolean isElementMove = (word & 0xbfe0ec00) == 0x0e002c00; // smov, umov
        boolean writesGeneral = isElementMove || (isConversion && opcode != 2 && opcode != 3 && opcode != 7);
        if (writesGeneral) {
            writeGeneralRegister(rd, false, effect);
        } else {
            effect.writtenRegisters = 1L << V0 + rd;
        }
        int size = isBitSet(word, 22) ? Long.BYTES : Integer.BYTES;
        int transfer = word & 0xfffefc00;
        if ((word & 0xffbffc00) == 0x1e204000) {
            effect.setCopy(V0 + rn, V0 + rd, size); // fmov
        } else if ((word & 0xbfe0fc00) == 0x0ea01c00 && rn == getRm(word)) {
            effect.setCopy(V0 + rn, V0 + rd, Long.BYTES); // mov of a whole vector
        } else if ((transfer == 0x1e260000 || transfer == 0x9e660000) && (writesGeneral ? rd : rn) != SP) {
            effect.setCopy(writesGeneral ? V0 + rn : rn, writesGeneral ? rd : V0 + rd, size); // fmov (general)
        }
        return true;
    }

    private boolean decodeMemoryAccess(int offset, int word, DataEffect effect) {
        if (!access.decode(word)) {
            return false;
        }
        effect.writtenRegisters = access.writtenRegisters | (access.writesBase ? 1L << access.base : 0);
        if (access.base == SP && access.transferCount > 0) {
            addStackOperand(effect);
        } else if (access.writesMemory && (access.base == SP || isComputedFromStackPointer(offset, access.base))) {
            writeUnknownSlot(effect);
        } else {
            effect.writesHeap = access.writesMemory;
        }
        return true;
    }

    /** Of a pair, only the first register is reported as read or copied. Omitting those is safe, unlike a write. */
    private void addStackOperand(DataEffect effect) {
        effect.stackOffset = access.offset;
        effect.stackWriteSize = access.writesMemory ? access.size * access.transferCount : 0;
        effect.stackReadSize = access.writesMemory ? 0 : access.size;
        if (access.firstRegister != MemoryAccess.NO_REGISTER && access.size >= Integer.BYTES) {
            effect.setCopy(
                    access.writesMemory ? access.firstRegister : DataEffect.STACK,
                    access.writesMemory ? DataEffect.STACK : access.firstRegister,
                    Math.min(access.size, Long.BYTES));
        }
    }

    /** A slot of a large frame is addressed through a scratch register. */
    private boolean isComputedFromStackPointer(int offset, int base) {
        for (int distance = 1; distance <= MAX_ADDRESS_INSTRUCTIONS; distance++) {
            int word = code.readWord(offset - distance * INSTRUCTION_SIZE);
            if (isAddressArithmetic(word) && getRd(word) == base && getRn(word) == SP) {
                return true;
            }
        }
        return false;
    }
}
