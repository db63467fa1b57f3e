package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.CallFrames.*;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.dwarf.CfaExpressions;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.X64Register;
import org.jspecify.annotations.Nullable;

/** Encodes the model's frame states as call frame instructions (DWARF 5, 6.4.2). */
final class CfiEncoder {
    static final int CODE_ALIGNMENT = 1;

    private final ByteSink out;
    private final boolean isEhFrame;
    /** With frame pointers, every method makes the same few changes to a long list of rules. */
    private final Map<List<Object>, byte[]> encodedChanges = new HashMap<>();

    CfiEncoder(ByteSink out, boolean isEhFrame) {
        this.out = out;
        this.isEhFrame = isEhFrame;
    }

    /** Returns the data alignment factor, which divides the offset of every saved register in {@code frame}. */
    static int computeDataAlignment(FrameDescription frame) {
        for (int i = 0; i < frame.count(); i++) {
            if (!frame.state(i).hasWordAlignedOffsets()) {
                return -1;
            }
        }
        return -Long.BYTES;
    }

    /** Writes the initial instructions of a CIE. */
    void writeInitialInstructions(FrameState state, int dataAlignment) {
        defineCfa(state, dataAlignment);
        for (Map.Entry<Register, RegisterRule> entry : state.registers().entrySet()) {
            if (isWritten(entry.getKey(), entry.getValue())) {
                writeRule(entry.getKey().number(), entry.getValue(), dataAlignment);
            }
        }
    }

    /** Writes the instructions of an FDE whose CIE has the frame's first state. */
    void writeInstructions(FrameDescription frame, int dataAlignment) {
        int writtenOffset = 0;
        for (int i = 1; i < frame.count(); i++) {
            FrameState previous = frame.state(i - 1);
            FrameState state = frame.state(i);
            int start = out.size();
            writeAdvance(frame.offset(i) - writtenOffset);
            int advanced = out.size();
            writeCfaChange(previous, state, dataAlignment);
            if (!state.hasSameRules(previous)) {
                writeCachedRuleChanges(frame.state(0), previous, state, dataAlignment);
            }
            if (out.size() == advanced) {
                out.truncate(start);
            } else {
                writtenOffset = frame.offset(i);
            }
        }
    }

    private void writeAdvance(int bytes) {
        if (bytes <= PACKED_OPERAND) {
            out.u8(DW_CFA_advance_loc | bytes);
        } else if (bytes <= 0xff) {
            out.u8(DW_CFA_advance_loc1).u8(bytes);
        } else if (bytes <= 0xffff) {
            out.u8(DW_CFA_advance_loc2).u16(bytes);
        } else {
            out.u8(DW_CFA_advance_loc4).u32(bytes);
        }
    }

    private void writeCfaChange(FrameState previous, FrameState state, int dataAlignment) {
        boolean sameBase = state.base() == previous.base();
        if (state.slot() != FrameState.DIRECT || previous.slot() != FrameState.DIRECT) {
            if (!sameBase || state.slot() != previous.slot() || state.offset() != previous.offset()) {
                defineCfa(state, dataAlignment);
            }
        } else if (state.offset() == previous.offset()) {
            if (!sameBase) {
                out.u8(DW_CFA_def_cfa_register).uleb(state.base().number());
            }
        } else if (sameBase && state.offset() >= 0) {
            out.u8(DW_CFA_def_cfa_offset).uleb(state.offset());
        } else {
            defineCfa(state, dataAlignment);
        }
    }

    private void defineCfa(FrameState state, int dataAlignment) {
        if (state.slot() != FrameState.DIRECT) {
            byte[] expression = CfaExpressions.encodeIndirect(state.base().number(), state.slot(), state.offset());
            out.u8(DW_CFA_def_cfa_expression).uleb(expression.length).bytes(expression);
        } else if (state.offset() >= 0) {
            out.u8(DW_CFA_def_cfa).uleb(state.base().number()).uleb(state.offset());
        } else {
            out.u8(DW_CFA_def_cfa_sf).uleb(state.base().number()).sleb(state.offset() / dataAlignment);
        }
    }

    private void writeCachedRuleChanges(FrameState initial, FrameState previous, FrameState state, int dataAlignment) {
        List<Object> key = List.of(initial.registers(), previous.registers(), state.registers(), dataAlignment);
        byte[] cached = encodedChanges.get(key);
        if (cached != null) {
            out.bytes(cached);
            return;
        }
        int start = out.size();
        writeRuleChanges(initial, previous, state, dataAlignment);
        encodedChanges.put(key, out.asSource("frames").cursor(start).bytes(out.size() - start));
    }

    private void writeRuleChanges(FrameState initial, FrameState previous, FrameState state, int dataAlignment) {
        for (Register register : previous.registers().keySet()) {
            if (getWrittenRule(previous, register) != null && getWrittenRule(state, register) == null) {
                // libgcc interprets DW_CFA_restore as no rule, regardless of the CIE.
                if (getWrittenRule(initial, register) != null) {
                    out.u8(DW_CFA_same_value).uleb(register.number());
                } else if (register.number() <= PACKED_OPERAND) {
                    out.u8(DW_CFA_restore | register.number());
                } else {
                    out.u8(DW_CFA_restore_extended).uleb(register.number());
                }
            }
        }
        for (Register register : state.registers().keySet()) {
            RegisterRule rule = getWrittenRule(state, register);
            if (rule != null && !rule.equals(getWrittenRule(previous, register))) {
                writeRule(register.number(), rule, dataAlignment);
            }
        }
    }

    private @Nullable RegisterRule getWrittenRule(FrameState state, Register register) {
        RegisterRule rule = state.registers().get(register);
        return rule != null && isWritten(register, rule) ? rule : null;
    }

    /**
     * On x86-64, libunwind rejects a rule for a vector register, and treats an undefined rbp as the end of the stack.
     * Only debuggers need those rules, and they prefer {@code .debug_frame}.
     */
    private boolean isWritten(Register register, RegisterRule rule) {
        return !isEhFrame
                || !(register instanceof X64Register)
                || (register.number() <= X64Register.RIP.number()
                        && (register != X64Register.RBP || rule != RegisterRule.Simple.LOST));
    }

    private void writeRule(int register, RegisterRule rule, int dataAlignment) {
        if (rule instanceof RegisterRule.Saved saved) {
            long factored = (long) saved.offset() / dataAlignment;
            if (factored >= 0 && register <= PACKED_OPERAND) {
                out.u8(DW_CFA_offset | register).uleb(factored);
            } else {
                out.u8(DW_CFA_offset_extended_sf).uleb(register).sleb(factored);
            }
        } else if (rule instanceof RegisterRule.Moved moved) {
            out.u8(DW_CFA_register).uleb(register).uleb(moved.to().number());
        } else {
            out.u8(rule == RegisterRule.Simple.KEPT ? DW_CFA_same_value : DW_CFA_undefined)
                    .uleb(register);
        }
    }
}
