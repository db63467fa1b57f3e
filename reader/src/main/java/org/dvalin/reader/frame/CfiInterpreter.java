package org.dvalin.reader.frame;

import static org.dvalin.formats.dwarf.CallFrames.*;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * Executes an FDE's instructions (DWARF 5 section 6.4.2) and iterates over the resulting rows. Rows are non-empty,
 * ascend, and together cover the FDE. Reusable; not thread-safe.
 */
public final class CfiInterpreter {
    /** Rules for registers from this number on are skipped. */
    public static final int MAX_REGISTER_COUNT = 128;
    /** The {@link #cfaRegister} of a row whose CFA is given by {@link #cfaExpression}. */
    public static final int BY_EXPRESSION = -1;
    /** The {@link #cfaRegister} of a row that does not define the CFA. */
    public static final int NO_CFA = -2;

    private static final int MAX_STATE_STACK_DEPTH = 1024;
    private static final State EMPTY_STATE = new State(NO_CFA, 0, 0, RegisterRules.NONE, false);

    private record State(int cfaRegister, long cfaOffset, long cfaExpression, RegisterRules rules, boolean signed) {}

    private final FrameSection section;
    private final Cursor in;
    private final IdentityHashMap<Cie, State> initialStates = new IdentityHashMap<>();
    private final Deque<State> stateStack = new ArrayDeque<>();
    private @Nullable Cie cie;
    private RegisterRules initial = RegisterRules.NONE;
    private long address;
    private long end;
    private long limit;
    private boolean hasSetLoc;

    private int cfaRegister;
    private long cfaOffset;
    private long cfaExpression;
    private RegisterRules rules = RegisterRules.NONE;
    private boolean signed;

    CfiInterpreter(FrameSection section) {
        this.section = section;
        in = section.bytes().cursor();
    }

    /** Moves to just before the first row of an FDE. */
    public CfiInterpreter start(Fde fde) {
        Cie currentCie = fde.cie();
        cie = currentCie;
        State state = initialStates.get(currentCie);
        if (state == null) {
            beginInstructions(EMPTY_STATE, currentCie.instructions(), currentCie.end());
            while (in.hasMore()) {
                executeInstruction(currentCie);
            }
            state = saveState();
            initialStates.put(currentCie, state);
        }
        beginInstructions(state, fde.instructions(), fde.end());
        address = end = fde.address();
        limit = fde.address() + fde.size();
        return this;
    }

    /** Moves to the next row, if there is one. */
    public boolean next() {
        if (cie == null || end >= limit) {
            return false;
        }
        address = end;
        while (end == address && in.hasMore()) {
            executeInstruction(cie);
        }
        if (end < address) {
            throw in.error("a frame instruction moves backwards");
        }
        end = end == address ? limit : Math.min(end, limit);
        return true;
    }

    /** Moves to the row for {@code pc}, if the FDE covers it. */
    public boolean seek(Fde fde, long pc) {
        start(fde);
        while (fde.containsAddress(pc) && next()) {
            if (pc < end) {
                return true;
            }
        }
        return false;
    }

    /**
     * Whether an FDE contains {@code DW_CFA_set_loc}, which makes it position-dependent. Ends the current iteration.
     */
    public boolean hasSetLocInstruction(Fde fde) {
        start(fde);
        hasSetLoc = false;
        while (in.hasMore()) {
            executeInstruction(fde.cie());
        }
        end = limit;
        return hasSetLoc;
    }

    /** The link-time address of the row's first byte. */
    public long address() {
        return address;
    }

    /** The address just after the row. */
    public long end() {
        return end;
    }

    /** The CFA's base register, {@link #BY_EXPRESSION} or {@link #NO_CFA}. */
    public int cfaRegister() {
        return cfaRegister;
    }

    public long cfaOffset() {
        return cfaOffset;
    }

    public byte[] getCfaExpression() {
        return readBlock(cfaExpression);
    }

    /** Registers from this number on have no rule. */
    public int registerLimit() {
        return rules.limit();
    }

    public RuleKind rule(int register) {
        return rules.kind(register);
    }

    /** The offset or register number of a rule that has one. */
    public long operand(int register) {
        return rules.operand(register);
    }

    /** The expression of a rule that has one. */
    public byte[] getExpression(int register) {
        return readBlock(rules.operand(register));
    }

    /** On AArch64, whether the return address carries a pointer authentication code. */
    public boolean returnAddressSigned() {
        return signed;
    }

    RegisterRules rules() {
        return rules;
    }

    private void beginInstructions(State state, long from, long to) {
        restoreState(state);
        initial = state.rules;
        stateStack.clear();
        in.limit(to).seek(from);
    }

