package org.dvalin.writer.codeview.coff;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.X64Register;
import org.dvalin.writer.codeview.records.WindowsRegisters;
import org.jspecify.annotations.Nullable;

/**
 * A frame state, reduced to what Windows x64 unwind codes can represent.
 *
 * @param offset the CFA offset from the base register
 * @param height the CFA offset from the stack pointer, if known
 * @param slots the CFA-relative offset of each saved register
 */
record WindowsFrameLayout(Register base, int offset, int height, Map<X64Register, Integer> slots) {
    static final int WORD_SIZE = Architecture.WORD_SIZE;
    static final WindowsFrameLayout ENTRY = new WindowsFrameLayout(X64Register.RSP, WORD_SIZE, WORD_SIZE, Map.of());
    /**
     * The scale of {@code UNWIND_INFO.FrameOffset}. The frame pointer is at most 15 units above the lowest saved
     * register.
     */
    static final int FRAME_UNIT = 16;

    static final int MAX_FRAME_UNITS = 15;

    /** Converts each state of {@code frame}. The exception for an unsupported state names the method and the offset. */
    static WindowsFrameLayout[] of(FrameDescription frame, Method method) {
        WindowsFrameLayout[] layouts = new WindowsFrameLayout[frame.count()];
        Map<Register, RegisterRule> earlierSaves = new HashMap<>();
        for (int i = 0; i < layouts.length; i++) {
            layouts[i] = of(frame.state(i), earlierSaves, method, frame.offset(i));
        }
        return layouts;
    }

    private static WindowsFrameLayout of(
            FrameState state, Map<Register, RegisterRule> earlierSaves, Method method, int codeOffset) {
        Register base = state.base();
        if (state.slot() != FrameState.DIRECT) {
            throw unsupportedFrame(method, codeOffset, "the frame is found through a stack slot");
        }
        if (!WindowsRegisters.isGeneral(base) || base == X64Register.RAX) {
            throw unsupportedFrame(method, codeOffset, base + " cannot be a frame pointer");
        }
        if (state.offset() < WORD_SIZE || state.offset() % WORD_SIZE != 0) {
            throw unsupportedFrame(
                    method, codeOffset, base + " must lie a multiple of 8 bytes below the return address");
        }
        Map<X64Register, Integer> slots = new EnumMap<>(X64Register.class);
        for (Map.Entry<Register, RegisterRule> entry : state.registers().entrySet()) {
            X64Register register = (X64Register) entry.getKey();
            RegisterRule rule = entry.getValue();
            boolean isDefaultRule = register == X64Register.RIP && rule.equals(new RegisterRule.Saved(-WORD_SIZE));
            if (rule instanceof RegisterRule.Simple || isDefaultRule) {
                continue;
            }
            if (register == X64Register.RIP || register == X64Register.RSP) {
                throw unsupportedFrame(
                        method, codeOffset, "the caller's " + register + " is not where its call left it");
            }
            if (!(rule instanceof RegisterRule.Saved slot)) {
                throw unsupportedFrame(method, codeOffset, register + " is kept in another register");
            }
            if (state.height() != FrameState.UNKNOWN_HEIGHT && slot.offset() < -state.height()) {
                // Compilers do not reset the rule of a register after popping it.
                if (!rule.equals(earlierSaves.get(register))) {
                    throw unsupportedFrame(method, codeOffset, register + " is saved below the stack pointer");
                }
            } else if (WindowsRegisters.isGeneral(register) || WindowsRegisters.isVector(register)) {
                earlierSaves.put(register, rule);
                slots.put(register, slot.offset());
            }
        }
        WindowsFrameLayout layout = new WindowsFrameLayout(base, state.offset(), state.height(), slots);
        if (layout.hasFramePointer() && layout.computeFrameUnits() > MAX_FRAME_UNITS) {
            if (state.height() == FrameState.UNKNOWN_HEIGHT || state.height() % WORD_SIZE != 0) {
                throw unsupportedFrame(
                        method, codeOffset, "a register is saved more than 240 bytes below the frame pointer");
            }
            return new WindowsFrameLayout(X64Register.RSP, state.height(), state.height(), slots);
        }
        return layout;
    }

    private static ModelException unsupportedFrame(Method method, int offset, String cause) {
        return new ModelException(method, offset, "Windows cannot describe this frame: " + cause);
    }

    boolean hasFramePointer() {
        return base != X64Register.RSP;
    }

    /** The distance from the frame pointer down to the lowest slot, in 16-byte units. */
    int computeFrameUnits() {
        long depth = 0;
        for (int slot : slots.values()) {
            depth = Math.max(depth, -(long) slot - offset);
        }
        return (int) ((depth + FRAME_UNIT - 1) / FRAME_UNIT);
    }

    /** Whether both layouts unwind identically. With a frame pointer, the stack pointer is irrelevant. */
    boolean hasSameUnwindRules(WindowsFrameLayout other) {
        return base == other.base && offset == other.offset && slots.equals(other.slots);
    }

    /** Whether every register that {@code earlier} has saved is still in its slot. */
    boolean containsSlotsOf(WindowsFrameLayout earlier) {
        return slots.entrySet().containsAll(earlier.slots.entrySet());
    }

    /** Returns the general-purpose register whose push turns {@code previous} into this layout, or null. */
    @Nullable
    X64Register findPushedRegister(WindowsFrameLayout previous) {
        if (previous.height == FrameState.UNKNOWN_HEIGHT
                || height != previous.height + WORD_SIZE
                || slots.size() != previous.slots.size() + 1
                || !containsSlotsOf(previous)) {
            return null;
        }
        for (Map.Entry<X64Register, Integer> slot : slots.entrySet()) {
            if (slot.getValue() == -height && WindowsRegisters.isGeneral(slot.getKey())) {
                return slot.getKey();
            }
        }
        return null;
    }
}
