package org.dvalin.graal;

import com.oracle.svm.core.config.ObjectLayout;
import com.oracle.svm.hosted.meta.HostedField;
import com.oracle.svm.hosted.meta.HostedInstanceClass;
import com.oracle.svm.hosted.meta.HostedType;
import com.oracle.svm.hosted.substitute.SubstitutionField;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaField;
import org.dvalin.model.Access;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Field;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Type;
import org.dvalin.model.work.Workers;

/** Defines the image's types, under the names that GraalVM's gdb helpers expect. */
final class HostedClassImporter {
    private static final ClassRef HEADER = ClassRef.of("_objhdr");
    private static final ClassRef OBJECT = ClassRef.of("java.lang.Object");
    private static final ClassRef CLASS = ClassRef.of("java.lang.Class");

    private final ProgramBuilder program;
    private final HostedTypeMapper names;
    private final HostedHeapLayout heap;
    private final SourceCacheWriter sources;
    private final CTypeImporter cTypes;
    private final HostedStaticFieldImporter statics;
    private final IdentityHashMap<HostedType, List<ClassRef>> implementors = new IdentityHashMap<>();

    HostedClassImporter(
            ProgramBuilder program,
            HostedTypeMapper names,
            HostedHeapLayout heap,
            SourceCacheWriter sources,
            CTypeImporter cTypes,
            HostedStaticFieldImporter statics) {
        this.statics = statics;
        this.program = program;
        this.names = names;
        this.heap = heap;
        this.sources = sources;
        this.cTypes = cTypes;
    }

    static Access convertAccess(int modifiers) {
        if (Modifier.isPrivate(modifiers)) {
            return Access.PRIVATE;
        }
        return Modifier.isProtected(modifiers) ? Access.PROTECTED : Access.PUBLIC;
    }

    void define(Collection<HostedType> types, Workers workers) {
        program.defineClass(HEADER, this::describeHeader);
        for (HostedType type : types) {
            if (!type.isArray() && !cTypes.contains(type)) {
                for (HostedType parent : type.getInterfaces()) {
                    implementors
                            .computeIfAbsent(parent, unused -> new ArrayList<>())
                            .add(names.getClassRef(type));
                }
            }
        }
        cTypes.defineStructs(types);
        workers.forEach("reading classes", List.copyOf(types), () -> this::define);
    }

    private void describeHeader(ClassBuilder header) {
        ObjectLayout layout = heap.objects();
        header.kind(ClassDef.Kind.STRUCT)
                .size(layout.getFirstFieldOffset())
                .field(
                        "hub",
                        new Type.Encoded(CLASS, heap.getHubEncoding(), "Encoded$Dynamic$Hub"),
                        layout.getHubOffset());
        if (layout.getHubOffset() > 0) {
            header.field("reserved", layout.getHubOffset() == Integer.BYTES ? Primitive.INT : Primitive.LONG, 0);
        }
    }

    private void define(HostedType type) {
        Location classObject = heap.locateClassObject(type);
        if (classObject != null) {
            program.global(names.getValueType(type) + ".class", CLASS.embedded(), classObject);
        }
        if (!type.isPrimitive()) {
            program.defineClass(names.getClassRef(type), builder -> describeClass(type, builder.uncheckedFields()));
        }
    }

    private void describeClass(HostedType type, ClassBuilder builder) {
        if (type.isArray()) {
            HostedType element = type.getComponentType();
            int dataOffset = heap.objects().getArrayBaseOffset(element.getStorageKind());
            builder.superclass(OBJECT)
                    .size(dataOffset)
                    .arrayOf(names.getStorageType(element), heap.objects().getArrayLengthOffset(), dataOffset);
            return;
        }
        String source = sources.getSourcePath(type.getWrapped().getWrapped());
        if (source != null) {
            builder.source(source);
        }
        if (cTypes.contains(type)) {
            builder.aliasOf(cTypes.resolveCType(type));
        } else if (type instanceof HostedInstanceClass instance) {
            builder.superclass(type.getSuperclass() == null ? HEADER : names.getClassRef(type.getSuperclass()))
                    .size(instance.getInstanceSize());
            for (HostedField field : type.getInstanceFields(false)) {
                if (field.hasLocation()) {
                    builder.field(new Field(
                            field.getName(),
                            names.getStorageType(field.getType()),
                            field.getLocation(),
                            convertAccess(field)));
                }
            }
        } else {
            builder.kind(ClassDef.Kind.INTERFACE);
            implementors.getOrDefault(type, List.of()).stream()
                    .sorted(Comparator.naturalOrder())
                    .forEach(builder::implementor);
        }
        statics.describe(type).forEach(builder::staticField);
    }

    static Access convertAccess(HostedField field) {
        ResolvedJavaField wrapped = field.getWrapped().getWrapped();
        return convertAccess(
                (wrapped instanceof SubstitutionField replaced ? replaced.getOriginal() : wrapped).getModifiers());
    }
}
