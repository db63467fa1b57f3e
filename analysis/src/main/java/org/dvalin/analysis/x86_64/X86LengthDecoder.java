package org.dvalin.analysis.x86_64;

import java.util.Arrays;
import org.dvalin.analysis.machine.DataEffect;

/**
 * Decodes the length of the few dozen integer instructions that make up nearly all compiled code, if they neither jump
 * nor change the stack pointer (Intel SDM volume 2, chapter 2). A full decoder would cost as much as the rest of a
 * rewrite.
 */
final class X86LengthDecoder {
    // The low bits of a form are the size of its immediate operand.
    private static final int IMMEDIATE_SIZE_MASK = 0x7;
    private static final int KNOWN = 0x8;
    private static final int MODRM = 0x10;
    private static final int WRITES_REG = 0x20;
    private static final int WRITES_RM = 0x40;
    /** Only values 0 and 1 of the ModRM byte's reg field select a common instruction. */
    private static final int REG_0_OR_1 = 0x80;
    /** Only value 0 of the ModRM byte's reg field selects a common instruction. */
    private static final int REG_0 = 0x100;

    /** The operands are bytes. */
    private static final int BYTE = 0x200;
    /** The r/m operand is narrower than the register, so its size is not that of the prefixes. */
    private static final int NARROW_RM = 0x400;
    /** Writes the r/m operand without reading it. */
    private static final int STORES = 0x800;

    private static final int NOP = 0x11f;
    private static final int CMP = 7;
    private static final int MOVSXD = 0x63;
    private static final int MOV_TO_RM = 0x89;
    private static final int MOV_TO_REG = 0x8b;
    private static final int REX_X = 2;
    private static final int ESCAPE = 0x0f;
    private static final int OPERAND_SIZE = 0x66;
    private static final int LEA = 0x8d;
    private static final int MOV_IMMEDIATE = 0xb8;
    private static final int REX_W = 8;
    private static final int REX_R = 4;
    private static final int REX_B = 1;
    private static final int MAX_INSTRUCTION_LENGTH = 15;

    /** Indexed by opcode; two-byte opcodes are at 0x100 plus their second byte. */
    private static final short[] FORMS = new short[0x200];

    static {
        // add, or, adc, sbb, and, sub, xor and cmp
        for (int operation = 0; operation <= 0x38; operation += 8) {
            boolean compare = operation == 0x38;
            defineForms(operation, operation + 1, MODRM | (compare ? 0 : WRITES_RM));
            defineForms(operation + 2, operation + 3, MODRM | (compare ? 0 : WRITES_REG));
            defineForms(operation + 5, operation + 5, 4);
        }
        defineForms(0x63, 0x63, MODRM | WRITES_REG); // movsxd
        defineForms(0x69, 0x69, MODRM | WRITES_REG | 4); // imul
        defineForms(0x6b, 0x6b, MODRM | WRITES_REG | 1);
        defineForms(0x80, 0x80, MODRM | WRITES_RM | 1); // arithmetic with an immediate
        defineForms(0x81, 0x81, MODRM | WRITES_RM | 4);
        defineForms(0x83, 0x83, MODRM | WRITES_RM | 1);
        defineForms(0x84, 0x85, MODRM); // test
        defineForms(0x88, 0x89, MODRM | WRITES_RM); // mov
        defineForms(0x8a, 0x8b, MODRM | WRITES_REG);
        defineForms(LEA, LEA, MODRM | WRITES_REG);
        defineForms(MOV_IMMEDIATE, MOV_IMMEDIATE + 3, 4);
        defineForms(MOV_IMMEDIATE + 5, MOV_IMMEDIATE + 7, 4);
        defineForms(0xc1, 0xc1, MODRM | WRITES_RM | 1); // shifts
        defineForms(0xd1, 0xd1, MODRM | WRITES_RM);
        defineForms(0xc6, 0xc6, MODRM | WRITES_RM | REG_0 | 1); // mov
        defineForms(0xc7, 0xc7, MODRM | WRITES_RM | REG_0 | 4);
        defineForms(0xf6, 0xf6, MODRM | REG_0 | 1); // test
        defineForms(0xf7, 0xf7, MODRM | REG_0 | 4);
        defineForms(0xff, 0xff, MODRM | WRITES_RM | REG_0_OR_1); // inc and dec
        defineForms(0x11f, 0x11f, MODRM | REG_0); // nop
        defineForms(0x140, 0x14f, MODRM | WRITES_REG); // cmov
        defineForms(0x190, 0x19f, MODRM | WRITES_RM | BYTE | STORES); // set
        defineForms(0x1af, 0x1af, MODRM | WRITES_REG); // imul
        defineForms(0x1b6, 0x1b7, MODRM | WRITES_REG); // movzx
        defineForms(0x1be, 0x1bf, MODRM | WRITES_REG); // movsx
        for (int opcode = 0; opcode < 0x40; opcode += 2) {
            addFlag(FORMS[opcode] == 0 ? 0 : BYTE, opcode);
        }
        addFlag(BYTE, 0x80, 0x84, 0x88, 0x8a, 0xc6, 0xf6);
        addFlag(NARROW_RM, MOVSXD, 0x1b6, 0x1b7, 0x1be, 0x1bf);
        addFlag(STORES, 0x88, MOV_TO_RM, 0xc6, 0xc7);
    }

    private X86LengthDecoder() {}

    private static void defineForms(int first, int last, int form) {
        Arrays.fill(FORMS, first, last + 1, (short) (KNOWN | form));
    }

    private static void addFlag(int flag, int... opcodes) {
        for (int opcode : opcodes) {
            FORMS[opcode] = (short) (FORMS[opcode] | flag);
        }
    }

