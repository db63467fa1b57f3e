package org.dvalin.graal;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import jdk.graal.compiler.core.common.LIRKind;
import jdk.vm.ci.amd64.AMD64;
import jdk.vm.ci.code.RegisterValue;
import jdk.vm.ci.code.StackSlot;
import jdk.vm.ci.meta.AllocatableValue;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.PrimitiveConstant;
import org.dvalin.model.Architecture;
import org.dvalin.model.Location;
import org.dvalin.model.Register;
import org.dvalin.model.X64Register;
import org.jspecify.annotations.Nullable;

/**
 * Converts the compiler's registers, stack slots and constants to locations. One per thread. Register and slot
 * locations are interned, so an unchanged location is detected with one reference comparison.
 */
final class GraalValueConverter {
    static final Location NULL = Location.constant(0, Architecture.WORD_SIZE);
    /** Indexed by the compiler's register number. */
    private static final @Nullable Location[] REGISTERS = new Location[AMD64.allRegisters.size()];

    static {
        for (jdk.vm.ci.code.Register register : AMD64.allRegisters) {
            for (X64Register modelRegister : X64Register.values()) {
                if (modelRegister.name().equals(register.name.toUpperCase(Locale.ROOT))) {
                    REGISTERS[register.number] = Location.register(modelRegister);
                }
            }
        }
    }

    private final HostedHeapLayout heap;
    private final Int2ObjectOpenHashMap<Location> slots = new Int2ObjectOpenHashMap<>();
    private final IdentityHashMap<Location, Location> decodedLocations = new IdentityHashMap<>();

    GraalValueConverter(HostedHeapLayout heap) {
        this.heap = heap;
    }

    static Register convertRegister(jdk.vm.ci.code.Register register) {
        return X64Register.valueOf(register.name.toUpperCase(Locale.ROOT));
    }

    /**
     * Returns null for a value without a location, such as a dead value or a virtual object.
     *
     * @param kind the variable's kind, which determines the size of a constant
     * @param frameSize the frame size, including the return address
     */
    @Nullable
    Location locate(Object value, JavaKind kind, int frameSize) {
        if (value instanceof StackSlot slot) {
            int offset = slot.getOffset(frameSize) - frameSize;
            Location stored = slots.get(offset);
            if (stored == null) {
                stored = Location.frame(offset);
                slots.put(offset, stored);
            }
            return decodeIfCompressed(slot, stored);
        } else if (value instanceof RegisterValue registerValue) {
            Location stored = REGISTERS[registerValue.getRegister().number];
            return stored == null ? null : decodeIfCompressed(registerValue, stored);
        } else if (value instanceof PrimitiveConstant constant) {
            return locateConstant(constant, kind);
        } else if (value instanceof JavaConstant object) {
            return object.isNull() ? NULL : heap.locateConstant(object);
        }
        return null;
    }

    static @Nullable Location locateConstant(PrimitiveConstant constant, JavaKind kind) {
        return constant.getJavaKind() == JavaKind.Illegal
                ? null
                : Location.constant(getRawBits(constant), kind.getByteCount());
    }

    private Location decodeIfCompressed(AllocatableValue value, Location stored) {
        boolean compressed = value.getValueKind() instanceof LIRKind kind && kind.isCompressedReference(0);
        return compressed
                ? decodedLocations.computeIfAbsent(stored, key -> new Location.Decoded(key, heap.references()))
                : stored;
    }

    private static long getRawBits(PrimitiveConstant constant) {
        return switch (constant.getJavaKind()) {
            case Float -> Float.floatToRawIntBits(constant.asFloat());
            case Double -> Double.doubleToRawLongBits(constant.asDouble());
            case Boolean -> constant.asBoolean() ? 1 : 0;
            default -> constant.asLong();
        };
    }
}
