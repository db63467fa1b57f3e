package org.dvalin.reader.metadata;

import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.Access;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Field;
import org.dvalin.model.Primitive;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.model.Type;
import org.dvalin.model.X64Register;
import org.jspecify.annotations.Nullable;

/** Converts the hubs of an image into class definitions, with the fields that the pretty-printers need. */
final class ClassImporter {
    private static final int UNKNOWN_SIZE = -1;
    private static final ClassRef HEADER = ClassRef.of("_objhdr");
    private static final ClassRef OBJECT = ClassRef.of("java.lang.Object");
    private static final ClassRef STRING = ClassRef.of("java.lang.String");
    private static final ClassRef CLASS = ClassRef.of("java.lang.Class");

    /** What Oracle GraalVM records for its own classes, and the builder for classes without a source file. */
    private static final Set<String> PLACEHOLDER_FILES = Set.of("stripped", "Unknown Source");

    private static final Map<String, Primitive> PRIMITIVES = Map.of(
            "Z",
            Primitive.BOOLEAN,
            "B",
            Primitive.BYTE,
            "C",
            Primitive.CHAR,
            "S",
            Primitive.SHORT,
            "I",
            Primitive.INT,
            "J",
            Primitive.LONG,
            "F",
            Primitive.FLOAT,
            "D",
            Primitive.DOUBLE);
    private static final Set<String> PRIMITIVE_NAMES =
            Set.of("boolean", "byte", "char", "short", "int", "long", "float", "double", "void");

    private final HeapLayout layout;
    private final HubTable hubs;
    private final HeapDumpTable heapDump;
    private final ReadBudget budget;
    private final ReferenceEncoding references;
    private final Int2ObjectMap<ClassRef> refs = new Int2ObjectOpenHashMap<>();
    private final Int2ObjectMap<ClassDef> definitions = new Int2ObjectLinkedOpenHashMap<>();

    ClassImporter(
            HeapLayout layout, HubTable hubs, HeapDumpTable heapDump, Architecture architecture, ReadBudget budget) {
        this.layout = layout;
        this.hubs = hubs;
        this.heapDump = heapDump;
        this.budget = budget;
        ImageHeap.Encoding encoding = layout.heap().encoding();
        Register base = architecture == Architecture.X86_64 ? X64Register.R14 : AArch64Register.X27;
        references = new ReferenceEncoding(encoding.referenceSize(), base, 0, encoding.getShift());
        Map<String, Integer> loaderCounts = new HashMap<>();
        for (int hub : hubs.hubs()) {
            String name = Objects.requireNonNull(hubs.getName(hub));
            // No duplicate keeps the plain name, by which the printers would apply its layout to the others.
            String loader = hubs.isDuplicate(name) ? "loader" + loaderCounts.merge(name, 1, Integer::sum) : "";
            if (!PRIMITIVE_NAMES.contains(name)) {
                refs.put(hub, new ClassRef(loader, toSourceName(name)));
            }
        }
        definitions.put(ImageHeap.NULL, createHeader(encoding, base));
        for (int hub : hubs.hubs()) {
            if (refs.containsKey(hub)) {
                definitions.put(hub, createDefinition(hub));
            }
        }
    }

    ReferenceEncoding references() {
        return references;
    }

    List<ClassDef> getClasses() {
        return List.copyOf(definitions.values());
    }

    static void define(ClassDef definition, ProgramBuilder program) {
        program.defineClass(definition.ref(), builder -> {
            builder.kind(definition.kind());
            if (definition.source() != null) {
                builder.source(definition.source());
            }
            if (definition.size() != UNKNOWN_SIZE) {
                builder.size(definition.size());
            }
            if (definition.superclass() != null) {
                builder.superclass(definition.superclass());
            }
            definition.fields().forEach(builder::field);
        });
    }

    /** Returns the class of {@code hub}, or null if it is no hub of a class. */
    @Nullable
    ClassDef findClass(int hub) {
        return hub == ImageHeap.NULL ? null : definitions.get(hub);
    }

    private static ClassDef createHeader(ImageHeap.Encoding encoding, Register base) {
        Type hub = new Type.Encoded(
                CLASS, new ReferenceEncoding(Integer.BYTES, base, encoding.hubTagBits(), 3), "Encoded$Dynamic$Hub");
        return new ClassDef(
                HEADER,
                ClassDef.Kind.STRUCT,
                null,
                encoding.referenceSize(),
                null,
                null,
                List.of(createField("hub", hub, 0)),
                List.of());
    }

