package org.dvalin.reader.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/** Writes the values that {@link ValueReader} reads. */
final class ValueWriter {
    /** Larger integers are written as hexadecimal text, since tools that read numbers as doubles would round them. */
    private static final long MAX_EXACT_INTEGER = 1L << 53;

    private final JsonGenerator json;
    private final @Nullable ReferenceEncoding references;

    /** Writes the fields of one element of an array. */
    @FunctionalInterface
    interface ElementWriter<T> {
        void write(T element) throws IOException;
    }

    ValueWriter(JsonGenerator json, @Nullable ReferenceEncoding references) {
        this.json = json;
        this.references = references;
    }

    ValueWriter beginRecord(String kind) throws IOException {
        json.writeStartObject();
        return writeString("record", kind);
    }

    void endRecord() throws IOException {
        json.writeEndObject();
        json.writeRaw('\n');
    }

    ValueWriter beginObject(String field) throws IOException {
        json.writeObjectFieldStart(field);
        return this;
    }

    ValueWriter endObject() throws IOException {
        json.writeEndObject();
        return this;
    }

    /** Writes an array of objects, unless it is empty. */
    <T> ValueWriter writeArray(String field, List<T> elements, ElementWriter<T> fields) throws IOException {
        return writeArray(field, 0, elements.size(), index -> fields.write(elements.get(index)));
    }

    ValueWriter writeArray(String field, int from, int to, ElementWriter<Integer> fields) throws IOException {
        if (from < to) {
            json.writeArrayFieldStart(field);
            for (int index = from; index < to; index++) {
                json.writeStartObject();
                fields.write(index);
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        return this;
    }

    ValueWriter writeString(String field, String value) throws IOException {
        json.writeStringField(field, value);
        return this;
    }

    /** Writes the field unless {@code value} equals {@code defaultValue}. */
    ValueWriter writeString(String field, @Nullable String value, @Nullable String defaultValue) throws IOException {
        if (!Objects.equals(value, defaultValue)) {
            json.writeStringField(field, value);
        }
        return this;
    }

    <E extends Enum<E>> ValueWriter writeEnum(String field, E value, @Nullable E defaultValue) throws IOException {
        return value == defaultValue ? this : writeString(field, JsonKeywords.getKeyword(value));
    }

    ValueWriter writeNumber(String field, long value) throws IOException {
        if (value > MAX_EXACT_INTEGER || value < -MAX_EXACT_INTEGER) {
            return writeHex(field, value);
        }
        json.writeNumberField(field, value);
        return this;
    }

    ValueWriter writeNumber(String field, long value, long defaultValue) throws IOException {
        return value == defaultValue ? this : writeNumber(field, value);
    }

    private ValueWriter writeHex(String field, long value) throws IOException {
        return writeString(field, "0x" + Long.toHexString(value));
    }

    ValueWriter writeBoolean(String field, boolean value, boolean defaultValue) throws IOException {
        if (value != defaultValue) {
            json.writeBooleanField(field, value);
        }
        return this;
    }

    ValueWriter writeRegister(String field, Register register) throws IOException {
        return writeString(field, JsonKeywords.getKeyword((Enum<?>) register));
    }

    ValueWriter writeAddress(String field, @Nullable Address address) throws IOException {
        if (address == null) {
            return this;
        }
        String symbol = address.symbol();
        return symbol == null
                ? writeHex(field, address.offset())
                : beginObject(field)
                        .writeString("symbol", symbol)
                        .writeNumber("offset", address.offset(), 0)
                        .endObject();
    }

    ValueWriter writeType(String field, @Nullable Type type) throws IOException {
        if (type == null) {
            return this;
        } else if (type instanceof Primitive primitive
                && primitive.equals(JsonKeywords.PRIMITIVES.get(primitive.name()))) {
            return writeString(field, primitive.name());
        } else if (type instanceof ClassRef ref
                && ref.loader().isEmpty()
                && !JsonKeywords.PRIMITIVES.containsKey(ref.name())) {
            return writeString(field, ref.name());
        }
        beginObject(field);
        if (type instanceof Primitive primitive) {
            writeString("primitive", primitive.name()).writeEnum("kind", primitive.kind(), null);
            writeNumber("size", primitive.size());
        } else if (type instanceof ClassRef ref) {
            writeString("class", ref.name()).writeString("loader", ref.loader(), "");
        } else if (type instanceof Type.Embedded embedded) {
            writeType("embedded", embedded.target());
        } else if (type instanceof Type.Pointer pointer) {
            writeType("pointer", pointer.target());
        } else if (type instanceof Type.Encoded encoded) {
            writeType("encoded", encoded.target()).writeNonDefaultEncoding(encoded.encoding());
            writeString("name", encoded.hasDefaultName() ? null : encoded.name(), null);
        } else if (type instanceof Type.Array array) {
            writeType("array", array.element()).writeNumber("length", array.length(), Type.Array.UNKNOWN_LENGTH);
        }
        return endObject();
    }

    ValueWriter writeLocation(String field, @Nullable Location location) throws IOException {
        if (location == null) {
            return this;
        }
        beginObject(field);
        if (location instanceof Location.InRegister in) {
            writeRegister("register", in.register());
        } else if (location instanceof Location.InMemory in) {
            writeRegister("memory", in.register()).writeNumber("offset", in.offset(), 0);
        } else if (location instanceof Location.InFrame in) {
            writeNumber("frame", in.offset());
        } else if (location instanceof Location.AtAddress at) {
            writeAddress("at", at.address());
        } else if (location instanceof Location.Constant constant) {
            writeNumber("constant", constant.bits()).writeNumber("size", constant.size());
        } else if (location instanceof Location.RegisterPlus sum) {
            writeRegister("registerPlus", sum.register()).writeNumber("offset", sum.offset(), 0);
        } else if (location instanceof Location.AddressOf of) {
            writeAddress("addressOf", of.address());
        } else if (location instanceof Location.Decoded decoded) {
            writeLocation("decoded", decoded.stored()).writeNonDefaultEncoding(decoded.encoding());
        }
        return endObject();
    }

    private void writeNonDefaultEncoding(ReferenceEncoding encoding) throws IOException {
        writeEncoding("encoding", encoding.equals(references) ? null : encoding);
    }

    ValueWriter writeEncoding(String field, @Nullable ReferenceEncoding encoding) throws IOException {
        if (encoding == null) {
            return this;
        }
        beginObject(field).writeNumber("size", encoding.size());
        if (encoding.base() != null) {
            writeRegister("base", encoding.base());
        }
        return writeNumber("tagBits", encoding.tagBits(), 0)
                .writeNumber("shift", encoding.shift(), 0)
                .endObject();
    }
}
