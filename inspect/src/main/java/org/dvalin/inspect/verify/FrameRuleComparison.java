package org.dvalin.inspect.verify;

import static org.dvalin.inspect.verify.FindingCollector.formatHex;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.X64Register;
import org.dvalin.reader.frame.CfiInterpreter;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.RuleKind;
import org.jspecify.annotations.Nullable;

/** Compares the unwind rules of functions, in a canonical form. Not thread-safe. */
final class FrameRuleComparison {
    private final boolean isX64;
    /** Frames share few distinct rule sets, so each is canonicalized once, to an id. */
    private final IdentityHashMap<Map<Register, RegisterRule>, Integer> ehFrameIds = new IdentityHashMap<>();

    private final IdentityHashMap<Map<Register, RegisterRule>, Integer> debugFrameIds = new IdentityHashMap<>();
    private final Map<Map<Register, RegisterRule>, Integer> canonicalIds = new HashMap<>();

    FrameRuleComparison(boolean isX64) {
        this.isX64 = isX64;
    }

    /**
     * Whether a rule is equivalent to none. Unwinders assume that a register without a rule is unchanged. On x86-64,
     * {@code .eh_frame} omits the vector registers and an undefined rbp, which libunwind cannot process.
     */
    private boolean isRedundant(int register, boolean isSameValue, boolean isUndefined, boolean isEhFrame) {
        boolean isOmitted =
                register > X64Register.RIP.number() || (register == X64Register.RBP.number() && isUndefined);
        return isSameValue || (isX64 && isEhFrame && isOmitted);
    }

    /** Whether the two frames have the same CFA and equivalent register rules at every offset. */
    boolean isEquivalent(FrameDescription expected, FrameDescription actual, boolean isEhFrame) {
        return agreesAtEachState(expected, actual, isEhFrame) && agreesAtEachState(actual, expected, isEhFrame);
    }

    private boolean agreesAtEachState(FrameDescription frame, FrameDescription other, boolean isEhFrame) {
        for (int i = 0; i < frame.count(); i++) {
            FrameState state = frame.state(i);
            FrameState otherState = other.getStateAt(frame.offset(i));
            if (state.base() != otherState.base()
                    || state.offset() != otherState.offset()
                    || state.slot() != otherState.slot()
                    || getRuleSetId(state, isEhFrame) != getRuleSetId(otherState, isEhFrame)) {
                return false;
            }
        }
        return true;
    }

    private int getRuleSetId(FrameState state, boolean isEhFrame) {
        return (isEhFrame ? ehFrameIds : debugFrameIds).computeIfAbsent(state.registers(), rules -> {
            Map<Register, RegisterRule> canonical = new HashMap<>(rules);
            canonical
                    .entrySet()
                    .removeIf(rule -> isRedundant(
                            rule.getKey().number(),
                            rule.getValue() == RegisterRule.Simple.KEPT,
                            rule.getValue() == RegisterRule.Simple.LOST,
                            isEhFrame));
            return canonicalIds.computeIfAbsent(canonical, added -> canonicalIds.size());
        });
    }

    /**
     * Describes the first difference between two FDEs that cover the start of {@code function}, or returns null.
     *
     * @param isEhFrame whether {@code actual} is in {@code .eh_frame} and {@code expected} in {@code .debug_frame}
     */
    @Nullable
    String findDifference(
            CfiInterpreter expected,
            Fde expectedFde,
            CfiInterpreter actual,
            Fde actualFde,
            UnitCheckResult.DieRange function,
            boolean isEhFrame) {
        long start = function.start();
        if (expectedFde.cie().returnAddressRegister() != actualFde.cie().returnAddressRegister()
                || expectedFde.cie().signalFrame() != actualFde.cie().signalFrame()) {
            return "the CIE's return address register or signal frame flag";
        }
        expected.seek(expectedFde, start);
        actual.seek(actualFde, start);
        for (long address = start; ; ) {
            String rule = findDifferentRule(expected, actual, isEhFrame);
            if (rule != null) {
                return "the rule for " + rule + " at " + formatHex(address);
            }
            address = Math.min(expected.end(), actual.end());
            if (address >= function.end() || (address == expected.end() && !expected.next())) {
                return null;
            }
            if (address == actual.end() && !actual.next()) {
                return "the FDE's end at " + formatHex(address);
            }
        }
    }

