package org.dvalin.reader.frame;

/** The register rules, which recover the caller's value of a register (DWARF 5 section 6.4.1). */
public enum RuleKind {
    /** No rule is specified, so the calling convention applies. */
    UNSPECIFIED,
    UNDEFINED,
    SAME_VALUE,
    /** The value is in memory at the CFA plus the operand. */
    OFFSET,
    /** The value is the CFA plus the operand. */
    VAL_OFFSET,
    /** The value is in the register whose number is the operand. */
    REGISTER,
    /** The value is in memory at the result of an expression, evaluated with the CFA on the stack. */
    EXPRESSION,
    /** The value is the result of an expression, evaluated with the CFA on the stack. */
    VAL_EXPRESSION
}
