package org.dvalin.reader.json;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/** Reads the values that many records hold: types, locations, addresses and registers. */
final class ValueReader {
    private static final List<String> TYPE_FORMS =
            List.of("class", "embedded", "pointer", "encoded", "array", "primitive");
    private static final List<String> LOCATION_FORMS =
            List.of("register", "memory", "frame", "at", "constant", "registerPlus", "addressOf", "decoded");

    private final Map<String, ? extends Register> registers;
    private final @Nullable ReferenceEncoding references;
    /** Interned, because a large model repeats each type and file thousands of times. */
    private final Map<Type, Type> types = new HashMap<>();

    private final Map<String, String> names = new HashMap<>();

    ValueReader(Architecture architecture, @Nullable JsonValue references) {
        registers = JsonKeywords.getRegisters(architecture);
        this.references = references == null ? null : references.convert(this::readEncoding);
    }

    @Nullable
    ReferenceEncoding references() {
        return references;
    }

    String readName(JsonValue value) {
        return names.computeIfAbsent(value.getString(), name -> name);
    }

    /** Reads a source path: {@code defaultValue} if the field is omitted, and null (unknown) if it is null. */
    @Nullable
    String readFile(JsonValue object, String field, @Nullable String defaultValue) {
        if (!object.has(field)) {
            return defaultValue;
        }
        JsonValue file = object.find(field);
        if (file != null && (file.getString().isEmpty() || file.getString().indexOf(0) >= 0)) {
            throw file.createError("a path must not be empty or hold a zero character");
        }
        return file == null ? null : readName(file);
    }

    Register readRegister(JsonValue value) {
        return value.getChoice(registers);
    }

    /** Reads the register that is named by this value's field name. */
    Register readRegisterKey(JsonValue value) {
        return value.getChoice(value.getFieldName(), registers);
    }

    Address readAddress(JsonValue value) {
        if (!value.isObject()) {
            return Address.of(value.getLong());
        }
        value.requireKnownFields(List.of("symbol", "offset"));
        return value.get("symbol").convert(symbol -> new Address(symbol.getString(), value.getLong("offset", 0)));
    }

    ClassRef readClassRef(JsonValue value) {
        return (ClassRef) internType(value.convert(name -> name.isString()
                ? ClassRef.of(name.getString())
                : readClassRef(name.requireKnownFields(List.of("class", "loader")), "class")));
    }

    /** Reads the class that {@code field} names, with the loader from the sibling field. */
    ClassRef readClassRef(JsonValue object, String field) {
        JsonValue loader = object.find("loader");
        return object.get(field)
                .convert(name -> new ClassRef(loader == null ? "" : readName(loader), name.getString()));
    }

    Type readType(JsonValue value) {
        Primitive primitive = value.isString() ? JsonKeywords.PRIMITIVES.get(value.getString()) : null;
        if (primitive != null) {
            return primitive;
        }
        return value.isString() ? readClassRef(value) : internType(value.convert(this::readCompositeType));
    }

    private Type internType(Type type) {
        return types.computeIfAbsent(type, first -> first);
    }

    private Type readCompositeType(JsonValue value) {
        String form = value.findVariantField(TYPE_FORMS);
        JsonValue operand = value.get(form);
        switch (form) {
            case "class" -> {
                return readClassRef(value);
            }
            case "embedded" -> {
                value.requireKnownFields(List.of(form));
                return readClassRef(operand).embedded();
            }
            case "pointer" -> {
                value.requireKnownFields(List.of(form));
                return readType(operand).pointer();
            }
            case "encoded" -> {
                JsonValue name = value.requireKnownFields(List.of(form, "encoding", "name"))
                        .find("name");
                Type.Encoded defaultType = readClassRef(operand).encoded(readEncodingOrDefault(value));
                return name == null
                        ? defaultType
                        : new Type.Encoded(defaultType.target(), defaultType.encoding(), name.getString());
            }
            case "array" -> {
                value.requireKnownFields(List.of(form, "length"));
                return new Type.Array(readType(operand), value.getInt("length", Type.Array.UNKNOWN_LENGTH));
            }
            default -> {
                value.requireKnownFields(List.of(form, "kind", "size"));
                return new Primitive(
                        operand.getString(),
                        value.get("kind").getChoice(JsonKeywords.PRIMITIVE_KINDS),
                        value.get("size").getInt());
            }
        }
    }

    Location readLocation(JsonValue value) {
        String form = value.findVariantField(LOCATION_FORMS);
        value.requireKnownFields(
                switch (form) {
                    case "memory", "registerPlus" -> List.of(form, "offset");
                    case "constant" -> List.of(form, "size");
                    case "decoded" -> List.of(form, "encoding");
                    default -> List.of(form);
                });
        return value.get(form).convert(operand -> switch (form) {
            case "register" -> Location.register(readRegister(operand));
            case "memory" -> Location.memory(readRegister(operand), value.getLong("offset", 0));
            case "frame" -> Location.frame(operand.getLong());
            case "at" -> Location.at(readAddress(operand));
            case "constant" ->
                Location.constant(operand.getLong(), value.get("size").getInt());
            case "registerPlus" -> new Location.RegisterPlus(readRegister(operand), value.getLong("offset", 0));
            case "addressOf" -> new Location.AddressOf(readAddress(operand));
            default -> new Location.Decoded(readLocation(operand), readEncodingOrDefault(value));
        });
    }

    private ReferenceEncoding readEncodingOrDefault(JsonValue object) {
        return references != null && object.find("encoding") == null
                ? references
                : object.get("encoding").convert(this::readEncoding);
    }

    private ReferenceEncoding readEncoding(JsonValue value) {
        JsonValue base = value.requireKnownFields(List.of("size", "base", "tagBits", "shift"))
                .find("base");
        return new ReferenceEncoding(
                value.get("size").getInt(),
                base == null ? null : readRegister(base),
                value.getInt("tagBits", 0),
                value.getInt("shift", 0));
    }
}
