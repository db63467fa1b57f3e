package org.dvalin.unwind;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.dwarf.CfaExpressions;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameState;
import org.dvalin.model.RegisterRule;
import org.dvalin.reader.frame.CfiInterpreter;
import org.dvalin.reader.frame.Cie;
import org.dvalin.reader.frame.RuleKind;
import org.jspecify.annotations.Nullable;

/** One row of the call frame table (DWARF 5 section 6.4.1), for the registers that a walk tracks. */
final class UnwindRow {
    /** How to recover one of the caller's registers. */
    record RecoveryRule(
            int register,
            RuleKind kind,
            long operand,
            @Nullable CfiExpression expression) {}

    private static final RecoveryRule UNSPECIFIED = new RecoveryRule(-1, RuleKind.UNSPECIFIED, 0, null);

    /** A register's number, or {@link CfiInterpreter#BY_EXPRESSION}, or {@link CfiInterpreter#NO_CFA}. */
    final int cfaRegister;

    final long cfaOffset;
    final @Nullable CfiExpression cfaExpression;
    final RecoveryRule[] rules;
    final int returnAddressRegister;
    final boolean signalFrame;

    UnwindRow(
            int cfaRegister,
            long cfaOffset,
            @Nullable CfiExpression cfaExpression,
            List<RecoveryRule> rules,
            int returnAddressRegister,
            boolean signalFrame) {
        this.cfaRegister = cfaRegister;
        this.cfaOffset = cfaOffset;
        this.cfaExpression = cfaExpression;
        this.rules = rules.toArray(new RecoveryRule[0]);
        this.returnAddressRegister = returnAddressRegister;
        this.signalFrame = signalFrame;
    }

    /** Copies the interpreter's current row. Computing a {@link PackedUnwindRule} does not need the expressions. */
    static UnwindRow of(CfiInterpreter rows, Cie cie, boolean withExpressions) {
        List<RecoveryRule> rules = new ArrayList<>();
        for (int register = 0; register < rows.registerLimit(); register++) {
            RuleKind kind = rows.rule(register);
            if (kind != RuleKind.UNSPECIFIED
                    && (register < RegisterSet.COUNT || register == cie.returnAddressRegister())) {
                boolean computed = kind == RuleKind.EXPRESSION || kind == RuleKind.VAL_EXPRESSION;
                CfiExpression expression =
                        computed && withExpressions ? CfiExpression.of(rows.getExpression(register)) : null;
                rules.add(new RecoveryRule(register, kind, rows.operand(register), expression));
            }
        }
        boolean computed = rows.cfaRegister() == CfiInterpreter.BY_EXPRESSION;
        return new UnwindRow(
                rows.cfaRegister(),
                rows.cfaOffset(),
                computed && withExpressions ? CfiExpression.of(rows.getCfaExpression()) : null,
                rules,
                cie.returnAddressRegister(),
                cie.signalFrame());
    }

    static UnwindRow of(FrameState state) {
        List<RecoveryRule> rules = new ArrayList<>();
        state.registers().forEach((register, rule) -> {
            if (register.number() < RegisterSet.COUNT) {
                rules.add(convertRule(register.number(), rule));
            }
        });
        Architecture architecture = state.base().architecture();
        int returnAddress = architecture.returnAddress().number();
        if (state.slot() != FrameState.DIRECT) {
            CfiExpression cfa = CfiExpression.of(
                    CfaExpressions.encodeIndirect(state.base().number(), state.slot(), state.offset()));
            return new UnwindRow(CfiInterpreter.BY_EXPRESSION, 0, cfa, rules, returnAddress, false);
        }
        return new UnwindRow(state.base().number(), state.offset(), null, rules, returnAddress, false);
    }

    private static RecoveryRule convertRule(int register, RegisterRule rule) {
        if (rule instanceof RegisterRule.Saved saved) {
            return new RecoveryRule(register, RuleKind.OFFSET, saved.offset(), null);
        } else if (rule instanceof RegisterRule.Moved moved) {
            return new RecoveryRule(register, RuleKind.REGISTER, moved.to().number(), null);
        }
        return new RecoveryRule(
                register, rule == RegisterRule.Simple.KEPT ? RuleKind.SAME_VALUE : RuleKind.UNDEFINED, 0, null);
    }

    RecoveryRule findRule(int register) {
        for (RecoveryRule rule : rules) {
            if (rule.register() == register) {
                return rule;
            }
        }
        return UNSPECIFIED;
    }
}
