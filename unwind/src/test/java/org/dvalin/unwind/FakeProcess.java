package org.dvalin.unwind;

import static org.dvalin.formats.dwarf.CallFrames.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Architecture;
import org.dvalin.reader.frame.FrameSection;

/** A synthetic process: functions of 0x100 bytes with specified CFI, generated code without CFI, and a stack. */
final class FakeProcess {
    static final long CODE = 0x10000;
    static final long GENERATED = 0x90000;
    static final long STACK = 0x7000_0000;
    static final int STACK_SIZE = 0x1000;
    static final int FUNCTION_SIZE = 0x100;

    final Architecture architecture;
    final List<BadInputException> errors = new ArrayList<>();
    final StackTrace trace = new StackTrace(64);
    final RegisterSet registers = new RegisterSet();
    final byte[] stack = new byte[STACK_SIZE];
    final StackCopy memory = new StackCopy().wrap(STACK, stack, STACK_SIZE);
    private final ByteSink section = new ByteSink();
    private final int signalCie;
    private long nextAddress = CODE;

    FakeProcess(Architecture architecture) {
        this.architecture = architecture;
        addCie("");
        signalCie = section.size();
        addCie("S");
    }

    private void addCie(String augmentation) {
        int length = section.beginLength();
        section.u32(-1).u8(1).string(augmentation).uleb(1).sleb(-8);
        section.u8(architecture.returnAddress().number());
        section.u8(DW_CFA_def_cfa).uleb(architecture.stackPointer().number());
        if (architecture == Architecture.X86_64) {
            section.uleb(8).u8(DW_CFA_offset | 16).uleb(1);
        } else {
            section.uleb(0);
        }
        section.endLength(length);
    }

    /** Adds a function with these CFI instructions, and returns an address inside it. */
    long addFunction(int... instructions) {
        return addFde(0, instructions);
    }

    long addSignalTrampoline(int... instructions) {
        return addFde(signalCie, instructions);
    }

    long addOutermostFunction() {
        return addFunction(DW_CFA_undefined, architecture.returnAddress().number());
    }

    private long addFde(int cie, int... instructions) {
        int length = section.beginLength();
        section.u32(cie).u64(nextAddress).u64(FUNCTION_SIZE);
        for (int instruction : instructions) {
            section.u8(instruction);
        }
        section.endLength(length);
        nextAddress += FUNCTION_SIZE;
        return nextAddress - FUNCTION_SIZE + 0x10;
    }

    AddressSpace buildAddressSpace() {
        FrameTable table =
                FrameTable.of(architecture, FrameSection.ofDebugFrame(section.asSource("rules")), errors::add);
        return AddressSpace.EMPTY
                .load(CODE, nextAddress, CodeModule.of(0, table))
                .load(GENERATED, GENERATED + 0x1000, CodeModule.of(0, null));
    }

    /** Writes words at an offset in the stack. */
    void store(int offset, long... words) {
        ByteBuffer.wrap(stack)
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(offset)
                .asLongBuffer()
                .put(words);
    }

    void stopAt(long pc, long sp, long fp) {
        registers.reset(pc).set(architecture.stackPointer().number(), sp);
        registers.set(architecture.framePointer().number(), fp);
    }

    WalkEnd walk(Walker walker, AddressSpace space) {
        return walker.walk(space, registers, memory, trace);
    }

    WalkEnd walk() {
        return walk(new DwarfWalker(architecture), buildAddressSpace());
    }
}
