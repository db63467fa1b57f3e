package org.dvalin.reader.json;

import com.fasterxml.jackson.core.JsonToken;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dvalin.model.ModelException;
import org.jspecify.annotations.Nullable;

/** One value of a record. Each accessor validates the value, and throws a {@link InvalidValueException} that names the field. */
final class JsonValue {
    private final JsonTape tape;
    private final int entry;
    private final @Nullable JsonValue parent;

    /** An error in a record. The message starts with the path of the field. */
    static final class InvalidValueException extends RuntimeException {
        private static final long serialVersionUID = 1;

        InvalidValueException(String message) {
            super(message);
        }
    }

    JsonValue(JsonTape tape, int entry, @Nullable JsonValue parent) {
        this.tape = tape;
        this.entry = entry;
        this.parent = parent;
    }

    boolean isObject() {
        return tape.token(entry) == JsonToken.START_OBJECT;
    }

    boolean isString() {
        return tape.token(entry) == JsonToken.VALUE_STRING;
    }

    /** Requires an object whose fields are all in {@code fields}, without duplicates. */
    JsonValue requireKnownFields(List<String> fields) {
        long seen = 0;
        for (int member = entry + 1, end = getObjectEnd(); member < end; member = tape.getNextSibling(member)) {
            int index = fields.indexOf(tape.name(member));
            if (index < 0) {
                throw new JsonValue(tape, member, this)
                        .createError("unknown field; expected " + String.join(", ", fields));
            }
            if ((seen & 1L << index) != 0) {
                throw new JsonValue(tape, member, this).createError("the field is given twice");
            }
            seen |= 1L << index;
        }
        return this;
    }

    /** Returns the first of {@code fields} that the object has, which selects its variant. */
    String findVariantField(List<String> fields) {
        for (String field : fields) {
            if (has(field)) {
                return field;
            }
        }
        throw createError("expected one of the fields " + String.join(", ", fields));
    }

    /** Whether the field is present, even with a null value. */
    boolean has(String field) {
        return findMember(field) >= 0;
    }

    /** The field's value, or null if it is absent or null. */
    @Nullable
    JsonValue find(String field) {
        int member = findMember(field);
        return member < 0 || tape.token(member) == JsonToken.VALUE_NULL ? null : new JsonValue(tape, member, this);
    }

    JsonValue get(String field) {
        JsonValue value = find(field);
        if (value == null) {
            throw createError("the field '" + field + "' is missing");
        }
        return value;
    }

    /** Passes the field's value to {@code action}, unless it is absent or null. */
    void ifPresent(String field, Consumer<JsonValue> action) {
        JsonValue value = find(field);
        if (value != null) {
            value.apply(action);
        }
    }

    /** Visits the elements of an array field, if it is present. */
    void forEach(String field, Consumer<JsonValue> action) {
        ifPresent(field, array -> array.visitMembers(JsonToken.START_ARRAY, "an array", action));
    }

    /** Visits the values of an object; each provides its {@link #getFieldName}. */
    void forEachField(Consumer<JsonValue> action) {
        visitMembers(JsonToken.START_OBJECT, "an object", action);
    }

    private void visitMembers(JsonToken container, String expected, Consumer<JsonValue> action) {
        requireToken(container, expected);
        for (int member = entry + 1, end = tape.getNextSibling(entry);
                member < end;
                member = tape.getNextSibling(member)) {
            new JsonValue(tape, member, this).apply(action);
        }
    }

    /** Runs {@code action}, and attributes a {@link ModelException} to this value. */
    void apply(Consumer<JsonValue> action) {
        try {
            action.accept(this);
        } catch (ModelException e) {
            throw createError(String.valueOf(e.getMessage()));
        }
    }

    /** As {@link #apply}, with a result. */
    <T> T convert(Function<JsonValue, T> reader) {
        try {
            return reader.apply(this);
        } catch (ModelException e) {
            throw createError(String.valueOf(e.getMessage()));
        }
    }

    String getFieldName() {
        return String.valueOf(tape.name(entry));
    }

    String getString() {
        requireToken(JsonToken.VALUE_STRING, "a string");
        return String.valueOf(tape.text(entry));
    }

    /** Any 64 bits, signed or not, as a number or as hexadecimal text for languages whose numbers are doubles. */
    long getLong() {
        String text = tape.text(entry);
        if (text != null && text.matches("-?0[xX]\\p{XDigit}{1,16}")) {
            boolean negative = text.startsWith("-");
            long value = Long.parseUnsignedLong(text.substring(negative ? 3 : 2), 16);
            return negative ? -value : value;
        }
        if (tape.token(entry) != JsonToken.VALUE_EMBEDDED_OBJECT) {
            requireToken(JsonToken.VALUE_NUMBER_INT, "a 64-bit integer, or hexadecimal text such as \"0x1f\"");
        }
        return tape.number(entry);
    }

    long getLong(String field, long defaultValue) {
        JsonValue value = find(field);
        return value == null ? defaultValue : value.getLong();
    }

    int getInt() {
        long value = getLong();
        if (value != (int) value || tape.token(entry) == JsonToken.VALUE_EMBEDDED_OBJECT) {
            throw createError("expected an integer of 32 bits");
        }
        return (int) value;
    }

    int getInt(String field, int defaultValue) {
        JsonValue value = find(field);
        return value == null ? defaultValue : value.getInt();
    }

    boolean getBoolean(String field, boolean defaultValue) {
        JsonValue value = find(field);
        if (value != null && !tape.token(value.entry).isBoolean()) {
            throw value.createError("expected true or false");
        }
        return value == null ? defaultValue : tape.token(value.entry) == JsonToken.VALUE_TRUE;
    }

    /** Returns the choice that this string names, ignoring case. */
    <T> T getChoice(Map<String, T> choices) {
        return getChoice(getString(), choices);
    }

    <T> T getChoice(String name, Map<String, T> choices) {
        T choice = choices.get(name.toLowerCase(Locale.ROOT));
        if (choice == null) {
            throw createError("'" + name + "' is none of " + String.join(", ", choices.keySet()));
        }
        return choice;
    }

    <T> T getChoice(String field, Map<String, T> choices, T defaultValue) {
        JsonValue value = find(field);
        return value == null ? defaultValue : value.getChoice(choices);
    }

    InvalidValueException createError(String cause) {
        return new InvalidValueException(parent == null ? cause : formatPath() + ": " + cause);
    }

    private String formatPath() {
        if (parent == null) {
            return "";
        }
        if (parent.isObject()) {
            return parent.parent == null ? getFieldName() : parent.formatPath() + "." + getFieldName();
        }
        int index = 0;
        for (int sibling = parent.entry + 1; sibling != entry; sibling = tape.getNextSibling(sibling)) {
            index++;
        }
        return parent.formatPath() + "[" + index + "]";
    }

    private int findMember(String field) {
        for (int member = entry + 1, end = getObjectEnd(); member < end; member = tape.getNextSibling(member)) {
            if (field.equals(tape.name(member))) {
                return member;
            }
        }
        return -1;
    }

    private int getObjectEnd() {
        requireToken(JsonToken.START_OBJECT, "an object");
        return tape.getNextSibling(entry);
    }

    private void requireToken(JsonToken token, String expected) {
        if (tape.token(entry) != token) {
            throw createError("expected " + expected);
        }
    }
}
