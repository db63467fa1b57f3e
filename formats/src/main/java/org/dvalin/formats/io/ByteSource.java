package org.dvalin.formats.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import org.dvalin.formats.BadInputException;
import org.dvalin.support.WriteException;
import org.jspecify.annotations.Nullable;

/**
 * A named, immutable, thread-safe byte sequence of any size, in memory or in a file.
 *
 * <p>Files are read rather than mapped: mapped pages would count as resident memory, a mapping is limited to 2 GiB, and
 * it faults if the file shrinks.
 */
public final class ByteSource {
    /** The maximum array length that every JVM can allocate. */
    public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 16;

    private static final byte[] EMPTY_ARRAY = {};
    private static final int TRANSFER_CHUNK = 1 << 20;

    private final String name;
    private final @Nullable SharedChannel file;
    private final byte[] array;
    private final long base;
    private final long size;

    private ByteSource(String name, @Nullable SharedChannel file, byte[] array, long base, long size) {
        this.name = name;
        this.file = file;
        this.array = array;
        this.base = base;
        this.size = size;
    }

    /** Wraps an array, which must not change afterwards. */
    public static ByteSource of(String name, byte[] bytes) {
        return new ByteSource(name, null, bytes, 0, bytes.length);
    }

    /** The whole of an open file, readable for as long as the channel is open. */
    public static ByteSource of(String name, FileChannel file) throws IOException {
        return of(name, new SharedChannel(file, null));
    }

    static ByteSource of(String name, SharedChannel file) throws IOException {
        return new ByteSource(name, file, EMPTY_ARRAY, 0, file.size());
    }

    public static ByteSource empty(String name) {
        return of(name, EMPTY_ARRAY);
    }

    /** The name used in error messages. */
    public String name() {
        return name;
    }

    /**
     * Returns the size.
     *
     * @return the number of bytes
     */
    public long size() {
        return size;
    }

    /**
     * Tests for an empty source.
     *
     * @return whether the size is 0
     */
    public boolean isEmpty() {
        return size == 0;
    }

    /** Returns a subrange named {@code sliceName}, whose offsets are relative to its start. */
    public ByteSource slice(String sliceName, long offset, long length) {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new BadInputException(
                    sliceName,
                    "truncated: needs " + Long.toUnsignedString(length) + " bytes at offset 0x"
                            + Long.toHexString(offset) + " of " + size);
        }
        return new ByteSource(sliceName, file, array, base + offset, length);
    }

    /**
     * Returns an in-memory copy for random access, or this source if it is already in memory or too large for an array.
     */
    public ByteSource loadIntoMemory() {
        return file == null || size > MAX_ARRAY_LENGTH ? this : of(name, toArray());
    }

    /**
     * Copies all bytes.
     *
     * @return a new array
     * @throws BadInputException if the size exceeds the 2 GiB array limit or the file was truncated
     * @throws UncheckedIOException if the file cannot be read
     */
    public byte[] toArray() {
        if (size > MAX_ARRAY_LENGTH) {
            throw new BadInputException(name, "larger than the limit of 2 GiB");
        }
        byte[] bytes = new byte[(int) size];
        read(0, bytes, 0, bytes.length);
        return bytes;
    }

    /** A new cursor at the first byte. */
    public Cursor cursor() {
        return file == null ? new Cursor(this, array, (int) base) : new Cursor(this);
    }

    public Cursor cursor(long offset) {
        return cursor().seek(offset);
    }

    /** Copies {@code length} bytes from {@code offset} into an array. */
    public void read(long offset, byte[] destination, int destinationOffset, int length) {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new BadInputException(name, offset, "truncated: " + length + " bytes expected");
        }
        if (file == null) {
            System.arraycopy(array, (int) (base + offset), destination, destinationOffset, length);
            return;
        }
        try {
            // The JDK stages each read in a direct buffer of its size, so keep them small.
            for (int done = 0; done < length; ) {
                int chunkLength = Math.min(TRANSFER_CHUNK, length - done);
                done += (int) requireProgress(
                        file.read(base + offset + done, destination, destinationOffset + done, chunkLength));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    name + "+0x" + Long.toHexString(offset) + ": cannot read: " + e.getMessage(), e);
        }
    }

    /**
     * Writes all bytes to a channel.
     *
     * @param out the destination, written at its current position
     * @throws IOException if writing fails
     * @throws UncheckedIOException if the source file cannot be read
     * @throws BadInputException if the source file was truncated
     */
    public void writeTo(WritableByteChannel out) throws IOException {
        for (long done = 0; done < size; ) {
            int chunkLength = (int) Math.min(TRANSFER_CHUNK, size - done);
            try {
                done += file == null
                        ? out.write(ByteBuffer.wrap(array, (int) (base + done), chunkLength))
                        : requireProgress(file.transferTo(base + done, size - done, out));
            } catch (IOException e) {
                // A transfer does not report which side failed. This throws if it was the input.
                read(done, new byte[chunkLength], 0, chunkLength);
                throw new WriteException(e);
            }
        }
    }

    private long requireProgress(long transferred) {
        if (transferred <= 0) {
            throw new BadInputException(name, "the file became shorter while it was being read");
        }
        return transferred;
    }

    @Override
    public String toString() {
        return name;
    }
}
