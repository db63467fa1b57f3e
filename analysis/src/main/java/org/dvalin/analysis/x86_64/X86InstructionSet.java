package org.dvalin.analysis.x86_64;

import static org.dvalin.analysis.machine.DecodedInstruction.*;
import static org.dvalin.analysis.x86_64.X86Decoder.*;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.FlowControl;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.Register;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.analysis.machine.ControlFlowView;
import org.dvalin.analysis.machine.DataEffect;
import org.dvalin.analysis.machine.DecodedInstruction;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.analysis.machine.JumpTable;
import org.dvalin.analysis.machine.StackState;
import org.dvalin.model.FrameDescription;

/** x86-64, as GraalVM's compiler emits it. */
public final class X86InstructionSet implements InstructionSet {
    private final Abi abi;
    private final X86Decoder code = new X86Decoder();
    private final StackEffects stackEffects = new StackEffects();
    private final DataEffects dataEffects = new DataEffects();
    private final StandardFrameMatcher standardFrames;

    public X86InstructionSet(Abi abi) {
        this.abi = abi;
        standardFrames = new StandardFrameMatcher(code, abi);
    }

    @Override
    public Abi abi() {
        return abi;
    }

    @Override
    public void load(byte[] bytes, int size) {
        code.load(bytes, size);
    }

    @Override
    public int scanPlainInstructions(int start, int limit, byte[] kinds) {
        byte[] bytes = code.bytes();
        int offset = start;
        while (offset < limit && kinds[offset] == 0) {
            boolean nop = bytes[offset] == (byte) NOP;
            int length = nop ? 1 : X86LengthDecoder.decodeLength(bytes, offset);
            if (length == 0) {
                break;
            }
            kinds[offset] = nop ? MARKER_NOP : PLAIN;
            offset += length;
        }
        return offset;
    }

    @Override
    public void decode(int offset, int runStart, DecodedInstruction result) {
        int opcode = code.byteAt(offset);
        int jumpLength = code.decodeJumpLength(offset);
        if (opcode == CALL_REL32) {
            result.set(CALL, 5);
            result.callTarget = offset + 5L + code.intAt(offset + 1);
        } else if (jumpLength != 0) {
            int end = offset + jumpLength;
            result.set(opcode == JMP_REL8 || opcode == JMP_REL32 ? NO_FALL_THROUGH : BRANCH, jumpLength);
            result.target = (long) end + (jumpLength == 2 ? (byte) code.byteAt(end - 1) : code.intAt(end - 4));
        } else if (code.isTrap(offset)) {
            result.set(NO_FALL_THROUGH, 1);
        } else if (opcode == RET) {
            result.set(RETURN, 1);
        } else if (code.decodeAdjustmentLength(offset) > 0) {
            result.set(STACK, code.decodeAdjustmentLength(offset));
        } else if (opcode == PUSH_RBP || opcode == POP_RBP) {
            result.set(STACK, 1);
        } else {
            decodeFully(offset, runStart, result);
        }
    }

    private void decodeFully(int offset, int runStart, DecodedInstruction result) {
        Instruction instruction = code.decodeAt(offset);
        result.set(classify(instruction), Math.max(1, instruction.getLength()));
        result.valid = !instruction.isInvalid();
        int flowControl = instruction.getFlowControl();
        result.indirectJump = flowControl == FlowControl.INDIRECT_BRANCH;
        if (flowControl == FlowControl.CONDITIONAL_BRANCH || flowControl == FlowControl.UNCONDITIONAL_BRANCH) {
            result.target = instruction.getNearBranch64();
        } else if (result.kind == PLAIN
                && instruction.getCode() == Code.LEA_R64_M
                && instruction.getMemoryBase() == Register.RIP
                && instruction.getMemoryDisplacement64() > offset
                && instruction.getMemoryDisplacement64() < code.size()) {
            result.table = JumpTableMatcher.matchDispatch(code, runStart, offset);
        }
    }

    private static byte classify(Instruction instruction) {
        return switch (instruction.getFlowControl()) {
            case FlowControl.NEXT -> changesStackPointer(instruction) ? STACK : PLAIN;
            case FlowControl.CONDITIONAL_BRANCH -> BRANCH;
            case FlowControl.CALL, FlowControl.INDIRECT_CALL -> CALL;
            case FlowControl.RETURN -> RETURN;
            default -> NO_FALL_THROUGH;
        };
    }

    private static boolean changesStackPointer(Instruction instruction) {
        int mnemonic = instruction.getMnemonic();
        return instruction.isStackInstruction()
                || (isStackPointer(instruction.getOp0Register()) && mnemonic != Mnemonic.CMP)
                || (isStackPointer(instruction.getOp1Register()) && mnemonic == Mnemonic.XCHG);
    }

    private static boolean isStackPointer(int register) {
        return register == Register.RSP || register == Register.ESP;
    }

    /** An entry ends with a 32-bit offset from the start of its table. In a hashed switch, the key precedes that. */
    @Override
    public long readJumpTarget(JumpTable table, int entry) {
        return (long) table.start() + code.intAt(entry + table.targetOffset());
    }

    @Override
    public int skipCallPadding(int offset) {
        return code.byteAt(offset) == NOP ? offset + 1 : offset;
    }

    @Override
    public int skipNop(int offset) {
        return code.skipNop(offset);
    }

    @Override
    public int skipTrap(int offset) {
        return code.isTrap(offset) ? offset + 1 : offset;
    }

    @Override
    public int findFrameSetupEnd() {
        return code.findFrameSetupEnd();
    }

    @Override
    public int skipStackLimitComparison(int offset) {
        return code.isStackOverflowCheck(offset)
                ? offset + code.decodeAt(offset).getLength()
                : offset;
    }

    /** Padding of more than one byte uses longer instructions, and one byte cannot be distinguished. */
    @Override
    public boolean mayBeAlignment(int offset, ControlFlowView flow) {
        return false;
    }

    @Override
    public void decodeDataEffect(int offset, DataEffect effect) {
        if (X86LengthDecoder.decodeDataEffect(code.bytes(), offset, effect)) {
            return;
        }
        if (code.byteAt(offset) == NOP || code.decodeJumpLength(offset) != 0 || code.isTrap(offset)) {
            effect.clear();
        } else if (code.decodeAdjustmentLength(offset) != 0) {
            effect.clear();
            effect.writtenRegisters = 1L << X86Abi.RSP;
        } else {
            dataEffects.decode(code.decodeAt(offset), effect);
        }
    }

    @Override
    public StackState applyStackEffect(StackState state, int offset) {
        return stackEffects.apply(state, code.decodeAt(offset));
    }

    @Override
    public boolean collectStandardFrame(ControlFlowView flow, FrameDescription.Collector frame) {
        return standardFrames.collect(flow, frame);
    }
}
