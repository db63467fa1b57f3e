package org.dvalin.analysis.machine;

import static org.dvalin.analysis.machine.StackState.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.Map;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.jspecify.annotations.Nullable;

/** Converts {@link StackState}s to the model's frame states, which share their register rule maps. */
public final class FrameStateFactory {
    // Any other element of a key is the CFA-relative offset of the slot that holds the caller's value.
    private static final int NO_RULE = Integer.MIN_VALUE;
    private static final int SAME_VALUE = NO_RULE + 1;
    private static final int UNDEFINED = NO_RULE + 2;

    private final Map<IntArrayList, FrameState> templates = new HashMap<>();
    private final Abi abi;
    private final int registerCount;
    private final Register stackPointer;
    private final int returnAddressRule;
    private final int linkRegister;
    /** The rule of each general-purpose register, then that of the return address. */
    private final IntArrayList key;

    public FrameStateFactory(Abi abi) {
        this.abi = abi;
        registerCount = abi.generalRegisterCount();
        stackPointer = abi.architecture().stackPointer();
        RegisterRule atEntry = FrameState.atEntry(abi.architecture())
                .registers()
                .get(abi.architecture().returnAddress());
        returnAddressRule = atEntry instanceof RegisterRule.Saved saved ? saved.offset() : NO_RULE;
        linkRegister = abi.findLinkRegister();
        key = IntArrayList.wrap(new int[registerCount + 1]);
    }

    /** The state at an entry or a return in which only the heap base and the thread register are defined. */
    public FrameState createAllUndefined(boolean outermost) {
        return createStackBased(StackState.atEntry(abi, 0), 0, outermost);
    }

    /** The state for a stack pointer at a known offset from the CFA. */
    public FrameState createStackBased(StackState stack, int preserved, boolean outermost) {
        return getTemplate(stack, preserved, outermost)
                .withBase(stackPointer, -decodeOffset(stack.get(abi.stackPointer())));
    }

    /** The state for any stack, or null if the CFA or the return address cannot be computed from it. */
    public @Nullable FrameState of(StackState stack, int preserved, boolean outermost) {
        if (linkRegister >= 0 && !outermost && findLinkRule(stack) == UNDEFINED) {
            return null;
        }
        int stackAddress = stack.get(abi.stackPointer());
        if (isCfaRelative(stackAddress)) {
            return createStackBased(stack, preserved, outermost);
        }
        FrameState template = getTemplate(stack, preserved, outermost);
        for (int i = 0; i < registerCount; i++) {
            int register = (abi.framePointer() + i) % registerCount;
            if (isCfaRelative(stack.get(register))) {
                return template.withBase(abi.registers().get(register), -decodeOffset(stack.get(register)));
            }
        }
        for (int slot = 0; slot < stack.slotCount(); slot++) {
            int displacement = decodeOffset(stack.slotAddress(slot)) - decodeOffset(stackAddress);
            int value = stack.slotValue(slot);
            if (hasSameBase(stack.slotAddress(slot), stackAddress)
                    && displacement >= 0
                    && isCfaRelative(value)
                    && decodeOffset(value) <= 0) {
                return template.withIndirectCfa(stackPointer, displacement, -decodeOffset(value));
            }
        }
        return null;
    }

    private FrameState getTemplate(StackState stack, int preserved, boolean outermost) {
        int[] rules = key.elements();
        for (int register = 0; register < registerCount; register++) {
            rules[register] = selectUnsavedRule(stack, register, (preserved >> register & 1) != 0);
        }
        for (int slot = stack.slotCount() - 1; slot >= 0; slot--) {
            int register = decodeCallerRegister(stack.slotValue(slot));
            if (register >= 0 && (preserved >> register & 1) != 0 && isCfaRelative(stack.slotAddress(slot))) {
                rules[register] = decodeOffset(stack.slotAddress(slot));
            }
        }
        rules[registerCount] = outermost ? UNDEFINED : returnAddressRule;
        if (linkRegister >= 0) {
            rules[linkRegister] = outermost ? UNDEFINED : findLinkRule(stack);
        }
        FrameState template = templates.get(key);
        if (template == null) {
            template = createTemplate();
            templates.put(key.clone(), template);
        }
        return template;
    }

    private int findLinkRule(StackState stack) {
        int returnAddress = encodeCallerValue(linkRegister);
        for (int slot = 0; slot < stack.slotCount(); slot++) {
            if (stack.slotValue(slot) == returnAddress && isCfaRelative(stack.slotAddress(slot))) {
                return decodeOffset(stack.slotAddress(slot));
            }
        }
        return stack.get(linkRegister) == returnAddress ? NO_RULE : UNDEFINED;
    }

    /** A register that is not preserved is undefined throughout: a spilled copy may predate a garbage collection. */
    private int selectUnsavedRule(StackState stack, int register, boolean preserved) {
        if (register == abi.stackPointer()) {
            return NO_RULE;
        }
        if (preserved) {
            if (stack.get(register) == encodeCallerValue(register)) {
                return abi.isCalleeSaved(register) ? NO_RULE : SAME_VALUE;
            }
            return UNDEFINED;
        }
        return abi.isReserved(register) ? NO_RULE : UNDEFINED;
    }

    private FrameState createTemplate() {
        Map<Register, RegisterRule> rules = new HashMap<>();
        for (int index = 0; index < abi.registers().size(); index++) {
            Register register = abi.registers().get(index);
            int rule = index < registerCount
                    ? key.getInt(index)
                    : register == abi.architecture().returnAddress() ? key.getInt(registerCount) : UNDEFINED;
            if (rule != NO_RULE) {
                rules.put(
                        register,
                        rule == SAME_VALUE
                                ? RegisterRule.Simple.KEPT
                                : rule == UNDEFINED ? RegisterRule.Simple.LOST : new RegisterRule.Saved(rule));
            }
        }
        return new FrameState(abi.architecture().framePointer(), 0, FrameState.UNKNOWN_HEIGHT, rules);
    }
}
