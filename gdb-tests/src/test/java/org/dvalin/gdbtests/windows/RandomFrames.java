package org.dvalin.gdbtests.windows;

import static org.dvalin.model.X64Register.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.FrameBuilder;
import org.dvalin.model.X64Register;

/**
 * An executable method made of random frame operations and their inverses, with its frame model. It clobbers each
 * register that it saves. If its argument is nonzero, it returns through an earlier epilogue.
 */
final class RandomFrames {
    private final Random random;
    private final ByteSink code = new ByteSink();
    private final List<Consumer<FrameBuilder>> changes = new ArrayList<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final List<X64Register> unsaved = new ArrayList<>(List.of(RBX, RSI, RDI, R12, R13, R14, R15));
    private final int afterEarlyExit;
    private int nextVector = 6;
    private int cfaOffset = 8;
    private int framePointerCfaOffset;
    private int instructionCount;
    private int stepCount;

    RandomFrames(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        Collections.shuffle(unsaved, random);
        emitPrologue(random.nextInt(5));
        emit(0x85, 0xc9); // test ecx, ecx
        emit(0x0f, 0x84, 0, 0, 0, 0); // jz past the early exit
        stepCount = 2 * instructionCount;
        instructionCount = 0;
        int early = code.size();
        emitEpilogue();
        code.setU32(early - 4, code.size() - early);
        afterEarlyExit = code.size();
        recordChange((frame, codeOffset) -> frame.resume(codeOffset, early - 1));
        emitPrologue(random.nextInt(4));
        emitEpilogue();
        stepCount += instructionCount;
    }

    byte[] getCode() {
        return code.toArray();
    }

    int afterEarlyExit() {
        return afterEarlyExit;
    }

    /** The total number of instructions executed by one call with a zero argument and one with a nonzero argument. */
    int stepCount() {
        return stepCount;
    }

    void describeFrame(FrameBuilder frame) {
        changes.forEach(change -> change.accept(frame));
    }

    private void emitPrologue(int count) {
        for (int i = 0; i < count; i++) {
            switch (random.nextInt(8)) {
                case 0, 1, 2 -> pushAndChange();
                case 3 -> allocate(8 * List.of(1, 5, 16, 17, 300, 70_000).get(random.nextInt(6)));
                case 4 -> storeRegister();
                case 5 -> setFramePointer();
                case 6 -> allocateDynamically();
                default -> emitJump(random.nextInt(300));
            }
        }
    }

    private void emitEpilogue() {
        for (Runnable step : undo) {
            step.run();
            if (random.nextInt(8) == 0) {
                emit(0x90); // A nop, which Windows does not recognize as part of an epilogue.
            }
        }
        emit(0xc3);
    }

    private void emitJump(int bytes) {
        emit(0xe9, bytes & 0xff, bytes >> 8, 0, 0);
        code.zeros(bytes);
        emit(0x90);
    }

    private void pushAndChange() {
        if (!unsaved.isEmpty()) {
            X64Register register = unsaved.remove(0);
            push(register);
            invertRegister(register);
        }
    }

    private void push(X64Register register) {
        pushOrPop(0x50, register);
        recordChange((frame, codeOffset) -> frame.push(codeOffset, register));
        cfaOffset += 8;
        undo.push(() -> {
            pushOrPop(0x58, register);
            recordChange((frame, codeOffset) -> frame.pop(codeOffset, register));
        });
    }

    private void pushOrPop(int opcode, X64Register register) {
        if (register.ordinal() >= 8) {
            code.u8(0x41);
        }
        emit(opcode + register.ordinal() % 8);
    }

    private void invertRegister(X64Register register) {
        emit(0x48 | register.ordinal() >> 3, 0xf7, 0xd0 + register.ordinal() % 8);
    }

    private void allocate(int bytes) {
        emit32(bytes, 0x48, 0x81, 0xec); // sub rsp
        recordChange((frame, codeOffset) -> frame.allocate(codeOffset, bytes));
        cfaOffset += bytes;
        undo.push(() -> {
            emit32(bytes, 0x48, 0x81, 0xc4); // add rsp
            recordChange((frame, codeOffset) -> frame.release(codeOffset, bytes));
        });
    }

    private void storeRegister() {
        allocate(32);
        int slot = 8 * random.nextInt(3);
        boolean vector = unsaved.isEmpty() || random.nextBoolean();
        X64Register register = vector ? X64Register.values()[XMM0.ordinal() + nextVector++] : unsaved.remove(0);
        emitMove(register, slot, true);
        recordChange((frame, codeOffset) -> frame.save(codeOffset, register, slot));
        int number = register.ordinal() % 16;
        if (vector) {
            emit(0x66, number < 8 ? 0x40 : 0x45, 0x0f, 0x76, 0xc0 + 9 * (number % 8)); // pcmpeqd
        } else {
            invertRegister(register);
        }
        undo.push(() -> {
            emitMove(register, slot, false);
            recordChange((frame, codeOffset) -> frame.restore(codeOffset, register));
        });
    }

    private void emitMove(X64Register register, int slot, boolean toStack) {
        int number = register.ordinal() % 16;
        if (register.compareTo(XMM0) >= 0) {
            code.u8(0x40 | number >> 3 << 2).u8(0x0f).u8(toStack ? 0x11 : 0x10);
        } else {
            code.u8(0x48 | number >> 3 << 2).u8(toStack ? 0x89 : 0x8b);
        }
        emit(0x44 | number % 8 << 3, 0x24, slot);
    }

    private void setFramePointer() {
        if (framePointerCfaOffset == 0) {
            push(RBP);
            int below = 8 * random.nextInt(7);
            if (below != 0) {
                allocate(below);
            }
            int offset = 8 * random.nextInt(below / 8 + 1);
            emit(0x48, 0x8d, 0x6c, 0x24, offset); // lea rbp, [rsp + offset]
            recordChange((frame, codeOffset) -> frame.setFramePointer(codeOffset, RBP, offset));
            framePointerCfaOffset = cfaOffset - offset;
        }
    }

    private void allocateDynamically() {
        setFramePointer();
        int displacement = framePointerCfaOffset - cfaOffset;
        if (displacement >= -240) {
            emit(0x48, 0x83, 0xe4, 0xc0); // and rsp, -64
            recordChange(FrameBuilder::allocateDynamically);
            emit(0x50); // push rax
            emit32(displacement, 0x48, 0x8d, 0xa5); // lea rsp, [rbp + displacement]
            recordChange((frame, codeOffset) -> frame.resetStackPointer(codeOffset, displacement));
        }
    }

    private void recordChange(ObjIntConsumer<FrameBuilder> change) {
        int codeOffset = code.size();
        changes.add(frame -> change.accept(frame, codeOffset));
    }

    private void emit32(int operand, int... bytes) {
        emit(bytes);
        code.u32(operand);
    }

    private void emit(int... bytes) {
        for (int b : bytes) {
            code.u8(b);
        }
        instructionCount++;
    }
}
