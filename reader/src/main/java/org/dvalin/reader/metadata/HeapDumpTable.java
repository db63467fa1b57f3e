package org.dvalin.reader.metadata;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;

/**
 * The instance fields of each class, which only an image with heap-dump support records.
 *
 * <p>The table starts with three 32-bit counts (fields, classes, field names) and the greatest type id. Each class has a
 * type id, the counts of its instance and static fields, and then each field as a type byte, a name index and an offset.
 * The names follow, each as a length and UTF-8 bytes. Numbers other than the counts are {@link PackedReader packed}.
 */
final class HeapDumpTable {
    private static final String OWNER = "com.oracle.svm.core.heap.dump.HeapDumpMetadata";
    private static final int HEADER_SIZE = 12;

    /** The descriptor of each value of the type byte. */
    private static final String DESCRIPTORS = "LZCFDBSIJ";

    /** An instance field. {@code descriptor} is {@code L} for every reference. */
    record FieldEntry(String name, char descriptor, int offset) {}

    private record RawField(int type, int nameIndex, int offset) {}

    private final HeapLayout layout;
    private final Int2ObjectMap<List<FieldEntry>> fieldsByTypeId = new Int2ObjectOpenHashMap<>();
    private int typeIdOffset = -1;
    private int typeIdMask;

    HeapDumpTable(HeapLayout layout, HubTable hubs) {
        this.layout = layout;
        ImageHeap heap = layout.heap();
        IntUnaryOperator findTable = owner -> heap.readReference(
                owner,
                HeapLayout.findOffset(
                        heap.getReferenceSize(),
                        HeapLayout.MAX_STRING_SIZE,
                        offset -> heap.getHub(heap.readReference(owner, offset)) == layout.byteArrayHub()));
        int ownerHub = hubs.findHub(OWNER);
        if (hubs.getLayoutEncoding(ownerHub) > HubTable.ABSTRACT_LAYOUT) {
            int owner = heap.findInstance(ownerHub, candidate -> hasValidHeader(findTable.applyAsInt(candidate), hubs));
            byte[] table = heap.readByteArray(findTable.applyAsInt(owner), Integer.MAX_VALUE);
            if (table != null) {
                try {
                    fieldsByTypeId.putAll(read(new PackedReader(ByteSource.of("heap-dump table", table))));
                    findTypeIdField();
                } catch (BadInputException e) {
                    // Stacks do not depend on this table, so an unknown version of it costs only the fields.
                    fieldsByTypeId.clear();
                }
            }
        }
    }

    private boolean hasValidHeader(int array, HubTable hubs) {
        ImageHeap heap = layout.heap();
        int classCount = heap.readInt(array, heap.encoding().getElementOffset() + Integer.BYTES);
        return heap.getArrayLength(array, 1) > HEADER_SIZE
                && classCount > 0
                && classCount <= 2 * hubs.hubs().size();
    }

    /** Returns the instance fields by type id. */
    static Int2ObjectMap<List<FieldEntry>> read(PackedReader in) {
        in.seek(Integer.BYTES);
        int classCount = in.readFixed(Integer.BYTES);
        int nameCount = in.readFixed(Integer.BYTES);
        in.readUnsigned();
        Int2ObjectMap<List<RawField>> rawFields = new Int2ObjectOpenHashMap<>();
        for (int i = 0; i < classCount; i++) {
            List<RawField> fields = new ArrayList<>();
            rawFields.put(in.readIndex(), fields);
            int instanceCount = in.readIndex();
            long totalCount = (long) instanceCount + in.readIndex();
            for (long field = 0; field < totalCount; field++) {
                RawField raw = new RawField(in.readByte(), in.readIndex(), in.readIndex());
                if (field < instanceCount) {
                    fields.add(raw);
                }
            }
        }
        List<String> names = new ArrayList<>();
        for (int i = 0; i < nameCount; i++) {
            names.add(in.readUtf8(in.readIndex()));
        }
        if (in.hasMore()) {
            throw in.createError("data follows the last field name");
        }
        Int2ObjectMap<List<FieldEntry>> result = new Int2ObjectOpenHashMap<>();
        for (Int2ObjectMap.Entry<List<RawField>> entry : rawFields.int2ObjectEntrySet()) {
            List<FieldEntry> fields = new ArrayList<>();
            for (RawField raw : entry.getValue()) {
                if (raw.type() >= DESCRIPTORS.length()
                        || raw.nameIndex() >= names.size()
                        || !HubTable.isValidName(names.get(raw.nameIndex()))) {
                    throw in.createError("invalid field: " + raw);
                }
                fields.add(new FieldEntry(names.get(raw.nameIndex()), DESCRIPTORS.charAt(raw.type()), raw.offset()));
            }
            result.put(entry.getIntKey(), fields);
        }
        return result;
    }

    /** The type id is the field of a hub that selects the known fields of {@code String} and of {@code Class}. */
    private void findTypeIdField() {
        for (int mask : new int[] {-1, 0xffff}) {
            typeIdMask = mask;
            for (typeIdOffset = Short.BYTES; typeIdOffset < HeapLayout.MAX_FIELD_OFFSET; typeIdOffset += Short.BYTES) {
                if (hasField(layout.stringHub(), "value", layout.valueOffset())
                        && hasField(layout.classHub(), "name", layout.nameOffset())) {
                    return;
                }
            }
        }
        fieldsByTypeId.clear();
    }

    private boolean hasField(int hub, String name, int offset) {
        return getFields(hub).stream().anyMatch(field -> field.name().equals(name) && field.offset() == offset);
    }

    /** Returns the instance fields that the class of {@code hub} declares; none if the image has no table. */
    List<FieldEntry> getFields(int hub) {
        return fieldsByTypeId.getOrDefault(layout.heap().readInt(hub, typeIdOffset) & typeIdMask, List.of());
    }
}
