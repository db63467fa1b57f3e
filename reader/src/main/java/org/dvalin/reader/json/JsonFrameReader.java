package org.dvalin.reader.json;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.model.FrameBuilder;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;

/** Reads the steps of a frame: incremental changes, as a compiler emits them, or complete states, as in a dump. */
final class JsonFrameReader {
    private static final List<String> STEPS = List.of(
            "base",
            "allocate",
            "release",
            "push",
            "pop",
            "save",
            "restore",
            "setFramePointer",
            "allocateDynamically",
            "resetStackPointer",
            "clobber",
            "resume");

    private final ValueReader values;
    /** Interned, because most methods use the same few states. */
    private final Map<FrameState, FrameState> states = new HashMap<>();

    JsonFrameReader(ValueReader values) {
        this.values = values;
    }

    void read(JsonValue step, FrameBuilder frame) {
        String form = step.findVariantField(STEPS);
        step.requireKnownFields(
                switch (form) {
                    case "base" -> List.of("offset", form, "baseOffset", "slot", "height", "registers");
                    case "save", "setFramePointer" -> List.of("offset", form, "stackOffset");
                    default -> List.of("offset", form);
                });
        int offset = step.get("offset").getInt();
        JsonValue operand = step.get(form);
        switch (form) {
            case "base" -> frame.state(offset, readState(step, frame.getCurrentState()));
            case "allocate" -> frame.allocate(offset, operand.getInt());
            case "release" -> frame.release(offset, operand.getInt());
            case "push" -> frame.push(offset, values.readRegister(operand));
            case "pop" -> frame.pop(offset, values.readRegister(operand));
            case "save" ->
                frame.save(
                        offset,
                        values.readRegister(operand),
                        step.get("stackOffset").getInt());
            case "restore" -> frame.restore(offset, values.readRegister(operand));
            case "setFramePointer" ->
                frame.setFramePointer(offset, values.readRegister(operand), step.getInt("stackOffset", 0));
            case "allocateDynamically" -> {
                if (step.getBoolean(form, false)) {
                    frame.allocateDynamically(offset);
                }
            }
            case "resetStackPointer" -> frame.resetStackPointer(offset, operand.getInt());
            case "clobber" -> {
                List<Register> clobbered = new ArrayList<>();
                step.forEach(form, register -> clobbered.add(values.readRegister(register)));
                frame.clobber(offset, clobbered.toArray(new Register[0]));
            }
            default -> frame.resume(offset, operand.getInt());
        }
    }

    private FrameState readState(JsonValue step, FrameState previous) {
        Register base = values.readRegister(step.get("base"));
        int offset = step.get("baseOffset").getInt();
        int slot = step.getInt("slot", FrameState.DIRECT);
        boolean onStack = base == base.architecture().stackPointer() && slot == FrameState.DIRECT;
        int height = step.getInt("height", onStack ? offset : FrameState.UNKNOWN_HEIGHT);
        if (onStack && height != offset) {
            throw step.get("height").createError("must equal baseOffset when the base is the stack pointer");
        }
        JsonValue rules = step.find("registers");
        FrameState state =
                new FrameState(base, offset, height, rules == null ? previous.registers() : readRules(rules), slot);
        return states.computeIfAbsent(state, first -> first);
    }

    private Map<Register, RegisterRule> readRules(JsonValue object) {
        Map<Register, RegisterRule> rules = new HashMap<>();
        object.forEachField(rule -> {
            if (rules.put(values.readRegisterKey(rule), readRule(rule)) != null) {
                throw rule.createError("the field is given twice");
            }
        });
        return rules;
    }

    private RegisterRule readRule(JsonValue value) {
        if (value.isString()) {
            return value.getChoice(JsonKeywords.SIMPLE_RULES);
        }
        String form = value.findVariantField(List.of("saved", "moved"));
        JsonValue operand = value.requireKnownFields(List.of(form)).get(form);
        return form.equals("saved")
                ? new RegisterRule.Saved(operand.getInt())
                : new RegisterRule.Moved(values.readRegister(operand));
    }
}
