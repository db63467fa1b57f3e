package org.dvalin.analysis;

import org.dvalin.analysis.machine.InstructionSet;

/** The machine code of the method under analysis, and the instruction set that decodes it. */
final class Disassembler {
    private final InstructionSet instructions;
    private int size;

    Disassembler(InstructionSet instructions) {
        this.instructions = instructions;
    }

    void load(byte[] bytes, int length) {
        instructions.load(bytes, length);
        size = length;
    }

    int size() {
        return size;
    }

    InstructionSet instructions() {
        return instructions;
    }

    /** See {@link InstructionSet#findFrameSetupEnd}. */
    int findFrameSetupEnd() {
        return instructions.findFrameSetupEnd();
    }
}