    private ClassDef createDefinition(int hub) {
        ClassRef ref = refs.get(hub);
        String name = Objects.requireNonNull(hubs.getName(hub));
        int encoding = hubs.getLayoutEncoding(hub);
        if (name.startsWith("[")) {
            return createArray(ref, name, encoding);
        }
        String source = getSourcePath(hub, name);
        if (encoding == HubTable.INTERFACE_LAYOUT) {
            // The implementors are unknown. This member marks the interface as an object type for the printers.
            Field view = createField("_" + OBJECT.name(), OBJECT.embedded(), 0);
            return new ClassDef(
                    ref, ClassDef.Kind.INTERFACE, source, UNKNOWN_SIZE, null, null, List.of(view), List.of());
        }
        int size = encoding > HubTable.ABSTRACT_LAYOUT ? encoding : UNKNOWN_SIZE;
        ClassRef superclass = ref.equals(OBJECT) ? HEADER : refs.get(hubs.getSuperclass(hub));
        return new ClassDef(ref, ClassDef.Kind.CLASS, source, size, superclass, null, createFields(hub), List.of());
    }

    private ClassDef createArray(ClassRef ref, String name, int layoutEncoding) {
        ImageHeap.Encoding encoding = layout.heap().encoding();
        int elementOffset = layoutEncoding < 0 ? layoutEncoding >> 8 & 0xfff : encoding.getElementOffset();
        Type element = PRIMITIVES.get(name.substring(1));
        if (element == null) {
            boolean isAmbiguous = hubs.isDuplicate(name) || ref.name().length() <= 2;
            element = (isAmbiguous
                            ? OBJECT
                            : ClassRef.of(ref.name().substring(0, ref.name().length() - 2)))
                    .encoded(references);
        }
        List<Field> fields = List.of(
                createField("len", Primitive.INT, encoding.getLengthOffset()),
                createField("data", new Type.Array(element, Type.Array.UNKNOWN_LENGTH), elementOffset));
        return new ClassDef(ref, ClassDef.Kind.CLASS, null, elementOffset, OBJECT, null, fields, List.of());
    }

    private List<Field> createFields(int hub) {
        Map<String, Field> fields = new HashMap<>();
        if (hub == layout.classHub()) {
            fields.put("name", createField("name", STRING.encoded(references), layout.nameOffset()));
        } else if (hub == layout.stringHub()) {
            fields.put("value", createField("value", ClassRef.of("byte[]").encoded(references), layout.valueOffset()));
            fields.put("hash", createField("hash", Primitive.INT, layout.hashOffset()));
            int coderOffset = layout.findCoderOffset();
            if (coderOffset >= 0) {
                fields.put("coder", createField("coder", Primitive.BYTE, coderOffset));
            }
        }
        for (HeapDumpTable.FieldEntry entry : heapDump.getFields(hub)) {
            Type primitive = PRIMITIVES.get(String.valueOf(entry.descriptor()));
            budget.charge(entry.name());
            fields.putIfAbsent(
                    entry.name(),
                    createField(
                            entry.name(), primitive != null ? primitive : OBJECT.encoded(references), entry.offset()));
        }
        return fields.values().stream()
                .sorted(Comparator.comparingInt(Field::offset).thenComparing(Field::name))
                .toList();
    }

    private static Field createField(String name, Type type, int offset) {
        return new Field(name, type, offset, Access.PUBLIC);
    }

    private @Nullable String getSourcePath(int hub, String className) {
        String file = budget.charge(hubs.readSourceFileName(hub));
        if (file == null || PLACEHOLDER_FILES.contains(file) || !HubTable.isValidName(file)) {
            return null;
        }
        // The name of a hidden class continues after a slash.
        int slash = className.indexOf('/');
        int packageEnd = className.lastIndexOf('.', slash < 0 ? className.length() : slash) + 1;
        return className.substring(0, packageEnd).replace('.', '/') + file;
    }

    /** Converts a result of {@code Class.getName()} such as {@code [[I} to {@code int[][]}. */
    static String toSourceName(String name) {
        int dimensions = 0;
        while (dimensions < name.length() && name.charAt(dimensions) == '[') {
            dimensions++;
        }
        if (dimensions == 0) {
            return name;
        }
        String element = name.substring(dimensions);
        Primitive primitive = PRIMITIVES.get(element);
        boolean isClass = element.startsWith("L") && element.endsWith(";");
        return (primitive != null ? primitive.name() : isClass ? element.substring(1, element.length() - 1) : element)
                + "[]".repeat(dimensions);
    }
}
