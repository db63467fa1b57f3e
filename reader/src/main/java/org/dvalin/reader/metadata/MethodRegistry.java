package org.dvalin.reader.metadata;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.jspecify.annotations.Nullable;

/** Creates one {@link SourceMethod} for each method key that the frame table uses. */
final class MethodRegistry {
    private final CodeInfo info;
    private final HeapLayout layout;
    private final ClassImporter classes;
    private final ReadBudget budget;
    private final @Nullable PackedReader table;
    private final int classIndexSize;
    private final int nameIndexSize;
    private final int rowSize;
    private final List<SourceMethod> methods = new ArrayList<>();
    private final Long2ObjectMap<SourceMethod> methodsByKey = new Long2ObjectOpenHashMap<>();
    private final Map<ClassRef, Map<String, Integer>> overloadCounts = new HashMap<>();

    MethodRegistry(CodeInfo info, HeapLayout layout, ClassImporter classes, ReadBudget budget) {
        this.info = info;
        this.layout = layout;
        this.classes = classes;
        this.budget = budget;
        table = info.methodTable() == null ? null : new PackedReader(info.methodTable());
        classIndexSize = getIndexSize(info.classes().length);
        nameIndexSize = getIndexSize(info.memberNames().length);
        int shortRowSize = classIndexSize + nameIndexSize;
        // With JFR, each row continues with a signature index and modifiers. Row 0 is empty, and row 1 is not.
        boolean hasSignatures = table != null && readIndex(table, shortRowSize, classIndexSize) == 0;
        rowSize = shortRowSize + (hasSignatures ? getIndexSize(info.signatureCount()) + Short.BYTES : 0);
    }

    private static int getIndexSize(int arrayLength) {
        return arrayLength > 0xffff ? Integer.BYTES : Short.BYTES;
    }

    private static long readIndex(PackedReader table, long offset, int size) {
        table.seek(offset);
        return table.readFixed(size) & (1L << Byte.SIZE * size) - 1;
    }

    List<SourceMethod> getMethods() {
        return methods;
    }

    Long2ObjectMap<SourceMethod> getMethodsByKey() {
        return methodsByKey;
    }

    /** Returns the method of a key from {@link FrameListDecoder#getMethodKey}, and creates it on first use. */
    SourceMethod resolve(long key) {
        SourceMethod method = methodsByKey.get(key);
        if (method == null) {
            method = readMethod(key);
            methodsByKey.put(key, method);
        }
        return method;
    }

    private SourceMethod readMethod(long key) {
        long mask = (1L << FrameListDecoder.KEY_FIELD_BITS) - 1;
        long classIndex = key >> FrameListDecoder.KEY_FIELD_BITS & mask;
        long nameIndex = key & mask;
        if (table != null) {
            if (key < 0 || key > Integer.MAX_VALUE) {
                throw new BadInputException(info.frames(), "method index " + key + " is out of range");
            }
            classIndex = readIndex(table, key * rowSize, classIndexSize);
            nameIndex = readIndex(table, key * rowSize + classIndexSize, nameIndexSize);
        }
        ClassDef owner =
                classIndex < info.classes().length ? classes.findClass(info.classes()[(int) classIndex]) : null;
        String name =
                nameIndex < info.memberNames().length ? layout.readString(info.memberNames()[(int) nameIndex]) : null;
        if (owner == null || name == null || !HubTable.isValidName(name)) {
            throw new BadInputException(
                    info.frames(),
                    "a frame refers to an invalid "
                            + (owner == null ? "class at index " + classIndex : "name at index " + nameIndex));
        }
        return create(owner.ref(), name, owner.source());
    }

    /** Creates a method that is distinct from all others of its class and name. */
    SourceMethod create(ClassRef owner, String javaName, @Nullable String source) {
        budget.charge(owner.name());
        budget.charge(javaName);
        String name = SourceMethod.toDebugName(owner, javaName);
        int overloadIndex =
                overloadCounts.computeIfAbsent(owner, ref -> new HashMap<>()).merge(name, 1, Integer::sum) - 1;
        SourceMethod method = new SourceMethod(methods.size(), owner, javaName, name, source, overloadIndex);
        methods.add(method);
        return method;
    }
}
