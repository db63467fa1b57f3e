package org.dvalin.formats.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.dvalin.formats.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * Reads little-endian values from a {@link ByteSource}. Not thread-safe. Reading past the limit throws a {@link
 * BadInputException} that names the source and the offset.
 */
public final class Cursor {
    private static final int MIN_WINDOW_SIZE = 1 << 12;
    private static final int MAX_WINDOW_SIZE = 1 << 17;
    private static final int MAX_STRING_LENGTH = 1 << 24;

    private final ByteSource source;
    private final boolean windowed;
    private byte[] window;
    /** The source offset that corresponds to {@code window[0]}; negative for a slice of an array. */
    private long windowOffset;
    /** The number of valid bytes in the window. */
    private int windowLength;
    /**
     * The window index below which reads need no further check: the lesser of {@link #windowLength} and the index of {@link
     * #limit}.
     */
    private int fastLimit;

    private int index;
    private long limit;
    private int windowSize = MIN_WINDOW_SIZE;

    Cursor(ByteSource source, byte[] whole, int start) {
        this.source = source;
        windowed = false;
        window = whole;
        windowOffset = -start;
        index = start;
        windowLength = start + (int) source.size();
        limit(source.size());
    }

    Cursor(ByteSource source) {
        this.source = source;
        windowed = true;
        window = new byte[0];
        limit = source.size();
    }

    public ByteSource source() {
        return source;
    }

    public long position() {
        return windowOffset + index;
    }

    /** The offset at which reading stops. */
    public long limit() {
        return limit;
    }

    /** Sets the limit to {@code end}, which may be less or greater than the current limit. */
    public Cursor limit(long end) {
        if (end < 0 || end > source.size()) {
            throw error("truncated: a length reaches past the end, to 0x" + Long.toHexString(end));
        }
        limit = end;
        fastLimit = (int) Math.max(0, Math.min(windowLength, end - windowOffset));
        return this;
    }

    public long remaining() {
        return limit - position();
    }

    public boolean hasMore() {
        return position() < limit;
    }

    public Cursor seek(long offset) {
        if (offset < 0 || offset > limit) {
            throw new BadInputException(source, offset, "offset is past the end at 0x" + Long.toHexString(limit));
        }
        if (offset >= windowOffset && offset - windowOffset <= windowLength) {
            index = (int) (offset - windowOffset);
        } else {
            windowSize = Math.abs(offset - position()) > windowSize ? MIN_WINDOW_SIZE : windowSize;
            windowOffset = offset;
            index = windowLength = fastLimit = 0;
        }
        return this;
    }

    public Cursor skip(long count) {
        if (count >= 0 && count <= fastLimit - index) {
            index += (int) count;
            return this;
        }
        requireRemaining(count);
        return seek(position() + count);
    }

    public int u8() {
        if (index >= fastLimit) {
            refill(1);
        }
        return window[index++] & 0xff;
    }

    public int u16() {
        if (fastLimit - index < 2) {
            refill(2);
        }
        int value = (window[index] & 0xff) | (window[index + 1] & 0xff) << 8;
        index += 2;
        return value;
    }

    public int i32() {
        if (fastLimit - index < 4) {
            refill(4);
        }
        byte[] b = window;
        int i = index;
        index = i + 4;
        return (b[i] & 0xff) | (b[i + 1] & 0xff) << 8 | (b[i + 2] & 0xff) << 16 | b[i + 3] << 24;
    }

    public long u32() {
        return i32() & 0xffffffffL;
    }

    public long u64() {
        long low = u32();
        return low | (long) i32() << 32;
    }

