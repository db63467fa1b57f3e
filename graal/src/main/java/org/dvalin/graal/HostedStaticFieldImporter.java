package org.dvalin.graal;

import com.oracle.graal.pointsto.heap.ImageHeapConstant;
import com.oracle.graal.pointsto.infrastructure.OriginalFieldProvider;
import com.oracle.graal.pointsto.util.GraalAccess;
import com.oracle.svm.hosted.ameta.FieldValueInterceptionSupport;
import com.oracle.svm.hosted.classinitialization.SimulateClassInitializerSupport;
import com.oracle.svm.hosted.image.NativeImageHeap;
import com.oracle.svm.hosted.meta.HostedField;
import com.oracle.svm.hosted.meta.HostedType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.PrimitiveConstant;
import jdk.vm.ci.meta.ResolvedJavaField;
import org.dvalin.model.Location;
import org.dvalin.model.StaticField;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/**
 * Describes the static fields of a class: those that have storage in the image, and the final ones whose value the
 * compiler folded. It only reads the builder's state, since the image heap is already laid out.
 */
final class HostedStaticFieldImporter {
    private final NativeImageHeap image;
    private final HostedHeapLayout heap;
    private final HostedTypeMapper names;
    /** The objects of the image heap, by the builder's own object that each is a snapshot of. */
    private final Map<JavaConstant, ImageHeapConstant> snapshots = new HashMap<>();

    HostedStaticFieldImporter(NativeImageHeap image, HostedHeapLayout heap, HostedTypeMapper names) {
        this.image = image;
        this.heap = heap;
        this.names = names;
        for (NativeImageHeap.ObjectInfo object : image.getObjects()) {
            if (object.getConstant().isBackedByHostedObject()) {
                snapshots.put(object.getConstant().getHostedObject(), object.getConstant());
            }
        }
    }

    List<StaticField> describe(HostedType type) {
        List<StaticField> fields = new ArrayList<>();
        Set<String> knownNames = new HashSet<>();
        for (ResolvedJavaField declared : type.getStaticFields()) {
            HostedField field = (HostedField) declared;
            if (field.hasLocation()) {
                Location location = hasStaleStorage(field) ? null : heap.locateStaticField(field);
                fields.add(new StaticField(
                        field.getName(),
                        names.getStorageType(field.getType()),
                        location,
                        HostedClassImporter.convertAccess(field)));
            } else if (field.isFinal() || field.isRead()) {
                // A field that is read and has no storage is never written.
                Location value = locate(readInitialValue(field), field.getStorageKind());
                if (value != null) {
                    fields.add(new StaticField(
                            field.getName(),
                            names.getValueType(field.getType()),
                            value,
                            HostedClassImporter.convertAccess(field)));
                }
            }
            knownNames.add(field.getName());
        }
        // The analysis has not seen the fields that no code names, as javac inlines compile-time constants.
        for (ResolvedJavaField field : HostedTypeMapper.getOriginalType(type).getStaticFields()) {
            if (field.isFinal() && !field.isSynthetic() && knownNames.add(field.getName())) {
                addUnreferencedField(type, field, fields);
            }
        }
        return fields;
    }

    private void addUnreferencedField(HostedType owner, ResolvedJavaField field, List<StaticField> fields) {
        JavaConstant constant = readOriginalValue(owner, field);
        Location value = locate(constant, field.getJavaKind());
        if (constant == null || value == null || constant.isNull()) {
            return;
        }
        Type type = field.getJavaKind().isPrimitive()
                ? HostedTypeMapper.primitive(field.getJavaKind())
                : names.getValueType(
                        image.getConstantInfo(snapshots.get(constant)).getClazz());
        fields.add(
                new StaticField(field.getName(), type, value, HostedClassImporter.convertAccess(field.getModifiers())));
    }

    /**
     * For a field that is never read, the builder stores no initial value. If it is primitive, the compiler also removes
     * the assignments.
     */
    private static boolean hasStaleStorage(HostedField field) {
        if (field.isRead()) {
            return false;
        }
        JavaConstant initial = readInitialValue(field);
        return field.getStorageKind().isPrimitive() || (initial != null && !initial.isDefaultForKind());
    }

    /** The value when the image starts, or null if it is not known. */
    private static @Nullable JavaConstant readInitialValue(HostedField field) {
        JavaConstant simulated = SimulateClassInitializerSupport.singleton().getSimulatedFieldValue(field.getWrapped());
        if (simulated != null) {
            return simulated;
        }
        // A substituted or recomputed field has another value in the image than in the builder.
        ResolvedJavaField original = field.getWrapped().getWrapped();
        boolean isOriginal = original.equals(OriginalFieldProvider.getOriginalField(field)) && !isIntercepted(field);
        return isOriginal ? readOriginalValue(field.getDeclaringClass(), original) : null;
    }

    /** Looking up an interceptor that the analysis has not cached would register types as reachable. */
    private static boolean isIntercepted(HostedField field) {
        FieldValueInterceptionSupport interception = FieldValueInterceptionSupport.singleton();
        return field.getWrapped().getFieldValueInterceptor() != null
                && (interception.hasFieldValueTransformer(field.getWrapped())
                        || !interception.isValueAvailable(field.getWrapped()));
    }

    private static @Nullable JavaConstant readOriginalValue(HostedType owner, ResolvedJavaField field) {
        // For an unreachable class, isInitialized could run the class initializer.
        if (owner.getWrapped().isReachable() && owner.getWrapped().isInitialized()) {
            return GraalAccess.getOriginalProviders().getConstantReflection().readFieldValue(field, null);
        }
        return field.isFinal() ? field.getConstantValue() : null;
    }

    /** Null for an object that is not in the image heap, and for a word that is boxed in the builder. */
    private @Nullable Location locate(@Nullable JavaConstant value, JavaKind storageKind) {
        if (value instanceof PrimitiveConstant primitive) {
            return GraalValueConverter.locateConstant(primitive, storageKind);
        }
        if (value == null || !storageKind.isObject()) {
            return null;
        }
        if (value.isNull()) {
            return GraalValueConverter.NULL;
        }
        JavaConstant snapshot = value instanceof ImageHeapConstant ? value : snapshots.get(value);
        return snapshot == null ? null : heap.locateConstant(snapshot);
    }
}
