package org.dvalin.model;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The unwind rules at one instruction (DWARF 5 section 6.4.1). The <em>canonical frame address</em> (CFA) is the
 * caller's stack pointer before its call; it equals {@code base + offset}.
 *
 * @param height the CFA offset from the stack pointer, or {@link #UNKNOWN_HEIGHT}; equal to {@code offset} when {@code
 *     base} is the stack pointer
 * @param registers sorted by register number; a register without a rule follows the platform's calling convention
 * @param slot {@link #DIRECT}, except in code that realigns its stack without a frame pointer. There the CFA is the
 *     word at {@code base + slot}, plus {@code offset}.
 */
public record FrameState(Register base, int offset, int height, Map<Register, RegisterRule> registers, int slot) {
    /** The {@link #height} after the stack pointer was aligned or moved by a variable amount. */
    public static final int UNKNOWN_HEIGHT = -1;
    /** The {@link #slot} of a state whose CFA is computed from the base register without a memory load. */
    public static final int DIRECT = -1;

    private static final FrameState X86_64_ENTRY =
            new FrameState(X64Register.RSP, 8, 8, Map.of(X64Register.RIP, new RegisterRule.Saved(-8)));
    private static final FrameState AARCH64_ENTRY = new FrameState(AArch64Register.SP, 0, 0, Map.of());

    public FrameState {
        registers = registers instanceof RuleMap ? registers : new RuleMap(registers);
        if (slot != DIRECT && (slot < 0 || offset < 0 || base.number() > 31)) {
            throw new ModelException(
                    "a frame state", "a slot needs a general register as its base, and no negative offset");
        }
    }

    public FrameState(Register base, int offset, int height, Map<Register, RegisterRule> registers) {
        this(base, offset, height, registers, DIRECT);
    }

    /** The state at a method's first instruction. */
    public static FrameState atEntry(Architecture architecture) {
        return architecture == Architecture.X86_64 ? X86_64_ENTRY : AARCH64_ENTRY;
    }

    public boolean isStackBased() {
        return base == base.architecture().stackPointer() && slot == DIRECT;
    }

    /** Returns the state whose CFA is the word at {@code newBase + newSlot}, plus {@code newOffset}. */
    public FrameState withIndirectCfa(Register newBase, int newSlot, int newOffset) {
        return new FrameState(newBase, newOffset, UNKNOWN_HEIGHT, registers, newSlot);
    }

    /** Returns the state whose stack pointer is {@code newHeight} bytes below the CFA. */
    public FrameState withHeight(int newHeight) {
        return new FrameState(base, isStackBased() ? newHeight : offset, newHeight, registers, slot);
    }

    /** Returns the state whose CFA is {@code newBase + newOffset}. */
    public FrameState withBase(Register newBase, int newOffset) {
        boolean stack = newBase == newBase.architecture().stackPointer();
        return new FrameState(newBase, newOffset, stack ? newOffset : height, registers);
    }

    /** Returns the state with the rule of {@code register} replaced, or removed if {@code rule} is null. */
    public FrameState with(Register register, @Nullable RegisterRule rule) {
        Map<Register, RegisterRule> changed = RuleMap.copySorted(registers);
        changed.compute(register, (key, old) -> rule);
        return new FrameState(base, offset, height, changed, slot);
    }

    /** Whether every register has the same rule in both states. */
    public boolean hasSameRules(FrameState other) {
        return registers.equals(other.registers);
    }

    /** Whether the offsets of saved registers, and a negative {@link #offset}, are multiples of the word size. */
    public boolean hasWordAlignedOffsets() {
        return ((RuleMap) registers).wordAligned && (offset >= 0 || offset % Architecture.WORD_SIZE == 0);
    }

    // Handwritten because a record's generated methods take tens of milliseconds to link on first use.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FrameState that
                && base == that.base
                && offset == that.offset
                && height == that.height
                && slot == that.slot
                && hasSameRules(that);
    }

    @Override
    public int hashCode() {
        return ((base.number() * 31 + offset) * 31 + height) * 31 + registers.hashCode();
    }

    /** An immutable sorted map that states can share, since most changes only move the stack pointer. */
    private static final class RuleMap extends AbstractMap<Register, RegisterRule> {
        private static final Comparator<Register> BY_NUMBER = Comparator.comparingInt(Register::number);

        private final Map<Register, RegisterRule> sorted;
        /**
         * The registers followed by their rules, for equals. Comparing two tree maps would take a lookup per register.
         */
        private final List<Object> flat;

        private final int hash;
        private final boolean wordAligned;

        RuleMap(Map<Register, RegisterRule> rules) {
            sorted = Collections.unmodifiableMap(copySorted(rules));
            flat = new ArrayList<>(sorted.keySet());
            flat.addAll(sorted.values());
            hash = sorted.hashCode();
            boolean aligned = true;
            for (RegisterRule rule : sorted.values()) {
                aligned &= !(rule instanceof RegisterRule.Saved saved) || saved.offset() % Architecture.WORD_SIZE == 0;
            }
            wordAligned = aligned;
        }

        static SortedMap<Register, RegisterRule> copySorted(Map<Register, RegisterRule> rules) {
            SortedMap<Register, RegisterRule> copy = new TreeMap<>(BY_NUMBER);
            copy.putAll(rules);
            return copy;
        }

        @Override
        public Set<Entry<Register, RegisterRule>> entrySet() {
            return sorted.entrySet();
        }

        @Override
        public @Nullable RegisterRule get(Object register) {
            return sorted.get(register);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof RuleMap that
                    ? this == that || (hash == that.hash && flat.equals(that.flat))
                    : super.equals(other);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
