package org.dvalin.reader.metadata;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * The arrays of an image's {@code ImageCodeInfo} object. Which of them are present identifies the format.
 *
 * @param object the offset of the object in the heap section
 * @param chunkDefaults from GraalVM 25.1, the default frame of each 256 bytes of code
 * @param classes the hubs that frames refer to by index
 * @param memberNames the strings that frames refer to by index
 * @param methodTable from GraalVM 24.1, the class and name of each method
 * @param signatureCount the length of the array that a method table's signature indexes refer to
 */
@SuppressWarnings("ArrayRecordComponent")
record CodeInfo(
        int object,
        ByteSource entries,
        @Nullable ByteSource chunkDefaults,
        ByteSource frames,
        int[] classes,
        int[] memberNames,
        @Nullable ByteSource methodTable,
        int signatureCount) {
    private static final String CLASS_NAME = "com.oracle.svm.core.code.ImageCodeInfo";
    private static final String STRING_ARRAY = "[Ljava.lang.String;";

    /** Returns null if the object is missing, or if its arrays are not in a known order. */
    static @Nullable CodeInfo find(HeapLayout layout, HubTable hubs, Object fileName) {
        ImageHeap heap = layout.heap();
        int step = heap.getReferenceSize();
        int hub = hubs.findHub(CLASS_NAME);
        int encoding = hubs.getLayoutEncoding(hub);
        int size = encoding > HubTable.ABSTRACT_LAYOUT
                ? Math.min(encoding, HeapLayout.MAX_FIELD_OFFSET)
                : HeapLayout.MAX_FIELD_OFFSET;
        int object = heap.findInstance(
                hub,
                candidate -> HeapLayout.findOffset(
                                step, size, offset -> holdsCodeName(layout, heap.readReference(candidate, offset)))
                        >= 0);
        int classesOffset = HeapLayout.findOffset(
                step, size, offset -> layout.isInstanceOf(heap.readReference(object, offset), "[Ljava.lang.Class;"));
        if (classesOffset < 0) {
            return null;
        }
        // In declaration order: index, entries, [chunk defaults], reference maps, frames, constants, classes, member
        // names, [other strings, method table]. Slots are relative to the classes.
        IntUnaryOperator slots = slot -> classesOffset + slot * step < size
                ? heap.readReference(object, classesOffset + slot * step)
                : ImageHeap.NULL;
        IntPredicate isByteArray = slot -> heap.getHub(slots.applyAsInt(slot)) == layout.byteArrayHub()
                && heap.getArrayLength(slots.applyAsInt(slot), 1) >= 0;
        if (!IntStream.rangeClosed(-5, -2).allMatch(isByteArray)
                || !layout.isInstanceOf(slots.applyAsInt(1), STRING_ARRAY)) {
            return null;
        }
        boolean hasChunkDefaults = isByteArray.test(-6);
        boolean hasMethodTable = layout.isInstanceOf(slots.applyAsInt(2), STRING_ARRAY) && isByteArray.test(3);
        return new CodeInfo(
                object,
                readTable(heap, slots.applyAsInt(hasChunkDefaults ? -5 : -4), fileName + ": code entries"),
                hasChunkDefaults ? readTable(heap, slots.applyAsInt(-4), fileName + ": default frames") : null,
                readTable(heap, slots.applyAsInt(-2), fileName + ": frame table"),
                heap.readObjectArray(slots.applyAsInt(0)),
                heap.readObjectArray(slots.applyAsInt(1)),
                hasMethodTable ? readTable(heap, slots.applyAsInt(3), fileName + ": method table") : null,
                hasMethodTable ? heap.getArrayLength(slots.applyAsInt(2), step) : 0);
    }

    private static boolean holdsCodeName(HeapLayout layout, int array) {
        ImageHeap heap = layout.heap();
        return heap.getArrayLength(array, heap.getReferenceSize()) <= 8
                && layout.isInstanceOf(array, "[Ljava.lang.Object;")
                && Arrays.stream(heap.readObjectArray(array))
                        .anyMatch(element -> HeapLayout.CODE_NAME.equals(layout.readString(element)));
    }

    private static ByteSource readTable(ImageHeap heap, int array, String name) {
        return ByteSource.of(name, Objects.requireNonNull(heap.readByteArray(array, Integer.MAX_VALUE)));
    }
}
