package org.dvalin.analysis.x86_64;

import static org.dvalin.analysis.machine.DataEffect.STACK;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.info.InstructionInfo;
import com.github.icedland.iced.x86.info.InstructionInfoFactory;
import com.github.icedland.iced.x86.info.OpAccess;
import com.github.icedland.iced.x86.info.UsedMemory;
import com.github.icedland.iced.x86.info.UsedRegister;
import org.dvalin.analysis.machine.DataEffect;
import org.dvalin.model.X64Register;

/** Derives the {@link DataEffect} of any instruction from the full decoder. {@link X86LengthDecoder} is the fast path. */
final class DataEffects {
    private static final int NO_OPERAND = Integer.MIN_VALUE;
    /** The size to assume for an operand whose size depends on the processor, such as that of {@code xsave}. */
    private static final int UNKNOWN_SIZE = 1 << 14;

    private final InstructionInfoFactory infos = new InstructionInfoFactory();

    void decode(Instruction instruction, DataEffect effect) {
        effect.clear();
        int mnemonic = instruction.getMnemonic();
        // vzeroupper preserves the low 16 bytes of each register, and no variable is larger.
        if (mnemonic == Mnemonic.NOP || mnemonic == Mnemonic.VZEROUPPER) {
            return;
        }
        InstructionInfo info = infos.getInfo(instruction);
        for (UsedRegister used : info.getUsedRegisters()) {
            int register = indexOf(used.getRegister());
            if (register != NO_OPERAND && StackEffects.isWrite(used.getAccess())) {
                effect.writtenRegisters |= 1L << register;
            }
        }
        for (UsedMemory memory : info.getUsedMemory()) {
            if (memory.getBase() == Register.RSP && memory.getIndex() == Register.NONE) {
                addStackOperand(memory, effect);
            } else {
                effect.writesHeap |= StackEffects.isWrite(memory.getAccess());
            }
        }
        effect.takesFrameAddress = mnemonic == Mnemonic.LEA
                ? instruction.getMemoryBase() == Register.RSP
                : instruction.getOp1Register() == Register.RSP;
        int size = getCopySize(instruction);
        int source = size == 0 ? NO_OPERAND : getOperand(instruction, 1);
        int destination = size == 0 ? NO_OPERAND : getOperand(instruction, 0);
        if (source != NO_OPERAND && destination != NO_OPERAND) {
            effect.setCopy(source, destination, size);
        }
    }

    /** {@code push} and {@code pop} may have two stack operands. Omitting the read is safe, and the write is not. */
    private static void addStackOperand(UsedMemory memory, DataEffect effect) {
        int size = MemorySize.getSize(memory.getMemorySize());
        int access = memory.getAccess();
        if (StackEffects.isWrite(access)) {
            effect.stackOffset = (int) memory.getDisplacement();
            effect.stackWriteSize = size == 0 ? UNKNOWN_SIZE : size;
            effect.stackReadSize = access == OpAccess.READ_WRITE ? size : 0;
        } else if (access == OpAccess.READ && effect.stackWriteSize == 0) {
            effect.stackOffset = (int) memory.getDisplacement();
            effect.stackReadSize = size;
        }
    }

    private static int getCopySize(Instruction instruction) {
        boolean narrow = Register.isGPR16(instruction.getOp0Register());
        if (instruction.getOpCount() != 2 || instruction.hasOpMask() || narrow) {
            return 0;
        }
        return switch (instruction.getMnemonic()) {
            case Mnemonic.MOV -> {
                int size = Math.max(
                        Register.getSize(instruction.getOp0Register()), Register.getSize(instruction.getOp1Register()));
                yield size >= Integer.BYTES ? size : 0;
            }
            case Mnemonic.MOVSXD, Mnemonic.MOVSS, Mnemonic.VMOVSS, Mnemonic.MOVD, Mnemonic.VMOVD -> Integer.BYTES;
            case Mnemonic.MOVSD,
                    Mnemonic.VMOVSD,
                    Mnemonic.MOVQ,
                    Mnemonic.VMOVQ,
                    Mnemonic.MOVAPS,
                    Mnemonic.VMOVAPS,
                    Mnemonic.MOVAPD,
                    Mnemonic.VMOVAPD -> Long.BYTES;
            default -> 0;
        };
    }

    private static int getOperand(Instruction instruction, int operand) {
        if (instruction.getOpKind(operand) == OpKind.REGISTER) {
            return indexOf(instruction.getOpRegister(operand));
        }
        boolean onStack = instruction.getOpKind(operand) == OpKind.MEMORY
                && instruction.getMemoryBase() == Register.RSP
                && instruction.getMemoryIndex() == Register.NONE;
        return onStack ? STACK : NO_OPERAND;
    }

    private static int indexOf(int register) {
        int full = Register.getFullRegister(register);
        if (Register.isGPR64(full)) {
            return full - Register.RAX;
        }
        return Register.isZMM(full) ? X64Register.XMM0.ordinal() + full - Register.ZMM0 : NO_OPERAND;
    }
}