    /** Decodes the effect of the instruction at an offset, or returns false if it needs the full decoder. */
    static boolean decodeDataEffect(byte[] code, int offset, DataEffect effect) {
        if (offset > code.length - MAX_INSTRUCTION_LENGTH) {
            return false;
        }
        int position = offset;
        boolean hasOperandSizePrefix = code[position] == OPERAND_SIZE;
        position += hasOperandSizePrefix ? 1 : 0;
        int rex = (code[position] & 0xf0) == 0x40 ? code[position++] : 0;
        int opcode = code[position++] & 0xff;
        opcode = opcode == ESCAPE ? 0x100 | code[position++] & 0xff : opcode;
        int form = FORMS[opcode];
        if (form == 0) {
            return false;
        }
        effect.clear();
        if ((form & MODRM) == 0) {
            int register = opcode >= MOV_IMMEDIATE ? opcode & 7 | (rex & REX_B) << 3 : 0;
            effect.writtenRegisters = opcode >> 3 == CMP ? 0 : 1L << register;
            return true;
        }
        int modrm = code[position++] & 0xff;
        int extension = modrm >> 3 & 7;
        if (extension > 0 && (form & REG_0) != 0 || extension > 1 && (form & REG_0_OR_1) != 0) {
            return false;
        }
        int size = (form & BYTE) != 0 ? 1 : (rex & REX_W) != 0 ? 8 : hasOperandSizePrefix ? 2 : 4;
        // Without a REX prefix, the byte registers 4 to 7 are the second bytes of registers 0 to 3.
        int registerMask = size == 1 && rex == 0 ? 3 : 7;
        int reg = extension & registerMask | (rex & REX_R) << 1;
        boolean writesRm = (form & WRITES_RM) != 0 && !((opcode & ~3) == 0x80 && extension == CMP);
        effect.writtenRegisters = (form & WRITES_REG) != 0 ? 1L << reg : 0;
        int rm;
        if (modrm >= 0xc0) {
            rm = modrm & registerMask | (rex & REX_B) << 3;
            effect.writtenRegisters |= writesRm ? 1L << rm : 0;
            if (opcode == LEA || reg == X86Abi.RSP && (opcode & ~3) != 0x80 || rm == X86Abi.RSP) {
                return false;
            }
        } else if ((modrm & 7) != 4 || (code[position] & 7) != X86Abi.RSP || (rex & REX_B) != 0 || opcode == NOP) {
            effect.writesHeap = writesRm;
            boolean readsReg = opcode <= MOV_TO_RM && (opcode & 2) == 0 && (opcode & ~3) != 0x80 && opcode != 0x69;
            return reg != X86Abi.RSP || !readsReg;
        } else if (code[position] != 0x24
                || (rex & REX_X) != 0
                || opcode == LEA
                || (form & NARROW_RM) != 0
                || reg == X86Abi.RSP) {
            return false;
        } else {
            rm = DataEffect.STACK;
            effect.stackOffset =
                    modrm < 0x40 ? 0 : modrm < 0x80 ? code[position + 1] : X86Decoder.readInt(code, position + 1);
            effect.stackWriteSize = writesRm ? size : 0;
            effect.stackReadSize = (form & STORES) != 0 ? 0 : size;
        }
        if (opcode == MOV_TO_RM && size >= 4) {
            effect.setCopy(reg, rm, size);
        } else if ((opcode == MOV_TO_REG || opcode == MOVSXD) && size >= 4) {
            effect.setCopy(rm, reg, opcode == MOVSXD ? 4 : size);
        }
        return true;
    }

    /** Returns the length of the instruction at {@code offset}, or 0 if it requires the full decoder. */
    static int decodeLength(byte[] code, int offset) {
        if (offset > code.length - MAX_INSTRUCTION_LENGTH) {
            return 0;
        }
        int position = offset;
        boolean hasOperandSizePrefix = code[position] == OPERAND_SIZE;
        position += hasOperandSizePrefix ? 1 : 0;
        int rex = (code[position] & 0xf0) == 0x40 ? code[position++] : 0;
        int opcode = code[position++] & 0xff;
        if (opcode == ESCAPE) {
            opcode = 0x100 | code[position++] & 0xff;
        }
        int form = FORMS[opcode];
        int immediate = form & IMMEDIATE_SIZE_MASK;
        if (immediate == 4 && (rex & REX_W) == 0 && hasOperandSizePrefix) {
            immediate = 2;
        } else if ((opcode & ~7) == MOV_IMMEDIATE && (rex & REX_W) != 0) {
            immediate = 8;
        }
        if ((form & MODRM) == 0) {
            return form == 0 ? 0 : position + immediate - offset;
        }
        int modrm = code[position++] & 0xff;
        int mod = modrm >> 6;
        int reg = modrm >> 3 & 7;
        int rm = modrm & 7;
        if (reg == X86Abi.RSP && (form & WRITES_REG) != 0 && (rex & REX_R) == 0
                || reg > 0 && (form & REG_0) != 0
                || reg > 1 && (form & REG_0_OR_1) != 0) {
            return 0;
        }
        if (mod == 3) {
            boolean writesRsp = rm == X86Abi.RSP && (form & WRITES_RM) != 0 && (rex & REX_B) == 0;
            return writesRsp || opcode == LEA ? 0 : position + immediate - offset;
        }
        boolean isRipRelative = mod == 0 && rm == 5;
        int base = rm == 4 ? code[position++] & 7 : rm;
        int displacement = mod == 1 ? 1 : mod == 2 || base == 5 ? 4 : 0;
        // A RIP-relative lea may load the address of a jump table.
        return isRipRelative && opcode == LEA ? 0 : position + displacement + immediate - offset;
    }
}
