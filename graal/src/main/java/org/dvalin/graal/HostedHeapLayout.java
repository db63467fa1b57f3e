package org.dvalin.graal;

import com.oracle.svm.core.Isolates;
import com.oracle.svm.core.ReservedRegisters;
import com.oracle.svm.core.StaticFieldsSupport;
import com.oracle.svm.core.SubstrateOptions;
import com.oracle.svm.core.config.ConfigurationValues;
import com.oracle.svm.core.config.ObjectLayout;
import com.oracle.svm.core.heap.Heap;
import com.oracle.svm.hosted.image.NativeImageHeap;
import com.oracle.svm.hosted.meta.HostedField;
import com.oracle.svm.hosted.meta.HostedType;
import jdk.graal.compiler.core.common.CompressEncoding;
import jdk.vm.ci.meta.JavaConstant;
import org.dvalin.model.Address;
import org.dvalin.model.Location;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.graalvm.nativeimage.ImageSingletons;
import org.jspecify.annotations.Nullable;

/** The image's reference encoding, and the locations of its static fields, class objects and constants. */
final class HostedHeapLayout {
    private static final Address HEAP_BEGIN = Address.symbol(Isolates.IMAGE_HEAP_BEGIN_SYMBOL_NAME);

    private final NativeImageHeap heap;
    private final ObjectLayout objects = ConfigurationValues.getObjectLayout();
    private final ReferenceEncoding references;
    private final long staticPrimitives;
    private final long staticReferences;

    HostedHeapLayout(NativeImageHeap heap) {
        this.heap = heap;
        CompressEncoding compression = ImageSingletons.lookup(CompressEncoding.class);
        boolean relative = SubstrateOptions.SpawnIsolates.getValue() && compression.hasBase();
        Register base = relative
                ? GraalValueConverter.convertRegister(
                        ReservedRegisters.singleton().getHeapBaseRegister())
                : null;
        references = new ReferenceEncoding(objects.getReferenceSize(), base, 0, relative ? compression.getShift() : 0);
        staticPrimitives = heap.getObjectInfo(StaticFieldsSupport.getCurrentLayerStaticPrimitiveFields())
                .getOffset();
        staticReferences = heap.getObjectInfo(StaticFieldsSupport.getCurrentLayerStaticObjectFields())
                .getOffset();
    }

    ObjectLayout objects() {
        return objects;
    }

    ReferenceEncoding references() {
        return references;
    }

    /** The header's reference to the class object omits the alignment bits, which makes space for its flag bits. */
    ReferenceEncoding getHubEncoding() {
        int flagBitCount = Integer.bitCount(Heap.getHeap().getObjectHeader().getReservedHubBitsMask());
        int shift = flagBitCount == 0 ? references.shift() : Integer.numberOfTrailingZeros(objects.getAlignment());
        return new ReferenceEncoding(objects.getHubSize(), references.base(), flagBitCount, shift);
    }

    Location locateStaticField(HostedField field) {
        return createHeapLocation(
                field.getLocation() + (field.getStorageKind().isPrimitive() ? staticPrimitives : staticReferences));
    }

    @Nullable
    Location locateClassObject(HostedType type) {
        NativeImageHeap.ObjectInfo hub = type.getWrapped().isReachable() ? heap.getObjectInfo(type.getHub()) : null;
        return hub == null ? null : createHeapLocation(hub.getOffset());
    }

    /** Returns the value of a reference to a constant object, or null if the object is not in the image heap. */
    @Nullable
    Location locateConstant(JavaConstant object) {
        NativeImageHeap.ObjectInfo info = heap.getConstantInfo(object);
        if (info == null) {
            return null;
        }
        Register base = references.base();
        return base == null
                ? new Location.AddressOf(HEAP_BEGIN.plus(info.getOffset()))
                : new Location.RegisterPlus(base, info.getOffset());
    }

    private Location createHeapLocation(long offset) {
        Register base = references.base();
        return base == null ? Location.at(HEAP_BEGIN.plus(offset)) : Location.memory(base, offset);
    }
}
