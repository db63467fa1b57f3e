package org.dvalin.reader.metadata;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The objects in the heap section of a native image. An object is identified by its offset in the section. Reads are
 * speculative while the layout is probed, so one that is out of bounds yields 0 or {@link #NULL} and does not throw.
 */
final class ImageHeap {
    /** A null or invalid reference. */
    static final int NULL = -1;

    static final int ALIGNMENT = 8;

    /**
     * How references and object headers are stored.
     *
     * @param referenceSize 8, or 4 for compressed references
     * @param hubTagBits the number of flag bits below the hub's offset, which is stored in units of 8 bytes
     */
    record Encoding(int referenceSize, int hubTagBits) {
        int getShift() {
            return referenceSize == Integer.BYTES ? 3 : 0;
        }

        int getElementOffset() {
            return 2 * referenceSize;
        }

        int getLengthOffset() {
            return getElementOffset() - Integer.BYTES;
        }
    }

    private final byte[] bytes;
    private final Encoding encoding;
    private final long sectionOffset;

    /** {@code sectionOffset} is the distance from the heap base to the first byte of the section. */
    ImageHeap(byte[] bytes, Encoding encoding, long sectionOffset) {
        this.bytes = bytes;
        this.encoding = encoding;
        this.sectionOffset = sectionOffset;
    }

    Encoding encoding() {
        return encoding;
    }

    int getReferenceSize() {
        return encoding.referenceSize();
    }

    /** Reads the 32-bit field at {@code offset} in {@code object}. */
    int readInt(int object, int offset) {
        int index = object + offset;
        if (object < 0 || index < 0 || index > bytes.length - Integer.BYTES) {
            return 0;
        }
        return (bytes[index] & 0xff)
                | (bytes[index + 1] & 0xff) << 8
                | (bytes[index + 2] & 0xff) << 16
                | bytes[index + 3] << 24;
    }

    long readLong(int object, int offset) {
        return Integer.toUnsignedLong(readInt(object, offset)) | (long) readInt(object, offset + Integer.BYTES) << 32;
    }

    int readReference(int object, int offset) {
        long stored = getReferenceSize() == Long.BYTES
                ? readLong(object, offset)
                : Integer.toUnsignedLong(readInt(object, offset));
        return toObject(stored << encoding.getShift());
    }

    /** Returns the offset from the heap base that the header of {@code object} holds. */
    long readHubOffset(int object) {
        return (Integer.toUnsignedLong(readInt(object, 0)) >>> encoding.hubTagBits()) * ALIGNMENT;
    }

    int getHub(int object) {
        return toObject(readHubOffset(object));
    }

    private int toObject(long offsetFromBase) {
        long offset = offsetFromBase - sectionOffset;
        return offsetFromBase == 0 || offset < 0 || offset >= bytes.length || offset % ALIGNMENT != 0
                ? NULL
                : (int) offset;
    }

    /** Returns the length of {@code array}, or -1 if its elements are not all in the section. */
    int getArrayLength(int array, int elementSize) {
        int length = readInt(array, encoding.getLengthOffset());
        long end = (long) array + encoding.getElementOffset() + (long) length * elementSize;
        return array == NULL || length < 0 || end > bytes.length ? -1 : length;
    }

    /** Returns a copy of a {@code byte[]} of at most {@code maxLength} elements, or null. */
    byte @Nullable [] readByteArray(int array, int maxLength) {
        int length = getArrayLength(array, 1);
        int start = array + encoding.getElementOffset();
        return length < 0 || length > maxLength ? null : Arrays.copyOfRange(bytes, start, start + length);
    }

    /** Returns the elements of an object array; none if it is invalid. */
    int[] readObjectArray(int array) {
        int[] elements = new int[Math.max(0, getArrayLength(array, getReferenceSize()))];
        Arrays.setAll(elements, i -> readReference(array, encoding.getElementOffset() + i * getReferenceSize()));
        return elements;
    }

    /**
     * Returns the first offset from {@code start} that holds a header with {@code hub}, or {@link #NULL}. Other data
     * can have the same bits, so the caller validates the object.
     */
    int findInstance(int hub, int start) {
        int expected = (int) ((hub + sectionOffset) / ALIGNMENT);
        int tagBits = encoding.hubTagBits();
        // The second byte has no flag bits, and rejects nearly every word.
        byte secondByte = (byte) (expected << tagBits >>> 8);
        for (int object = start; hub != NULL && object <= bytes.length - ALIGNMENT; object += ALIGNMENT) {
            if (bytes[object + 1] == secondByte && readInt(object, 0) >>> tagBits == expected) {
                return object;
            }
        }
        return NULL;
    }

    /** Returns the first object with {@code hub} that {@code isValid} accepts, or {@link #NULL}. */
    int findInstance(int hub, IntPredicate isValid) {
        int object = findInstance(hub, 0);
        while (object != NULL && !isValid.test(object)) {
            object = findInstance(hub, object + ALIGNMENT);
        }
        return object;
    }
}
