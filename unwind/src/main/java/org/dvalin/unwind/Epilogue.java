package org.dvalin.unwind;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.dvalin.unwind.FunctionTable.RuntimeFunction;
import org.jspecify.annotations.Nullable;

/**
 * The remaining instructions of a Windows x64 epilogue (Microsoft, "x64 prolog and epilog"). Unwind codes do not
 * describe epilogues. The ABI allows only one form: a stack pointer adjustment, then pops, then a return or a tail
 * call.
 *
 * @param base the hardware encoding of the register that the stack pointer is computed from
 * @param pops the registers that are popped afterwards
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Epilogue(int base, int displacement, int[] pops) {
    private static final int RSP = 4;
    private static final int MAX_POP_COUNT = 16;
    /** The longest stack pointer adjustment, all pops, and the longest jump. */
    private static final int MAX_LENGTH = 8 + 2 * MAX_POP_COUNT + 8;

    private static final int REX_W = 0x48;
    private static final int REX_B = 0x41;

    /** Returns the epilogue that contains the instruction at {@code rva}, or null. */
    static @Nullable Epilogue decodeAt(FunctionTable table, long rva, int frameRegister) {
        ByteBuffer code = ByteBuffer.wrap(table.readCode(rva, MAX_LENGTH)).order(ByteOrder.LITTLE_ENDIAN);
        int base = RSP;
        int displacement = 0;
        int opcode = peek(code, 1);
        int modrm = peek(code, 2);
        int rm = modrm & 7 | (peek(code, 0) & 1) << 3;
        if (peek(code, 0) == REX_W && modrm == 0xc4 && (opcode == 0x83 || opcode == 0x81)) {
            // add rsp, imm
            code.position(3);
            displacement = opcode == 0x83 ? code.get() : code.getInt();
        } else if ((peek(code, 0) & ~1) == REX_W
                && opcode == 0x8d
                && ((modrm & 0xf8) == 0x60 || (modrm & 0xf8) == 0xa0)
                && frameRegister != 0
                && rm == frameRegister) {
            // lea rsp, [frame register + disp], where r12 needs a SIB byte
            base = rm;
            code.position((modrm & 7) == RSP ? 4 : 3);
            displacement = modrm < 0x80 ? code.get() : code.getInt();
        }
        int[] pops = new int[MAX_POP_COUNT];
        int count = 0;
        while (count < MAX_POP_COUNT) {
            int prefix = peek(code, 0) == REX_B ? 1 : 0;
            if ((peek(code, prefix) & 0xf8) != 0x58) {
                break;
            }
            pops[count++] = peek(code, prefix) & 7 | prefix << 3;
            code.position(code.position() + prefix + 1);
        }
        return exitsFunction(table, rva, code) ? new Epilogue(base, displacement, Arrays.copyOf(pops, count)) : null;
    }

    private static boolean exitsFunction(FunctionTable table, long rva, ByteBuffer code) {
        int position = code.position();
        int second = peek(code, 1);
        return switch (peek(code, 0)) {
            case 0xc3, 0xc2 -> true;
            case 0xf2, 0xf3 -> second == 0xc3;
            case 0xeb -> isTailCall(table, rva + position + 2 + code.get(position + 1));
            case 0xe9 -> isTailCall(table, rva + position + 5 + code.getInt(position + 1));
            case 0xff -> second == 0x25;
            // Compilers add this redundant prefix to an indirect tail call, to distinguish it from a jump table.
            case REX_W, REX_W | REX_B -> second == 0xff && (peek(code, 2) & 0x38) == 0x20;
            default -> false;
        };
    }

    /** A jump between parts of one function also leaves its {@code RUNTIME_FUNCTION}, but keeps the frame. */
    private static boolean isTailCall(FunctionTable table, long target) {
        RuntimeFunction entry = table.findEntry(target);
        if (entry == null) {
            return true;
        }
        UnwindInfo info = table.getUnwindInfo(entry);
        return target == entry.start() && info != null && info.startsFunction();
    }

    private static int peek(ByteBuffer code, int distance) {
        return code.get(code.position() + distance) & 0xff;
    }
}
