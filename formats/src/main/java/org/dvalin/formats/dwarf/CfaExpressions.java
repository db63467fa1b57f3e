package org.dvalin.formats.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.formats.io.ByteSink;

/** DWARF expressions that compute the CFA (DWARF 5 sections 2.5.1 and 6.4.2.2). */
public final class CfaExpressions {
    private CfaExpressions() {}

    /** Encodes the word at {@code register + slot}, plus {@code offset}. {@code register} must be less than 32. */
    public static byte[] encodeIndirect(int register, int slot, int offset) {
        ByteSink out = new ByteSink(16).u8(DW_OP_breg0 + register).sleb(slot);
        return out.u8(DW_OP_deref).u8(DW_OP_plus_uconst).uleb(offset).toArray();
    }
}
