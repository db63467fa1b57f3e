package org.dvalin.unwind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.formats.dwarf.Dwarf.*;

import org.junit.jupiter.api.Test;

class CfiExpressionEvaluatorTest {
    /** Returns the result or the failure reason. Register 7 points to the only word of memory. */
    private static Object evaluate(int... code) {
        byte[] bytes = new byte[code.length];
        for (int i = 0; i < code.length; i++) {
            bytes[i] = (byte) code[i];
        }
        CfiExpressionEvaluator evaluator = new CfiExpressionEvaluator();
        Memory memory = new StackCopy().wrap(0x100, new byte[] {1, 2, 3, 4, 5, 6, 7, 8}, 8);
        WalkEnd end = evaluator.evaluate(CfiExpression.of(bytes), new RegisterSet().set(7, 0x100), memory);
        return end == null ? evaluator.getResult() : end;
    }

    @Test
    void evaluatesOperationsAsSpecified() {
        assertThat(evaluate(DW_OP_const1s, 0xfe, DW_OP_const2u, 0xff, 0xff, DW_OP_plus))
                .isEqualTo(0xfffdL);
        assertThat(evaluate(DW_OP_const4s, 0xf9, 0xff, 0xff, 0xff, DW_OP_lit0 + 2, DW_OP_div))
                .isEqualTo(-3L);
        assertThat(evaluate(DW_OP_lit0 + 1, DW_OP_lit0 + 2, DW_OP_lit0 + 7, DW_OP_rot, DW_OP_minus, DW_OP_mul))
                .isEqualTo(-7L);
        assertThat(evaluate(DW_OP_lit0 + 5, DW_OP_lit0 + 3, DW_OP_over, DW_OP_swap, DW_OP_shl))
                .isEqualTo(40L);
        assertThat(evaluate(DW_OP_bregx, 7, 0, DW_OP_deref_size, 2)).isEqualTo(0x0201L);
        assertThat(evaluate(DW_OP_lit0 + 9, DW_OP_lit0 + 1, DW_OP_bra, 2, 0, DW_OP_const1u, 4))
                .isEqualTo(9L);
    }

    @Test
    void failedEvaluationReturnsReason() {
        assertThat(evaluate(DW_OP_breg0 + 7, 1, DW_OP_deref)).isEqualTo(WalkEnd.UNREADABLE_MEMORY);
        assertThat(evaluate(DW_OP_breg0 + 3, 0)).isEqualTo(WalkEnd.NO_INFORMATION);
        assertThat(evaluate(DW_OP_lit0 + 1, DW_OP_lit0, DW_OP_div)).isEqualTo(WalkEnd.NO_INFORMATION);
        assertThat(evaluate(DW_OP_lit0, DW_OP_plus)).isEqualTo(WalkEnd.NO_INFORMATION);
        assertThat(evaluate(DW_OP_lit0, DW_OP_skip, 1, 0, DW_OP_const1u, 4)).isEqualTo(WalkEnd.NO_INFORMATION);
    }
}
