package org.dvalin.reader.frame;

import static org.dvalin.formats.dwarf.Dwarf.DW_OP_breg0;
import static org.dvalin.formats.dwarf.Dwarf.DW_OP_deref;
import static org.dvalin.formats.dwarf.Dwarf.DW_OP_plus_uconst;

import java.util.HashMap;
import java.util.Map;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.jspecify.annotations.Nullable;

/** Converts a section's FDEs to the model's frames. Not thread-safe. */
public final class FrameConverter {
    private final String name;
    private final CfiInterpreter rows;
    private final Architecture architecture;
    private final FrameDescription.Collector collector = new FrameDescription.Collector();
    /** A state for each set of register rules, so that all frames share the maps. */
    private final Map<RegisterRules, @Nullable FrameState> templates = new HashMap<>();

    private @Nullable RegisterRules lastRules;
    private @Nullable FrameState lastTemplate;

    public FrameConverter(FrameSection section, Architecture architecture) {
        name = section.bytes().name();
        rows = section.createInterpreter();
        this.architecture = architecture;
    }

    /**
     * Returns the frame of {@code size} bytes at {@code address}, or null if the FDE does not cover them or uses a
     * construct that the model cannot represent, such as most expressions.
     */
    public @Nullable FrameDescription convert(Fde fde, long address, int size) {
        if (!fde.containsAddress(address)
                || !fde.containsAddress(address + size - 1)
                || fde.cie().signalFrame()
                || fde.cie().returnAddressRegister()
                        != architecture.returnAddress().number()) {
            return null;
        }
        collector.clear();
        for (rows.start(fde); rows.next() && rows.address() < address + size; ) {
            if (rows.end() > address) {
                FrameState state = convertState();
                if (state == null) {
                    return null;
                }
                collector.add((int) Math.max(0, rows.address() - address), state);
            }
        }
        return collector.isEmpty() ? null : collector.build(size);
    }

    private @Nullable FrameState convertState() {
        if (lastRules == null || !rows.rules().equals(lastRules)) {
            lastRules = rows.rules();
            lastTemplate = templates.computeIfAbsent(lastRules, rules -> createTemplate());
        }
        if (lastTemplate == null || rows.returnAddressSigned()) {
            return null;
        }
        if (rows.cfaRegister() == CfiInterpreter.BY_EXPRESSION) {
            return convertIndirectCfa(
                    lastTemplate, ByteSource.of(name, rows.getCfaExpression()).cursor());
        }
        Register base = architecture.findRegister(rows.cfaRegister());
        long offset = rows.cfaOffset();
        return base == null || offset != (int) offset ? null : lastTemplate.withBase(base, (int) offset);
    }

    /** Converts the only supported CFA expression: {@code DW_OP_bregN, DW_OP_deref, DW_OP_plus_uconst}. */
    private @Nullable FrameState convertIndirectCfa(FrameState template, Cursor in) {
        int number = in.hasMore() ? in.u8() - DW_OP_breg0 : -1;
        Register base = number < Integer.SIZE ? architecture.findRegister(number) : null;
        if (base == null) {
            return null;
        }
        long slot = in.sleb();
        if (in.remaining() < 3 || in.u8() != DW_OP_deref || in.u8() != DW_OP_plus_uconst) {
            return null;
        }
        long offset = in.uleb();
        boolean fits = (slot | offset) >>> Integer.SIZE - 1 == 0;
        return fits && !in.hasMore() ? template.withIndirectCfa(base, (int) slot, (int) offset) : null;
    }

    private @Nullable FrameState createTemplate() {
        Map<Register, RegisterRule> rules = new HashMap<>();
        for (int number = 0; number < rows.registerLimit(); number++) {
            if (rows.rule(number) == RuleKind.UNSPECIFIED) {
                continue;
            }
            Register register = architecture.findRegister(number);
            long operand = rows.operand(number);
            if (register == architecture.stackPointer() && rows.rule(number) == RuleKind.VAL_OFFSET && operand == 0) {
                continue;
            }
            RegisterRule rule = convertRule(rows.rule(number), operand);
            if (register == null || rule == null) {
                return null;
            }
            rules.put(register, rule);
        }
        return new FrameState(architecture.framePointer(), 0, FrameState.UNKNOWN_HEIGHT, rules);
    }

    private @Nullable RegisterRule convertRule(RuleKind kind, long operand) {
        return switch (kind) {
            case UNDEFINED -> RegisterRule.Simple.LOST;
            case SAME_VALUE -> RegisterRule.Simple.KEPT;
            case OFFSET -> operand == (int) operand ? new RegisterRule.Saved((int) operand) : null;
            case REGISTER -> {
                Register other = architecture.findRegister(operand);
                yield other == null ? null : new RegisterRule.Moved(other);
            }
            default -> null;
        };
    }
}
