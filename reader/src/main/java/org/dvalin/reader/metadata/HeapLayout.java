package org.dvalin.reader.metadata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.dvalin.formats.io.ByteSink;
import org.jspecify.annotations.Nullable;

/**
 * The field offsets that are needed to read a string and the name of a class. They differ between two images of one
 * GraalVM version, so {@link #probe} derives them from objects whose content is known.
 *
 * @param classHub the hub of {@code java.lang.Class}
 * @param nameOffset the offset of {@code Class.name}
 * @param valueOffset the offset of {@code String.value}
 * @param hashOffset the offset of {@code String.hash}
 */
record HeapLayout(
        ImageHeap heap,
        int classHub,
        int stringHub,
        int byteArrayHub,
        int nameOffset,
        int valueOffset,
        int hashOffset) {
    /** Bounds the search for a field of a hub or of its companion. */
    static final int MAX_FIELD_OFFSET = 256;

    /** Bounds the search for a field of a string. */
    static final int MAX_STRING_SIZE = 32;

    /** The name that every image gives its {@code ImageCodeInfo}. */
    static final String CODE_NAME = "image code";

    private static final String CLASS_NAME = "java.lang.Class";
    private static final int PAGE_SIZE = 4096;
    private static final int MAX_MARKERS = 16;

    /** A name in a class file has at most 65,535 bytes, which take twice as many in UTF-16. */
    private static final int MAX_NAME_SIZE = 2 * 65535;

    private static final List<ImageHeap.Encoding> ENCODINGS = List.of(
            new ImageHeap.Encoding(8, 3),
            new ImageHeap.Encoding(4, 5),
            new ImageHeap.Encoding(8, 5),
            new ImageHeap.Encoding(4, 3));

    /** Returns the layout of a heap section, or null if no known encoding fits it. */
    static @Nullable HeapLayout probe(byte[] section) {
        byte[] marker = new ByteSink()
                .u32(CODE_NAME.length())
                .bytes(CODE_NAME.getBytes(US_ASCII))
                .toArray();
        int markerCount = 0;
        for (int offset = Integer.BYTES;
                offset <= section.length - marker.length && markerCount < MAX_MARKERS;
                offset += ImageHeap.ALIGNMENT) {
            if (section[offset] == marker[0]
                    && Arrays.equals(section, offset, offset + marker.length, marker, 0, marker.length)) {
                markerCount++;
                for (ImageHeap.Encoding encoding : ENCODINGS) {
                    HeapLayout layout = probeBases(section, encoding, offset - encoding.getLengthOffset());
                    if (layout != null) {
                        return layout;
                    }
                }
            }
        }
        return null;
    }

    /** Tries each page-aligned heap base for which the hub of {@code byteArray} is in the section. */
    private static @Nullable HeapLayout probeBases(byte[] section, ImageHeap.Encoding encoding, int byteArray) {
        long hubOffset = new ImageHeap(section, encoding, 0).readHubOffset(byteArray);
        for (long distance = Math.max(0, hubOffset - section.length) & -PAGE_SIZE;
                distance <= hubOffset;
                distance += PAGE_SIZE) {
            ImageHeap heap = new ImageHeap(section, encoding, distance);
            int byteArrayHub = heap.getHub(byteArray);
            int classHub = heap.getHub(byteArrayHub);
            // Only the hub of java.lang.Class is its own hub.
            if (classHub != ImageHeap.NULL && classHub != byteArrayHub && heap.getHub(classHub) == classHub) {
                HeapLayout layout = probeFields(heap, classHub, byteArrayHub);
                if (layout != null) {
                    return layout;
                }
            }
        }
        return null;
    }

    private static @Nullable HeapLayout probeFields(ImageHeap heap, int classHub, int byteArrayHub) {
        int step = heap.getReferenceSize();
        for (int nameOffset = step; nameOffset < MAX_FIELD_OFFSET; nameOffset += step) {
            int name = heap.readReference(classHub, nameOffset);
            int hashOffset = findOffset(
                    Integer.BYTES, MAX_STRING_SIZE, offset -> heap.readInt(name, offset) == CLASS_NAME.hashCode());
            int valueOffset = findOffset(
                    step, MAX_STRING_SIZE, offset -> heap.getHub(heap.readReference(name, offset)) == byteArrayHub);
            if (hashOffset >= 0 && valueOffset >= 0) {
                HeapLayout layout = new HeapLayout(
                        heap, classHub, heap.getHub(name), byteArrayHub, nameOffset, valueOffset, hashOffset);
                if (CLASS_NAME.equals(layout.readClassName(classHub))
                        && "[B".equals(layout.readClassName(byteArrayHub))) {
                    return layout;
                }
            }
        }
        return null;
    }

    /** Returns the first positive multiple of {@code step} below {@code limit} that {@code matches}, or -1. */
    static int findOffset(int step, int limit, IntPredicate matches) {
        for (int offset = step; offset < limit; offset += step) {
            if (matches.test(offset)) {
                return offset;
            }
        }
        return -1;
    }

    /**
     * Returns the text of a string, or null if {@code string} is none or is damaged. The image builder stores the hash
     * code of every string, which serves as a checksum and also distinguishes Latin-1 from UTF-16.
     */
    @Nullable
    String readString(int string) {
        byte[] value = readStringBytes(string);
        if (value == null) {
            return null;
        }
        int hash = heap.readInt(string, hashOffset);
        String latin1 = new String(value, ISO_8859_1);
        if (latin1.hashCode() == hash) {
            return latin1;
        }
        String utf16 = new String(value, UTF_16LE);
        return utf16.hashCode() == hash ? utf16 : null;
    }

    private byte @Nullable [] readStringBytes(int string) {
        int array = heap.readReference(string, valueOffset);
        return heap.getHub(string) == stringHub && heap.getHub(array) == byteArrayHub
                ? heap.readByteArray(array, MAX_NAME_SIZE)
                : null;
    }

    /** Returns the result of {@code Class.getName()}, or null if {@code hub} is no intact hub. */
    @Nullable
    String readClassName(int hub) {
        return heap.getHub(hub) == classHub ? readString(heap.readReference(hub, nameOffset)) : null;
    }

    boolean isInstanceOf(int object, String className) {
        return className.equals(readClassName(heap.getHub(object)));
    }

    /** Returns the offset of {@code String.coder}: the byte that is 1 in a UTF-16 string and 0 in a Latin-1 one, or -1. */
    int findCoderOffset() {
        int latin1 = heap.readReference(classHub, nameOffset);
        int utf16 = heap.findInstance(stringHub, string -> {
            String text = heap.getArrayLength(heap.readReference(string, valueOffset), 1) < MAX_FIELD_OFFSET
                    ? readString(string)
                    : null;
            return text != null && text.chars().anyMatch(c -> c > 0xff);
        });
        return findOffset(
                1,
                MAX_STRING_SIZE,
                offset -> offset >= heap.getReferenceSize()
                        && (offset < valueOffset || offset >= valueOffset + heap.getReferenceSize())
                        && (offset < hashOffset || offset >= hashOffset + Integer.BYTES)
                        && (byte) heap.readInt(utf16, offset) == 1
                        && (byte) heap.readInt(latin1, offset) == 0);
    }
}
