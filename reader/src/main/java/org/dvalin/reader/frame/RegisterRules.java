package org.dvalin.reader.frame;

import java.util.Arrays;

/** The rules of all registers in one row. Immutable, so that rows and remembered states share it. */
final class RegisterRules {
    static final RegisterRules NONE = new RegisterRules(new RuleKind[0], new long[0]);

    private final RuleKind[] kinds;
    private final long[] operands;

    private RegisterRules(RuleKind[] kinds, long[] operands) {
        this.kinds = kinds;
        this.operands = operands;
    }

    int limit() {
        return kinds.length;
    }

    RuleKind kind(int register) {
        return register < kinds.length ? kinds[register] : RuleKind.UNSPECIFIED;
    }

    long operand(int register) {
        return register < kinds.length ? operands[register] : 0;
    }

    RegisterRules with(int register, RuleKind kind, long operand) {
        if (register >= CfiInterpreter.MAX_REGISTER_COUNT || (kind(register) == kind && operand(register) == operand)) {
            return this;
        }
        int limit = Math.max(kinds.length, register + 1);
        RegisterRules changed = new RegisterRules(Arrays.copyOf(kinds, limit), Arrays.copyOf(operands, limit));
        Arrays.fill(changed.kinds, kinds.length, limit, RuleKind.UNSPECIFIED);
        changed.kinds[register] = kind;
        changed.operands[register] = operand;
        return changed;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RegisterRules that
                && Arrays.equals(kinds, that.kinds)
                && Arrays.equals(operands, that.operands);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(kinds) * 31 + Arrays.hashCode(operands);
    }
}
