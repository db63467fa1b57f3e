package org.dvalin.reader.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/**
 * Reads the little-endian and variable-length numbers of a metadata table. In a variable-length number, byte {@code i}
 * has the weight 64<sup>i</sup>, and a byte below 192 is the last. Signed numbers are zigzag-encoded. For one thread.
 */
final class PackedReader {
    private static final int FIRST_CONTINUATION_BYTE = 192;
    private static final int MAX_LENGTH = 11;

    private final Cursor in;

    PackedReader(ByteSource table) {
        in = table.cursor();
    }

    int getPosition() {
        return (int) in.position();
    }

    void seek(long position) {
        in.seek(position);
    }

    boolean hasMore() {
        return in.hasMore();
    }

    int readByte() {
        return in.u8();
    }

    /** Reads a signed integer of 0, 1, 2 or 4 bytes. */
    int readFixed(int size) {
        return switch (size) {
            case 0 -> 0;
            case 1 -> (byte) in.u8();
            case 2 -> (short) in.u16();
            default -> in.i32();
        };
    }

    long readUnsigned() {
        long value = 0;
        for (int i = 0; ; i++) {
            long next = in.u8();
            value += next << 6 * i;
            if (next < FIRST_CONTINUATION_BYTE || i == MAX_LENGTH - 1) {
                return value;
            }
        }
    }

    long readSigned() {
        long value = readUnsigned();
        return value >>> 1 ^ -(value & 1);
    }

    /** Reads an unsigned number that must fit a non-negative {@code int}. */
    int readIndex() {
        long value = readUnsigned();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw createError("the number " + Long.toUnsignedString(value) + " is out of range");
        }
        return (int) value;
    }

    String readUtf8(int size) {
        return new String(in.bytes(size), UTF_8);
    }

    BadInputException createError(String cause) {
        return in.error(cause);
    }
}
