package org.dvalin.reader.metadata;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The hubs ({@code java.lang.Class} objects) of an image, and the fields of a hub that describe its class. */
final class HubTable {
    /** The layout encoding of an interface. Greater values than that of an abstract class are instance sizes. */
    static final int INTERFACE_LAYOUT = 2;

    static final int ABSTRACT_LAYOUT = 3;

    private static final int PRIMITIVE_ARRAY_TAG = 7 << 29;
    private static final String COMPANION = "com.oracle.svm.core.hub.DynamicHubCompanion";

    private final HeapLayout layout;
    private final ImageHeap heap;
    private final IntArrayList hubs = new IntArrayList();
    private final Int2ObjectMap<String> names = new Int2ObjectOpenHashMap<>();
    private final Map<String, Integer> hubsByName = new HashMap<>();
    private final Set<String> duplicateNames = new HashSet<>();
    private final int companionOffset;
    private final int layoutOffset;
    private final FieldPath sourceFile;
    private final FieldPath superclass;

    /** A reference field of the hub or, from GraalVM 25, of its companion. An {@code offset} of -1 is absent. */
    private record FieldPath(boolean isInCompanion, int offset) {}

    HubTable(HeapLayout layout, ReadBudget budget) {
        this.layout = layout;
        heap = layout.heap();
        int stringHub = layout.stringHub();
        companionOffset = findReference(stringHub, target -> layout.isInstanceOf(target, COMPANION));
        int byteArrayLayout = PRIMITIVE_ARRAY_TAG | heap.encoding().getElementOffset() << 8;
        layoutOffset = HeapLayout.findOffset(
                Integer.BYTES,
                HeapLayout.MAX_FIELD_OFFSET,
                offset -> heap.readInt(layout.byteArrayHub(), offset) == byteArrayLayout);
        sourceFile = findPath(target -> "String.java".equals(layout.readString(target)));
        superclass = findPath(target -> "java.lang.Object".equals(layout.readClassName(target)));
        int companionHub = heap.getHub(getCompanion(stringHub));
        for (int hub = heap.findInstance(layout.classHub(), 0);
                hub != ImageHeap.NULL;
                hub = heap.findInstance(layout.classHub(), hub + ImageHeap.ALIGNMENT)) {
            // An uncompressed reference to Class.class has the same bits as the header of a hub.
            String name =
                    heap.getHub(getCompanion(hub)) == companionHub ? budget.charge(layout.readClassName(hub)) : null;
            if (name != null && isValidName(name)) {
                hubs.add(hub);
                names.put(hub, name);
                if (hubsByName.putIfAbsent(name, hub) != null) {
                    duplicateNames.add(name);
                }
            }
        }
    }

    /** Control characters would reach terminals and scripts, and no compiler emits them in a name. */
    static boolean isValidName(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (Character.isISOControl(name.charAt(i))) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    private int findReference(int object, IntPredicate matches) {
        return HeapLayout.findOffset(
                heap.getReferenceSize(),
                HeapLayout.MAX_FIELD_OFFSET,
                offset -> matches.test(heap.readReference(object, offset)));
    }

    /** Finds a field by its value for {@code java.lang.String}. A search can run into the next object, so the nearer match wins. */
    private FieldPath findPath(IntPredicate matches) {
        int inHub = findReference(layout.stringHub(), matches);
        int inCompanion = findReference(getCompanion(layout.stringHub()), matches);
        boolean isInCompanion = inHub < 0 || (inCompanion >= 0 && inCompanion < inHub && inHub > companionOffset);
        return new FieldPath(isInCompanion, isInCompanion ? inCompanion : inHub);
    }

    private int getCompanion(int hub) {
        return companionOffset < 0 ? ImageHeap.NULL : heap.readReference(hub, companionOffset);
    }

    private int readField(int hub, FieldPath path) {
        return path.offset() < 0
                ? ImageHeap.NULL
                : heap.readReference(path.isInCompanion() ? getCompanion(hub) : hub, path.offset());
    }

    IntList hubs() {
        return hubs;
    }

    /** Returns the first hub named {@code name}, or {@link ImageHeap#NULL}. */
    int findHub(String name) {
        return hubsByName.getOrDefault(name, ImageHeap.NULL);
    }

    /** Returns the result of {@code Class.getName()}, or null if {@code hub} is not in the table. */
    @Nullable
    String getName(int hub) {
        return names.get(hub);
    }

    /** Returns whether several class loaders define a class named {@code name}. */
    boolean isDuplicate(String name) {
        return duplicateNames.contains(name);
    }

    int getSuperclass(int hub) {
        return readField(hub, superclass);
    }

    @Nullable
    String readSourceFileName(int hub) {
        return layout.readString(readField(hub, sourceFile));
    }

    /** Returns the layout encoding, which is negative for an array, or 0 if it is unknown. */
    int getLayoutEncoding(int hub) {
        return layoutOffset < 0 ? 0 : heap.readInt(hub, layoutOffset);
    }
}
