package org.dvalin.writer.codeview.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dvalin.formats.pe.CodeView.*;

import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.StaticField;
import org.dvalin.model.Type;

/**
 * A symbol without live ranges: a type name ({@code S_UDT}), a constant ({@code S_CONSTANT}) or data at a fixed address
 * ({@code DATASYM32}).
 */
public final class FixedSymbol {
    private final byte[] name;
    private final int typeIndex;
    private final Type type;
    private final Location location;

    FixedSymbol(byte[] name, int typeIndex, Type type, Location location) {
        this.name = name;
        this.typeIndex = typeIndex;
        this.type = type;
        this.location = location;
    }

    /**
     * Writes the record of {@code global}, unless it has no storage. Returns false if CodeView cannot represent its
     * location.
     */
    public static boolean write(
            ClassDefinitionEncoder.Global global, RecordSink out, Program program, CodeViewAddress.Resolver resolver) {
        StaticField field = global.field();
        if (field == null) {
            out.begin(S_UDT).u32(global.type()).bytes(global.name()).u8(0);
            out.end();
            return true;
        }
        return field.location() == null
                || new FixedSymbol(global.name(), global.type(), field.type(), field.location())
                        .writeTo(out, S_GDATA32, program, resolver);
    }

    /** Writes a constant, or a data record of kind {@code dataKind}. Returns false for any other location. */
    boolean writeTo(RecordSink out, int dataKind, Program program, CodeViewAddress.Resolver resolver) {
        if (location instanceof Location.AtAddress at) {
            CodeViewAddress address = resolver.resolve(at.address(), 0, this);
            out.begin(dataKind).u32(typeIndex);
            out.writeAddress(address, 0);
        } else if (location instanceof Location.Constant constant && isInteger(program)) {
            boolean signed = type instanceof Primitive primitive
                    && (primitive.kind() == Primitive.Kind.SIGNED
                            || primitive.kind() == Primitive.Kind.SIGNED_CHARACTER);
            int unused = signed ? Long.SIZE - Byte.SIZE * Math.min(constant.size(), program.sizeOf(type)) : 0;
            RecordSink.writeNumericLeaf(
                    out.begin(S_CONSTANT).u32(typeIndex), constant.bits() << unused >> unused, signed);
        } else {
            return false;
        }
        out.bytes().bytes(name).u8(0);
        out.end();
        return true;
    }

    /** Readers interpret a constant as an integer regardless of its type, and lldb accepts only integer types. */
    private boolean isInteger(Program program) {
        return type instanceof Primitive primitive
                && primitive.kind() != Primitive.Kind.FLOAT
                && Integer.bitCount(program.sizeOf(type)) == 1
                && primitive.size() <= Long.BYTES;
    }

    @Override
    public String toString() {
        return new String(name, UTF_8);
    }
}