    /** An unsigned value of up to eight bytes. */
    public long unsigned(int bytes) {
        if (bytes == 4) {
            return u32();
        }
        if (bytes == 8) {
            return u64();
        }
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value |= (long) u8() << 8 * i;
        }
        return value;
    }

    public long uleb() {
        int first = u8();
        return first < 0x80 ? first : readMultibyteLeb(first, false);
    }

    public long sleb() {
        int first = u8();
        return first < 0x80 ? first << 25 >> 25 : readMultibyteLeb(first, true);
    }

    private long readMultibyteLeb(int first, boolean signed) {
        long value = first & 0x7f;
        // LEB128 (DWARF 5 section 7.6). Linkers pad these numbers, and 128-bit constants take 19 bytes.
        for (int shift = 7; shift < 19 * 7; shift += 7) {
            int next = u8();
            if (shift < 64) {
                value |= (long) (next & 0x7f) << shift;
            }
            if (next < 0x80) {
                return signed && shift < 57 ? value << (57 - shift) >> (57 - shift) : value;
            }
        }
        throw error("unterminated LEB128 number");
    }

    /**
     * Validates an untrusted item count against the remaining bytes, so that it is safe as an allocation size or loop
     * bound.
     */
    public int requireCount(long items, int minItemSize) {
        if (items < 0 || items > Math.min(remaining() / minItemSize, ByteSource.MAX_ARRAY_LENGTH)) {
            throw error("truncated: entry count " + Long.toUnsignedString(items) + " exceeds the remaining data");
        }
        return (int) items;
    }

    public byte[] bytes(long length) {
        byte[] bytes = new byte[requireCount(length, 1)];
        if (length <= fastLimit - index) {
            System.arraycopy(window, index, bytes, 0, bytes.length);
        } else {
            source.read(position(), bytes, 0, bytes.length);
        }
        skip(length);
        return bytes;
    }

    /** Reads a NUL-terminated UTF-8 string. */
    public String string() {
        return consumeString(requireStringLength());
    }

    /** As {@link #string}, but consumes nothing and returns null if the string has {@code bound} bytes or more. */
    @Nullable
    String readShortString(int bound) {
        int length = scanStringLength(bound);
        return length == bound ? null : consumeString(length);
    }

    /** A UTF-8 string in a field of {@code size} bytes, which is padded with zeros unless the string fills it. */
    public String paddedString(long size) {
        String padded = new String(bytes(size), UTF_8) + '\0';
        return padded.substring(0, padded.indexOf(0));
    }

    public void skipString() {
        int length = requireStringLength();
        index += length + 1;
    }

    private String consumeString(int length) {
        String text = new String(window, index, length, UTF_8);
        index += length + 1;
        return text;
    }

    private int requireStringLength() {
        int length = scanStringLength(MAX_STRING_LENGTH);
        if (length == MAX_STRING_LENGTH) {
            throw error("a string is longer than the limit of 16 MiB");
        }
        return length;
    }

    private int scanStringLength(int bound) {
        for (int length = 0; length < bound; length++) {
            if (index + length >= fastLimit) {
                refill(length + 1);
            }
            if (window[index + length] == 0) {
                return length;
            }
        }
        return bound;
    }

    /** Moves to the next byte that is not zero, or to the limit. */
    public Cursor skipZeros() {
        while (hasMore()) {
            if (index >= fastLimit) {
                refill(1);
            }
            int next = index;
            while (next < fastLimit && window[next] == 0) {
                next++;
            }
            index = next;
            if (next < fastLimit) {
                break;
            }
        }
        return this;
    }

    /** Creates an exception for an error at the current position. */
    public BadInputException error(String cause) {
        return new BadInputException(source, position(), cause);
    }

    private void requireRemaining(long count) {
        if (count < 0 || count > remaining()) {
            throw error("truncated: the data ends at 0x" + Long.toHexString(limit));
        }
    }

    /**
     * The window grows during sequential reads, and is reset after a distant seek. It includes some bytes before the
     * position, since adjacent lists are read in arbitrary order.
     */
    private void refill(int needed) {
        requireRemaining(needed);
        if (!windowed) {
            throw new IllegalStateException("bytes in memory are all in the window");
        }
        long position = position();
        index = (int) Math.min(position, windowSize / 8);
        windowOffset = position - index;
        int requestedLength = index + Math.max(Math.min(2 * needed, MAX_STRING_LENGTH), windowSize);
        windowSize = Math.min(MAX_WINDOW_SIZE, 2 * windowSize);
        windowLength = (int) Math.min(requestedLength, source.size() - windowOffset);
        if (windowLength > window.length) {
            window = new byte[windowLength];
        }
        source.read(windowOffset, window, 0, windowLength);
        limit(limit);
    }

    /**
     * Skips fixed-size records while {@code sizes}, indexed by a record's first byte, is positive. It may stop early,
     * so the caller must decode the next record on the slow path.
     */
    public void skipRecords(byte[] sizes) {
        byte[] bytes = window;
        int end = fastLimit;
        int next = index;
        while (next < end && bytes[next] >= 0) {
            int size = sizes[bytes[next]];
            if (size <= 0 || size > end - next) {
                break;
            }
            next += size;
        }
        index = next;
    }
}
