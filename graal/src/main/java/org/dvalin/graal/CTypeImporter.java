package org.dvalin.graal;

import com.oracle.svm.hosted.c.NativeLibraries;
import com.oracle.svm.hosted.c.info.AccessorInfo;
import com.oracle.svm.hosted.c.info.ElementInfo;
import com.oracle.svm.hosted.c.info.SizableInfo;
import com.oracle.svm.hosted.c.info.StructFieldInfo;
import com.oracle.svm.hosted.c.info.StructInfo;
import com.oracle.svm.hosted.image.NativeImageHeap;
import com.oracle.svm.hosted.meta.HostedType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dvalin.model.Access;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Field;
import org.dvalin.model.Primitive;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Type;
import org.graalvm.nativeimage.c.struct.CPointerTo;
import org.graalvm.nativeimage.c.struct.RawPointerTo;
import org.graalvm.word.WordBase;
import org.jspecify.annotations.Nullable;

/** Imports the Java interfaces that represent C words, pointers and structs. */
final class CTypeImporter {
    private final ProgramBuilder program;
    private final HostedTypeMapper names;
    private final NativeImageHeap image;
    private final NativeLibraries libraries;
    private final Map<HostedType, ClassRef> structs = new LinkedHashMap<>();

    CTypeImporter(ProgramBuilder program, HostedTypeMapper names, NativeImageHeap image, NativeLibraries libraries) {
        this.program = program;
        this.names = names;
        this.image = image;
        this.libraries = libraries;
    }

    boolean contains(HostedType type) {
        return libraries.isWordBase(type.getWrapped());
    }

    /** Defines the struct, if any, that each of {@code types} points to. Must precede {@link #resolveCType}. */
    void defineStructs(Collection<HostedType> types) {
        Set<String> usedNames = new HashSet<>();
        List<HostedType> pointers = types.stream()
                .filter(type -> contains(type) && findElementInfo(type) instanceof StructInfo)
                .sorted(Comparator.comparing(names::getClassRef))
                .toList();
        for (HostedType type : pointers) {
            StructInfo info = (StructInfo) libraries.findElementInfo(type);
            String name = (info.getTypedefName() != null ? info.getTypedefName() : info.getName())
                    .replaceFirst("^struct ", "");
            // Several interfaces may each describe some fields of one C struct, and a raw struct has only its Java
            // name.
            while (!usedNames.add(name) || names.isNameUsed(name)) {
                name = "_" + name;
            }
            structs.put(type, ClassRef.of(name));
        }
        structs.forEach(
                (type, ref) -> program.defineClass(ref, struct -> describeStruct(type, struct.uncheckedFields())));
    }

    /** Returns the C type that {@code type} represents. */
    Type resolveCType(HostedType type) {
        if (!libraries.isPointerBase(type.getWrapped())) {
            return createIntegerType(Architecture.WORD_SIZE, libraries.isSigned(type.getWrapped()));
        }
        return resolveTargetType(type).pointer();
    }

    private Type resolveTargetType(HostedType pointer) {
        ClassRef struct = structs.get(pointer);
        if (struct != null) {
            return struct.embedded();
        }
        if (!(findElementInfo(pointer) instanceof SizableInfo info)) {
            return Primitive.VOID;
        }
        return switch (info.getKind()) {
            case INTEGER -> createIntegerType(info.getSizeInBytes(), !info.isUnsigned());
            case FLOAT -> info.getSizeInBytes() == Float.BYTES ? Primitive.FLOAT : Primitive.DOUBLE;
            case POINTER -> resolvePointerTo(pointer);
            default -> Primitive.VOID;
        };
    }

    private Type resolvePointerTo(HostedType pointer) {
        CPointerTo c = pointer.getAnnotation(CPointerTo.class);
        RawPointerTo raw = pointer.getAnnotation(RawPointerTo.class);
        Class<?> target = c != null ? c.value() : raw != null ? raw.value() : WordBase.class;
        return names.getValueType(image.hMetaAccess.lookupJavaType(target));
    }

    private static Primitive createIntegerType(int size, boolean signed) {
        Primitive.Kind kind = signed ? Primitive.Kind.SIGNED : Primitive.Kind.UNSIGNED;
        return new Primitive((signed ? "int" : "uint") + Byte.SIZE * size + "_t", kind, size);
    }

    private void describeStruct(HostedType type, ClassBuilder struct) {
        StructInfo info = (StructInfo) libraries.findElementInfo(type);
        struct.kind(ClassDef.Kind.STRUCT).size(getTargetSize(type));
        for (HostedType parent : type.getInterfaces()) {
            ClassRef inherited = structs.get(parent);
            if (inherited != null) {
                struct.superclass(inherited);
                break;
            }
        }
        List<Field> fields = new ArrayList<>();
        for (ElementInfo child : info.getChildren()) {
            if (child instanceof StructFieldInfo field) {
                Type fieldType = resolveFieldType(field);
                if (fieldType != null) {
                    fields.add(new Field(
                            field.getName(), fieldType, field.getOffsetInfo().getProperty(), Access.PUBLIC));
                }
            }
        }
        fields.sort(Comparator.comparingInt(Field::offset));
        fields.forEach(struct::field);
    }

    /** Only a field's accessors specify its type. A field with only an address accessor is embedded. */
    private @Nullable Type resolveFieldType(StructFieldInfo field) {
        Type embedded = null;
        for (ElementInfo child : field.getChildren()) {
            if (child instanceof AccessorInfo accessor) {
                switch (accessor.getAccessorKind()) {
                    case GETTER -> {
                        return resolveScalarType(image.hUniverse.lookup(accessor.getReturnType()), field);
                    }
                    case SETTER -> {
                        return resolveScalarType(image.hUniverse.lookup(accessor.getValueParameterType()), field);
                    }
                    case ADDRESS ->
                        embedded = resolveEmbeddedType(image.hUniverse.lookup(accessor.getReturnType()), field);
                    default -> {}
                }
            }
        }
        return embedded;
    }

    /** An accessor may be wider than its field, and a debugger would then show the next field's bytes too. */
    private Type resolveScalarType(HostedType type, StructFieldInfo field) {
        boolean resized = field.getKind() == SizableInfo.ElementKind.INTEGER
                && field.getSizeInBytes() != type.getStorageKind().getByteCount();
        return resized ? createIntegerType(field.getSizeInBytes(), !field.isUnsigned()) : names.getStorageType(type);
    }

    private Type resolveEmbeddedType(HostedType pointer, StructFieldInfo field) {
        int size = getTargetSize(pointer);
        if (size == 0 || resolveTargetType(pointer).equals(Primitive.VOID)) {
            return new Type.Array(Primitive.BYTE, field.getSizeInBytes());
        }
        Type element = resolveTargetType(pointer);
        return size == field.getSizeInBytes() ? element : new Type.Array(element, field.getSizeInBytes() / size);
    }

    private int getTargetSize(HostedType pointer) {
        ElementInfo info = findElementInfo(pointer);
        boolean incomplete = info instanceof StructInfo struct && struct.isIncomplete();
        return info instanceof SizableInfo sized && !incomplete ? sized.getSizeInBytes() : 0;
    }

    private @Nullable ElementInfo findElementInfo(HostedType type) {
        return libraries.findElementInfo(type);
    }
}