    private void executeInstruction(Cie currentCie) {
        long scale = currentCie.dataAlignment();
        int opcode = in.u8();
        int packed = opcode & PACKED_OPERAND;
        switch (opcode > PACKED_OPERAND ? opcode - packed : opcode) {
            case DW_CFA_nop -> {}
            case DW_CFA_advance_loc -> end += packed * currentCie.codeAlignment();
            case DW_CFA_advance_loc1 -> end += in.u8() * currentCie.codeAlignment();
            case DW_CFA_advance_loc2 -> end += in.u16() * currentCie.codeAlignment();
            case DW_CFA_advance_loc4 -> end += in.u32() * currentCie.codeAlignment();
            case DW_CFA_set_loc -> {
                end = EncodedPointers.readAddress(in, currentCie.addressEncoding(), section.address());
                hasSetLoc = true;
            }
            case DW_CFA_def_cfa -> defineCfa(readRegister(), in.uleb());
            case DW_CFA_def_cfa_sf -> defineCfa(readRegister(), in.sleb() * scale);
            case DW_CFA_def_cfa_register -> cfaRegister = readRegister();
            case DW_CFA_def_cfa_offset -> cfaOffset = in.uleb();
            case DW_CFA_def_cfa_offset_sf -> cfaOffset = in.sleb() * scale;
            case DW_CFA_def_cfa_expression -> {
                cfaRegister = BY_EXPRESSION;
                cfaExpression = skipBlock();
            }
            case DW_CFA_offset -> setRule(packed, RuleKind.OFFSET, in.uleb() * scale);
            case DW_CFA_offset_extended -> setRule(readRegister(), RuleKind.OFFSET, in.uleb() * scale);
            case DW_CFA_offset_extended_sf -> setRule(readRegister(), RuleKind.OFFSET, in.sleb() * scale);
            case DW_CFA_GNU_negative_offset_extended -> setRule(readRegister(), RuleKind.OFFSET, -in.uleb() * scale);
            case DW_CFA_val_offset -> setRule(readRegister(), RuleKind.VAL_OFFSET, in.uleb() * scale);
            case DW_CFA_val_offset_sf -> setRule(readRegister(), RuleKind.VAL_OFFSET, in.sleb() * scale);
            case DW_CFA_undefined -> setRule(readRegister(), RuleKind.UNDEFINED, 0);
            case DW_CFA_same_value -> setRule(readRegister(), RuleKind.SAME_VALUE, 0);
            case DW_CFA_register -> setRule(readRegister(), RuleKind.REGISTER, readRegister());
            case DW_CFA_expression -> setRule(readRegister(), RuleKind.EXPRESSION, skipBlock());
            case DW_CFA_val_expression -> setRule(readRegister(), RuleKind.VAL_EXPRESSION, skipBlock());
            case DW_CFA_restore -> restoreRule(packed);
            case DW_CFA_restore_extended -> restoreRule(readRegister());
            case DW_CFA_remember_state -> {
                if (stateStack.size() == MAX_STATE_STACK_DEPTH) {
                    throw in.error("more than " + MAX_STATE_STACK_DEPTH + " frame states are remembered at once");
                }
                stateStack.push(saveState());
            }
            case DW_CFA_restore_state -> {
                if (stateStack.isEmpty()) {
                    throw in.error("DW_CFA_restore_state has no state to restore");
                }
                restoreState(stateStack.pop());
            }
            case DW_CFA_AARCH64_negate_ra_state, DW_CFA_AARCH64_negate_ra_state_with_pc -> signed = !signed;
            case DW_CFA_GNU_args_size -> in.uleb();
            default -> throw in.error("unknown frame instruction 0x" + Integer.toHexString(opcode));
        }
    }

    private void defineCfa(int register, long offset) {
        cfaRegister = register;
        cfaOffset = offset;
    }

    private void setRule(int register, RuleKind kind, long operand) {
        rules = rules.with(register, kind, operand);
    }

    private void restoreRule(int register) {
        setRule(register, initial.kind(register), initial.operand(register));
    }

    private State saveState() {
        return new State(cfaRegister, cfaOffset, cfaExpression, rules, signed);
    }

    private void restoreState(State state) {
        defineCfa(state.cfaRegister, state.cfaOffset);
        cfaExpression = state.cfaExpression;
        rules = state.rules;
        signed = state.signed;
    }

    private int readRegister() {
        long number = in.uleb();
        if (number < 0 || number > Character.MAX_VALUE) {
            throw in.error("a frame instruction has an invalid register number " + Long.toUnsignedString(number));
        }
        return (int) number;
    }

    private long skipBlock() {
        long start = in.position();
        in.skip(in.uleb());
        return start;
    }

    private byte[] readBlock(long offset) {
        Cursor block = section.bytes().cursor(offset);
        return block.bytes(block.uleb());
    }
}
