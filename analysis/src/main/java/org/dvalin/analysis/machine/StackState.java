package org.dvalin.analysis.machine;

import java.util.Arrays;
import org.dvalin.model.FrameState;

/**
 * The abstract values of the general-purpose registers, in encoding order, and of stack slots at one instruction.
 * Immutable; an update without effect returns the same object.
 *
 * <p>A value is an int. Its low two bits are its kind, and the rest is a register number or a byte offset.
 */
public final class StackState {
    public static final int UNKNOWN = 0;
    /** The value that a register had at method entry. */
    private static final int CALLER_VALUE = 1;
    /** An address relative to the CFA. */
    private static final int CFA_RELATIVE = 2;
    /** An address relative to the stack pointer after its most recent alignment. */
    private static final int ALIGNED = 3;

    private static final int KIND_BITS = 2;
    private static final int KIND_MASK = 3;
    private static final int MAX_OFFSET = 1 << 28;
    /** More slots are not tracked, which bounds the work for each instruction. */
    private static final int MAX_SLOTS = 64;

    private final Abi abi;
    private final int[] registers;
    /** Pairs of an address and the known value of the word there. */
    private final int[] slots;

    private StackState(Abi abi, int[] registers, int[] slots) {
        this.abi = abi;
        this.registers = registers;
        this.slots = slots;
    }

    /** The state at method entry, in which the link register and those in {@code trackedMask} hold the caller's values. */
    public static StackState atEntry(Abi abi, int trackedMask) {
        int[] registers = new int[abi.generalRegisterCount()];
        for (int register = 0; register < registers.length; register++) {
            registers[register] = (trackedMask >> register & 1) != 0 ? encodeCallerValue(register) : UNKNOWN;
        }
        int link = abi.findLinkRegister();
        if (link >= 0) {
            registers[link] = encodeCallerValue(link);
        }
        registers[abi.stackPointer()] =
                addOffset(CFA_RELATIVE, -FrameState.atEntry(abi.architecture()).height());
        return new StackState(abi, registers, new int[0]);
    }

    public static int encodeCallerValue(int register) {
        return register << KIND_BITS | CALLER_VALUE;
    }

    /** Returns the register that held {@code value} at method entry, or -1. */
    public static int decodeCallerRegister(int value) {
        return (value & KIND_MASK) == CALLER_VALUE ? value >> KIND_BITS : -1;
    }

    public static boolean isAddress(int value) {
        return (value & KIND_MASK) >= CFA_RELATIVE;
    }

    public static boolean isCfaRelative(int value) {
        return (value & KIND_MASK) == CFA_RELATIVE;
    }

    public static boolean hasSameBase(int address, int other) {
        return (address & KIND_MASK) == (other & KIND_MASK);
    }

    public static int decodeOffset(int address) {
        return address >> KIND_BITS;
    }

    public static int addOffset(int value, long bytes) {
        long offset = decodeOffset(value) + bytes;
        return isAddress(value) && offset > -MAX_OFFSET && offset < MAX_OFFSET
                ? (int) offset << KIND_BITS | value & KIND_MASK
                : UNKNOWN;
    }

    public int get(int register) {
        return registers[register];
    }

    public StackState with(int register, int value) {
        if (registers[register] == value) {
            return this;
        }
        int[] changed = registers.clone();
        changed[register] = value;
        StackState state = new StackState(abi, changed, slots);
        // A signal handler may overwrite memory below the stack pointer at any time.
        return register == abi.stackPointer() && isAddress(value)
                ? state.invalidateSlots(value, -MAX_OFFSET, 0)
                : state;
    }

    /** Java methods preserve no register, but a frame pointer that is not reloaded must have been preserved. */
    public StackState applyCall() {
        StackState state = this;
        for (int register = 0; register < registers.length; register++) {
            boolean preserved = register == abi.stackPointer()
                    || abi.isReserved(register)
                    || (register == abi.framePointer() && isCfaRelative(registers[register]));
            state = preserved ? state : state.with(register, UNKNOWN);
        }
        return state;
    }

    /** Returns the state after the stack pointer has decreased by an unknown amount. */
    public StackState alignStackPointer() {
        StackState state = invalidateSlots(ALIGNED, -MAX_OFFSET, MAX_OFFSET);
        for (int register = 0; register < registers.length; register++) {
            state = hasSameBase(registers[register], ALIGNED) ? state.with(register, UNKNOWN) : state;
        }
        return state.with(abi.stackPointer(), ALIGNED);
    }

    public int load(int address) {
        for (int i = 0; i < slots.length; i += 2) {
            if (slots[i] == address) {
                return slots[i + 1];
            }
        }
        return UNKNOWN;
    }

    /** A store to an unknown address is ignored, since no compiler overwrites a slot that it will reload. */
    public StackState store(int address, int size, int value) {
        if (!isAddress(address)) {
            return this;
        }
        StackState state = invalidateSlots(address, 1 - Long.BYTES, size);
        if (value == UNKNOWN || hasSameBase(value, ALIGNED) || state.slots.length == 2 * MAX_SLOTS) {
            return state;
        }
        int[] extended = Arrays.copyOf(state.slots, state.slots.length + 2);
        extended[extended.length - 2] = address;
        extended[extended.length - 1] = value;
        return new StackState(abi, registers, extended);
    }

    public int slotCount() {
        return slots.length / 2;
    }

    public int slotAddress(int slot) {
        return slots[2 * slot];
    }

    public int slotValue(int slot) {
        return slots[2 * slot + 1];
    }

    /** Returns the values on which both states agree. */
    public StackState meet(StackState other) {
        if (other == this) {
            return this;
        }
        StackState state = this;
        for (int register = 0; register < registers.length; register++) {
            state = registers[register] == other.registers[register] ? state : state.with(register, UNKNOWN);
        }
        for (int i = 0; i < slots.length; i += 2) {
            state = other.load(slots[i]) == slots[i + 1] ? state : state.invalidateSlots(slots[i], 0, 1);
        }
        return state;
    }

    /** Removes the slots that start in {@code [address + from, address + to)}. */
    private StackState invalidateSlots(int address, int from, int to) {
        int[] remaining = slots;
        for (int i = slots.length - 2; i >= 0; i -= 2) {
            int distance = decodeOffset(slots[i]) - decodeOffset(address);
            if (hasSameBase(slots[i], address) && distance >= from && distance < to) {
                int[] reduced = Arrays.copyOf(remaining, remaining.length - 2);
                System.arraycopy(remaining, i + 2, reduced, i, reduced.length - i);
                remaining = reduced;
            }
        }
        return remaining == slots ? this : new StackState(abi, registers, remaining);
    }
}