    private @Nullable String findDifferentRule(CfiInterpreter expected, CfiInterpreter actual, boolean isEhFrame) {
        if (expected.cfaRegister() != actual.cfaRegister()
                || (expected.cfaRegister() == CfiInterpreter.BY_EXPRESSION
                        ? !Arrays.equals(expected.getCfaExpression(), actual.getCfaExpression())
                        : expected.cfaOffset() != actual.cfaOffset())) {
            return "the CFA";
        }
        for (int register = Math.max(expected.registerLimit(), actual.registerLimit()); --register >= 0; ) {
            RuleKind kind = getRuleKind(expected, register, isEhFrame);
            boolean isExpression = kind == RuleKind.EXPRESSION || kind == RuleKind.VAL_EXPRESSION;
            if (kind != getRuleKind(actual, register, isEhFrame)
                    || (isExpression
                            ? !Arrays.equals(expected.getExpression(register), actual.getExpression(register))
                            : kind != RuleKind.UNSPECIFIED && expected.operand(register) != actual.operand(register))) {
                return "register " + register;
            }
        }
        return expected.returnAddressSigned() == actual.returnAddressSigned() ? null : "return address signing";
    }

    /** The caller's stack pointer equals the CFA by default (DWARF 5, 6.4), so a rule that says so is redundant. */
    private RuleKind getRuleKind(CfiInterpreter rows, int register, boolean isEhFrame) {
        RuleKind kind = rows.rule(register);
        Register stackPointer = isX64 ? X64Register.RSP : AArch64Register.SP;
        boolean isCfa = register == stackPointer.number() && kind == RuleKind.VAL_OFFSET && rows.operand(register) == 0;
        return isCfa || isRedundant(register, kind == RuleKind.SAME_VALUE, kind == RuleKind.UNDEFINED, isEhFrame)
                ? RuleKind.UNSPECIFIED
                : kind;
    }

    /** On AArch64, the link register and a slot may both hold the return address. */
    private static boolean contradictsReturnAddress(FrameState declared, FrameState exact) {
        Register register = exact.base().architecture().returnAddress();
        RegisterRule declaredRule = declared.registers().get(register);
        RegisterRule exactRule = exact.registers().get(register);
        return register == X64Register.RIP
                ? !Objects.equals(declaredRule, exactRule)
                : (declaredRule == RegisterRule.Simple.LOST) != (exactRule == RegisterRule.Simple.LOST);
    }

    /**
     * Finds a register rule of the frame {@code declared} that the frame {@code derived} from the machine code
     * contradicts. A missing rule is no contradiction: the register may still hold the caller's value.
     */
    static @Nullable String findContradiction(FrameDescription declared, FrameDescription derived) {
        Set<Map.Entry<Register, RegisterRule>> derivedRules = new HashSet<>();
        for (int i = 0; i < derived.count(); i++) {
            if (i == 0 || !derived.state(i).hasSameRules(derived.state(i - 1))) {
                derivedRules.addAll(derived.state(i).registers().entrySet());
            }
        }
        for (int i = 0; i < declared.count(); i++) {
            FrameState state = declared.state(i);
            FrameState exact = derived.getStateAt(declared.offset(i));
            if (contradictsReturnAddress(state, exact)) {
                return formatHex(declared.offset(i)) + ", the return address";
            }
            for (Map.Entry<Register, RegisterRule> rule : state.registers().entrySet()) {
                // Compilers keep a rule after the pop, so any instruction's derived rule confirms a slot.
                if (rule.getValue() instanceof RegisterRule.Saved
                        && !derivedRules.contains(rule)
                        && (exact.registers().get(rule.getKey()) != RegisterRule.Simple.LOST
                                || exact.registers().containsValue(rule.getValue()))) {
                    return formatHex(declared.offset(i)) + ", register "
                            + rule.getKey().number();
                }
            }
        }
        return null;
    }
}
