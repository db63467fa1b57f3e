package org.dvalin.analysis.x86_64;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.dec.CodeReader;
import com.github.icedland.iced.x86.dec.Decoder;

/** Decodes the instruction at any offset of one method. Branch targets are offsets in the method. */
final class X86Decoder extends CodeReader {
    static final int NOP = 0x90;
    static final int RET = 0xc3;
    static final int PUSH_RBP = 0x55;
    static final int POP_RBP = 0x5d;
    static final int CALL_REL32 = 0xe8;
    static final int JMP_REL32 = 0xe9;
    static final int JMP_REL8 = 0xeb;

    private static final int MAX_PREFIX_LENGTH = 14;
    private static final int INT3 = 0xcc;
    private static final int HLT = 0xf4;
    private static final int MOV_RM_R = 0x89;
    private static final int REX_W = 0x48;
    private static final int WITH_IMM8 = 0x83;
    private static final int WITH_IMM32 = 0x81;
    private static final int ADD_RSP = 0xc4;
    private static final int SUB_RSP = 0xec;

    private final Decoder decoder = new Decoder(64, this);
    private final Instruction instruction = new Instruction();
    private byte[] code = {};
    private int size;
    private int position;

    void load(byte[] bytes, int length) {
        code = bytes;
        size = length;
    }

    int size() {
        return size;
    }

    /** The result is overwritten by the next call. */
    Instruction decodeAt(int offset) {
        position = offset;
        decoder.setIP(offset);
        decoder.decode(instruction);
        return instruction;
    }

    /** The byte at an offset, or -1 past the end. */
    int byteAt(int offset) {
        return offset < size ? code[offset] & 0xff : -1;
    }

    int intAt(int offset) {
        return byteAt(offset) | byteAt(offset + 1) << 8 | byteAt(offset + 2) << 16 | byteAt(offset + 3) << 24;
    }

    static int readInt(byte[] bytes, int at) {
        return bytes[at] & 0xff | (bytes[at + 1] & 0xff) << 8 | (bytes[at + 2] & 0xff) << 16 | bytes[at + 3] << 24;
    }

    byte[] bytes() {
        return code;
    }

    /** The length of a direct jump without prefixes, conditional or not, or 0 for any other instruction. */
    int decodeJumpLength(int offset) {
        int opcode = byteAt(offset);
        if ((opcode & 0xf0) == 0x70 || opcode == JMP_REL8) {
            return 2;
        }
        return opcode == JMP_REL32 ? 5 : opcode == 0x0f && (byteAt(offset + 1) & 0xf0) == 0x80 ? 6 : 0;
    }

    /** The length of an {@code add rsp} or {@code sub rsp} with a constant, or 0 for any other instruction. */
    int decodeAdjustmentLength(int offset) {
        int operands = byteAt(offset + 2);
        if (byteAt(offset) != REX_W || (operands != ADD_RSP && operands != SUB_RSP)) {
            return 0;
        }
        return byteAt(offset + 1) == WITH_IMM8 ? 4 : byteAt(offset + 1) == WITH_IMM32 ? 7 : 0;
    }

    /** Returns the amount that the {@code add rsp} or {@code sub rsp} at {@code offset} adds to the stack pointer. */
    long decodeAdjustment(int offset) {
        long amount = byteAt(offset + 1) == WITH_IMM8 ? (byte) byteAt(offset + 3) : intAt(offset + 3);
        return byteAt(offset + 2) == ADD_RSP ? amount : -amount;
    }

    /** Returns the end of the {@code nop} at {@code offset}, or {@code offset} for any other instruction. */
    int skipNop(int offset) {
        int first = byteAt(offset);
        if (first == NOP) {
            return offset + 1;
        }
        if (first != 0x66 && first != 0x0f) {
            return offset;
        }
        int opcode = offset;
        while (opcode < offset + MAX_PREFIX_LENGTH && byteAt(opcode) == 0x66) {
            opcode++;
        }
        if (byteAt(opcode) == NOP) {
            return opcode + 1;
        }
        return byteAt(opcode) == 0x0f && byteAt(opcode + 1) == 0x1f
                ? offset + decodeAt(offset).getLength()
                : offset;
    }

    /** The offset after the {@code push rbp}, {@code mov rbp, rsp} and {@code sub rsp} that the method starts with. */
    int findFrameSetupEnd() {
        int offset = byteAt(0) != PUSH_RBP ? 0 : setsFramePointer() ? 4 : 1;
        return offset + decodeAdjustmentLength(offset);
    }

    /** Whether the method starts with {@code push rbp} and either encoding of {@code mov rbp, rsp}. */
    boolean setsFramePointer() {
        return intAt(0) == 0xec8b4855 || intAt(0) == 0xe5894855;
    }

    /** Whether a {@code cmp rsp, [r15 + ...]} is at an offset. */
    boolean isStackOverflowCheck(int offset) {
        return (intAt(offset) & 0x3fffff) == 0x273b49;
    }

    /** The register that a 64-bit {@code mov} to memory at an offset stores, or -1 for any other instruction. */
    int decodeStoredRegister(int offset) {
        int rex = byteAt(offset);
        int modrm = byteAt(offset + 2);
        boolean stores = (rex & 0xf8) == REX_W && byteAt(offset + 1) == MOV_RM_R && modrm >> 6 != 3;
        return stores ? (rex & 4) << 1 | modrm >> 3 & 7 : -1;
    }

    boolean isTrap(int offset) {
        return byteAt(offset) == INT3 || byteAt(offset) == HLT;
    }

    @Override
    public int readByte() {
        return byteAt(position++);
    }
}
