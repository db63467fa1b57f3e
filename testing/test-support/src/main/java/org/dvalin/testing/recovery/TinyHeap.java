package org.dvalin.testing.recovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dvalin.formats.io.ByteSink;

/** Lays out the objects of an image heap. An object is its offset from the heap base. */
final class TinyHeap {
    /** The distance from the heap base to the section. */
    static final int SECTION_OFFSET = 0x1000;

    private static final int TYPE_ID_OFFSET = 8;
    private static final int LAYOUT_OFFSET = 12;
    static final int HUB_REFERENCES_OFFSET = 16;
    private static final int HUB_SIZE = 40;

    final int referenceSize;
    private final ByteSink bytes = new ByteSink();
    private final Map<String, Integer> hubs = new LinkedHashMap<>();

    /** Allocates the hubs first, since each needs strings, whose headers need hubs. */
    TinyHeap(boolean isCompressed, List<String> classNames) {
        referenceSize = isCompressed ? 4 : 8;
        classNames.forEach(name -> hubs.put(name, SECTION_OFFSET + hubs.size() * HUB_SIZE));
        classNames.forEach(name -> allocate("java.lang.Class", HUB_SIZE));
        classNames.forEach(this::fillHub);
    }

    private void fillHub(String name) {
        int hub = getHub(name);
        boolean isArray = name.startsWith("[");
        int arrayLayout = (name.equals("[B") ? 7 << 29 : 6 << 29) | 2 * referenceSize << 8;
        setInt(hub + TYPE_ID_OFFSET, getTypeId(name));
        setInt(hub + LAYOUT_OFFSET, isArray ? arrayLayout : name.endsWith("ImageCodeInfo") ? 120 : HUB_SIZE);
        setReference(hub + HUB_REFERENCES_OFFSET, addString(name));
        if (!isArray && !name.contains("Lambda")) {
            setReference(
                    hub + HUB_REFERENCES_OFFSET + referenceSize,
                    addString(name.substring(name.lastIndexOf('.') + 1) + ".java"));
        }
        if (!name.equals("java.lang.Object")) {
            setReference(hub + HUB_REFERENCES_OFFSET + 2 * referenceSize, getHub("java.lang.Object"));
        }
    }

    int getTypeId(String className) {
        return (getHub(className) - SECTION_OFFSET) / HUB_SIZE + 1;
    }

    int getHub(String className) {
        return Objects.requireNonNull(hubs.get(className), className);
    }

    int allocate(String className, int size) {
        int object = SECTION_OFFSET + bytes.size();
        bytes.zeros(size).align(8);
        setInt(object, getHub(className) << (referenceSize == 4 ? 2 : 0));
        return object;
    }

    int addBytes(byte[] content) {
        int array = allocate("[B", 2 * referenceSize);
        setInt(array + 2 * referenceSize - 4, content.length);
        bytes.bytes(content).align(8);
        return array;
    }

    int addString(String text) {
        boolean isLatin1 = text.chars().allMatch(c -> c <= 0xff);
        int value = addBytes(text.getBytes(isLatin1 ? ISO_8859_1 : UTF_16LE));
        int string = allocate("java.lang.String", 2 * referenceSize + 8);
        setReference(string + referenceSize, value);
        setInt(string + 2 * referenceSize, text.hashCode());
        setInt(string + 2 * referenceSize + 4, isLatin1 ? 0 : 1);
        return string;
    }

    int addArray(String elementClass, int... elements) {
        int array = allocate("[Ljava.lang." + elementClass + ";", (2 + elements.length) * referenceSize);
        setInt(array + 2 * referenceSize - 4, elements.length);
        setReferences(array + 2 * referenceSize, elements);
        return array;
    }

    void setReferences(int offset, int... objects) {
        for (int i = 0; i < objects.length; i++) {
            setReference(offset + i * referenceSize, objects[i]);
        }
    }

    private void setReference(int offset, int object) {
        setInt(offset, referenceSize == 4 ? object >> 3 : object);
    }

    void setInt(int offset, int value) {
        bytes.setU32(offset - SECTION_OFFSET, value);
    }

    byte[] toArray() {
        return bytes.toArray();
    }
}
