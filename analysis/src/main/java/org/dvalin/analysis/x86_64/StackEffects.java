package org.dvalin.analysis.x86_64;

import static org.dvalin.analysis.machine.StackState.*;
import static org.dvalin.analysis.x86_64.X86Abi.RBP;
import static org.dvalin.analysis.x86_64.X86Abi.RSP;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.info.InstructionInfo;
import com.github.icedland.iced.x86.info.InstructionInfoFactory;
import com.github.icedland.iced.x86.info.OpAccess;
import com.github.icedland.iced.x86.info.UsedMemory;
import com.github.icedland.iced.x86.info.UsedRegister;
import org.dvalin.analysis.machine.StackState;

/** The transfer function of one instruction on a {@link StackState}. */
final class StackEffects {
    private final InstructionInfoFactory infoFactory = new InstructionInfoFactory();

    StackState apply(StackState state, Instruction instruction) {
        boolean toRegister = instruction.getOp0Kind() == OpKind.REGISTER;
        int firstOperand = instruction.getOp0Register() - Register.RAX;
        return switch (instruction.getCode()) {
            case Code.PUSH_R64 -> push(state, firstOperand);
            case Code.POP_R64 -> pop(state, firstOperand);
            case Code.LEAVEQ -> pop(state.with(RSP, state.get(RBP)), RBP);
            case Code.MOV_RM64_R64, Code.MOV_R64_RM64 -> {
                int value = instruction.getOp1Kind() == OpKind.REGISTER
                        ? state.get(instruction.getOp1Register() - Register.RAX)
                        : state.load(computeAddress(state, instruction));
                yield toRegister
                        ? state.with(firstOperand, value)
                        : state.store(computeAddress(state, instruction), Long.BYTES, value);
            }
            case Code.LEA_R64_M -> state.with(firstOperand, computeAddress(state, instruction));
            case Code.ADD_RM64_IMM8, Code.ADD_RM64_IMM32 ->
                toRegister
                        ? state.with(firstOperand, addOffset(state.get(firstOperand), instruction.getImmediate(1)))
                        : invalidateOutputs(state, instruction);
            case Code.SUB_RM64_IMM8, Code.SUB_RM64_IMM32 ->
                toRegister
                        ? state.with(firstOperand, addOffset(state.get(firstOperand), -instruction.getImmediate(1)))
                        : invalidateOutputs(state, instruction);
            case Code.AND_RM64_IMM8, Code.AND_RM64_IMM32 ->
                toRegister && firstOperand == RSP ? state.alignStackPointer() : invalidateOutputs(state, instruction);
            default -> invalidateOutputs(state, instruction);
        };
    }

    static StackState push(StackState state, int register) {
        int top = addOffset(state.get(RSP), -Long.BYTES);
        return state.with(RSP, top).store(top, Long.BYTES, state.get(register));
    }

    static StackState pop(StackState state, int register) {
        int top = state.get(RSP);
        return state.with(RSP, addOffset(top, Long.BYTES)).with(register, state.load(top));
    }

    private static int computeAddress(StackState state, Instruction instruction) {
        return computeAddress(
                state,
                instruction.getMemoryBase(),
                instruction.getMemoryIndex(),
                instruction.getMemoryDisplacement64());
    }

    private static int computeAddress(StackState state, int base, int index, long displacement) {
        return Register.isGPR64(base) && index == Register.NONE
                ? addOffset(state.get(base - Register.RAX), displacement)
                : UNKNOWN;
    }

    /** Sets every register and slot that the instruction writes to unknown. */
    private StackState invalidateOutputs(StackState before, Instruction instruction) {
        InstructionInfo info = infoFactory.getInfo(instruction);
        StackState state = before;
        for (UsedMemory memory : info.getUsedMemory()) {
            if (isWrite(memory.getAccess())) {
                int address = computeAddress(before, memory.getBase(), memory.getIndex(), memory.getDisplacement());
                state = state.store(address, Math.max(1, MemorySize.getSize(memory.getMemorySize())), UNKNOWN);
            }
        }
        for (UsedRegister used : info.getUsedRegisters()) {
            if (isWrite(used.getAccess()) && Register.isGPR(used.getRegister())) {
                state = state.with(Register.getFullRegister(used.getRegister()) - Register.RAX, UNKNOWN);
            }
        }
        int increment = instruction.getStackPointerIncrement();
        return increment == 0 ? state : state.with(RSP, addOffset(before.get(RSP), increment));
    }

    static boolean isWrite(int access) {
        return access >= OpAccess.WRITE && access <= OpAccess.READ_COND_WRITE;
    }
}
