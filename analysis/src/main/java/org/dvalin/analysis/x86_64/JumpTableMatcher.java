package org.dvalin.analysis.x86_64;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import org.dvalin.analysis.machine.JumpTable;
import org.jspecify.annotations.Nullable;

/** Recognizes the instruction sequence that dispatches through a jump table. */
final class JumpTableMatcher {
    private static final int MAX_DISPATCH_INSTRUCTIONS = 8;
    private static final int NO_LIMIT = Integer.MAX_VALUE;

    private JumpTableMatcher() {}

    /** Returns the jump table that the instruction at offset {@code lea} loads for a dispatch, or null. */
    static @Nullable JumpTable matchDispatch(X86Decoder code, int runStart, int lea) {
        Instruction instruction = code.decodeAt(lea);
        int base = instruction.getOp0Register();
        int start = (int) instruction.getMemoryDisplacement64();
        int entrySize = 0;
        int targetOffset = 0;
        int index = Register.NONE;
        for (int i = 0; i < MAX_DISPATCH_INSTRUCTIONS && !instruction.isInvalid(); i++) {
            instruction = code.decodeAt((int) instruction.getNextIP());
            int scale = instruction.getMemoryIndexScale();
            if (entrySize == 0 && instruction.getMemoryBase() == base && scale >= Integer.BYTES) {
                entrySize = scale;
                // GraalVM 25.5 adds a 64-bit entry to the base. In a hashed table, a 32-bit key precedes the distance.
                targetOffset = instruction.getMnemonic() == Mnemonic.ADD ? 0 : scale - Integer.BYTES;
                index = instruction.getMemoryIndex();
            } else if (instruction.getCode() == Code.JMP_RM64 && entrySize != 0) {
                int jumpEnd = (int) instruction.getNextIP();
                return new JumpTable(
                        jumpEnd, start, entrySize, targetOffset, findIndexLimit(code, runStart, lea, index));
            }
        }
        return null;
    }

    /** Returns the index bound from an {@code and}, or a {@code cmp} and {@code ja}, directly before the dispatch. */
    private static int findIndexLimit(X86Decoder code, int runStart, int lea, int index) {
        long compared = NO_LIMIT;
        long limit = NO_LIMIT;
        for (int offset = runStart; offset < lea; ) {
            Instruction instruction = code.decodeAt(offset);
            offset += instruction.getLength();
            int mnemonic = instruction.getMnemonic();
            if (mnemonic == Mnemonic.NOP) {
                continue;
            }
            boolean boundsIndex = instruction.getOp0Kind() == OpKind.REGISTER
                    && Register.getFullRegister(instruction.getOp0Register()) == index
                    && instruction.getOp1Kind() >= OpKind.IMMEDIATE8
                    && instruction.getOp1Kind() <= OpKind.IMMEDIATE32TO64;
            long bound = boundsIndex ? instruction.getImmediate(1) + 1 : NO_LIMIT;
            limit = mnemonic == Mnemonic.JA ? compared : mnemonic == Mnemonic.AND ? bound : NO_LIMIT;
            compared = mnemonic == Mnemonic.CMP ? bound : NO_LIMIT;
        }
        return limit > 0 && limit < NO_LIMIT ? (int) limit : NO_LIMIT;
    }
}
