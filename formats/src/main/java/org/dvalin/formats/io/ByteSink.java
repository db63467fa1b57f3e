package org.dvalin.formats.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import org.dvalin.formats.BadInputException;

/** A growable buffer of little-endian values. Not thread-safe. */
public final class ByteSink {
    private byte[] bytes;
    private int size;

    public ByteSink() {
        this(256);
    }

    public ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public void clear() {
        size = 0;
    }

    /** Discards the bytes from offset {@code newSize} on. */
    public void truncate(int newSize) {
        size = Math.min(size, newSize);
    }

    public ByteSink u8(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public ByteSink u16(int value) {
        reserve(2);
        size += 2;
        setU16(size - 2, value);
        return this;
    }

    public ByteSink u32(long value) {
        reserve(4);
        size += 4;
        setU32(size - 4, value);
        return this;
    }

    public ByteSink u64(long value) {
        return u32(value).u32(value >>> 32);
    }

    /** Appends the low {@code count} bytes of {@code value}. */
    public ByteSink unsigned(long value, int count) {
        for (int i = 0; i < count; i++) {
            u8((int) (value >>> 8 * i));
        }
        return this;
    }

    /** Appends an unsigned LEB128 number (DWARF 5 section 7.6). */
    public ByteSink uleb(long value) {
        reserve(10);
        long rest = value;
        while ((rest & ~0x7fL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    /** Appends a signed LEB128 number (DWARF 5 section 7.6). */
    public ByteSink sleb(long value) {
        reserve(10);
        long rest = value;
        while (rest < -64 || rest > 63) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>= 7;
        }
        bytes[size++] = (byte) (rest & 0x7f);
        return this;
    }

    /** Appends a NUL-terminated UTF-8 string. */
    public ByteSink string(String text) {
        return bytes(text.getBytes(UTF_8)).u8(0);
    }

    public ByteSink bytes(byte[] source) {
        return bytes(source, 0, source.length);
    }

    public ByteSink bytes(byte[] source, int start, int length) {
        reserve(length);
        System.arraycopy(source, start, bytes, size, length);
        size += length;
        return this;
    }

    public ByteSink bytes(ByteSink source) {
        return bytes(source.bytes, 0, source.size);
    }

    public ByteSink zeros(int count) {
        reserve(count);
        Arrays.fill(bytes, size, size + count, (byte) 0);
        size += count;
        return this;
    }

    /** Pads with zeros to a multiple of {@code alignment}. */
    public ByteSink align(int alignment) {
        return zeros(Math.floorMod(-size, alignment));
    }

    public void setU16(int offset, int value) {
        bytes[offset] = (byte) value;
        bytes[offset + 1] = (byte) (value >>> 8);
    }

    public void setU32(int offset, long value) {
        byte[] b = bytes;
        b[offset] = (byte) value;
        b[offset + 1] = (byte) (value >>> 8);
        b[offset + 2] = (byte) (value >>> 16);
        b[offset + 3] = (byte) (value >>> 24);
    }

    public void setU64(int offset, long value) {
        setU32(offset, value);
        setU32(offset + 4, value >>> 32);
    }

    /** Reserves a 32-bit length field for the bytes that follow, and returns the mark for {@link #endLength}. */
    public int beginLength() {
        return u32(0).size;
    }

    public void endLength(int mark) {
        setU32(mark - 4, size - mark);
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** The bytes written so far, without a copy. The sink must not change while the result is in use. */
    public ByteSource asSource(String name) {
        return ByteSource.of(name, bytes).slice(name, 0, size);
    }

    /** The bytes written so far, without a copy. */
    public ByteBuffer asBuffer() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    public void writeTo(WritableByteChannel out) throws IOException {
        asSource("buffer").writeTo(out);
    }

    private void reserve(int count) {
        if (count > bytes.length - size) {
            grow(count);
        }
    }

    private void grow(int count) {
        long requiredCapacity = (long) size + count;
        if (requiredCapacity > ByteSource.MAX_ARRAY_LENGTH) {
            throw new BadInputException("the output", "one unit or table would pass the limit of 2 GiB");
        }
        bytes = Arrays.copyOf(
                bytes, (int) Math.min(ByteSource.MAX_ARRAY_LENGTH, Math.max(requiredCapacity, 2L * bytes.length)));
    }
}
