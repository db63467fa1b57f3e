package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.formats.dwarf.StaticExpressions;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Location;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.jspecify.annotations.Nullable;

/** Encodes locations as DWARF expressions (DWARF 5 sections 2.5 and 2.6). Each result is valid until the next call. */
final class LocationExpressionEncoder {
    private static final int SHORT_FORM_REGISTER_COUNT = 32;

    private final AddressEncoder addresses;
    private final @Nullable HeapBase heapBase;
    private final ByteSink out = new ByteSink(32);

    LocationExpressionEncoder(AddressEncoder addresses, @Nullable HeapBase heapBase) {
        this.addresses = addresses;
        this.heapBase = heapBase;
    }

    /** As {@link #encodeLocation}, but independent of the frame if the program has a global that holds the heap base. */
    ByteSink ofStatic(Location location) {
        out.clear();
        if (location instanceof Location.InMemory in && loadHeapBase(in.register())) {
            StaticExpressions.appendOffset(out, in.offset());
            return out;
        }
        if (location instanceof Location.RegisterPlus sum && loadHeapBase(sum.register())) {
            StaticExpressions.appendOffset(out, sum.offset());
            return out.u8(DW_OP_stack_value);
        }
        if (location instanceof Location.Constant constant && Integer.bitCount(constant.size()) == 1) {
            StaticExpressions.appendConstant(out, constant.bits(), constant.size());
            return out;
        }
        return encodeLocation(location);
    }

    /** Pushes the value of {@code register} from the global that holds it, or returns false if there is none. */
    private boolean loadHeapBase(Register register) {
        if (heapBase == null || !register.equals(heapBase.register())) {
            return false;
        }
        StaticExpressions.appendSelection(writeAddress(heapBase.global()), register.number());
        return true;
    }

    ByteSink encodeLocation(Location location) {
        out.clear();
        if (location instanceof Location.InRegister in) {
            writeRegister(DW_OP_reg0, DW_OP_regx, in.register());
        } else if (location instanceof Location.RegisterPlus sum) {
            writeRegisterOffset(sum.register(), sum.offset()).u8(DW_OP_stack_value);
        } else if (location instanceof Location.Constant constant) {
            out.u8(DW_OP_implicit_value).u8(constant.size()).unsigned(constant.bits(), constant.size());
        } else if (location instanceof Location.AddressOf value) {
            writeAddress(value.address()).u8(DW_OP_stack_value);
        } else if (location instanceof Location.Decoded reference) {
            writeDecodedReference(reference);
        } else {
            writeMemoryAddress(location);
        }
        return out;
    }

    /** The {@code DW_AT_data_location} that computes an object's address from an encoded reference. */
    ByteSink encodeDataLocation(ReferenceEncoding encoding) {
        out.clear();
        out.u8(DW_OP_push_object_address);
        shiftReference(encoding);
        Register base = encoding.base();
        if (base != null) {
            (loadHeapBase(base) ? out : writeRegisterOffset(base, 0)).u8(DW_OP_plus);
        }
        return out;
    }

    ByteSink encodeFrameBase() {
        out.clear();
        return out.u8(DW_OP_call_frame_cfa);
    }

    private void writeMemoryAddress(Location location) {
        if (location instanceof Location.InMemory in) {
            writeRegisterOffset(in.register(), in.offset());
        } else if (location instanceof Location.InFrame in) {
            out.u8(DW_OP_fbreg).sleb(in.offset());
        } else {
            writeAddress(((Location.AtAddress) location).address());
        }
    }

    private void writeDecodedReference(Location.Decoded reference) {
        int size = reference.encoding().size();
        if (reference.stored() instanceof Location.InRegister in) {
            writeRegisterOffset(in.register(), 0);
            if (size == 4) {
                out.u8(DW_OP_const4u).u32(-1).u8(DW_OP_and);
            }
        } else {
            writeMemoryAddress(reference.stored());
            out.u8(DW_OP_deref_size).u8(size);
        }
        // Zero skips the decoding, so that null stays null.
        int skip = out.u8(DW_OP_dup)
                .u8(DW_OP_lit0)
                .u8(DW_OP_eq)
                .u8(DW_OP_bra)
                .u16(0)
                .size();
        shiftReference(reference.encoding());
        if (reference.encoding().base() != null) {
            writeRegisterOffset(reference.encoding().base(), 0).u8(DW_OP_plus);
        }
        out.setU16(skip - 2, out.size() - skip);
        out.u8(DW_OP_stack_value);
    }

    private void shiftReference(ReferenceEncoding encoding) {
        if (encoding.tagBits() != 0) {
            out.u8(DW_OP_lit0 + encoding.tagBits()).u8(DW_OP_shr);
        }
        if (encoding.shift() != 0) {
            out.u8(DW_OP_lit0 + encoding.shift()).u8(DW_OP_shl);
        }
    }

    private ByteSink writeAddress(Address address) {
        return addresses.isRelocatable()
                ? out.u8(DW_OP_addrx).uleb(addresses.getIndex(address))
                : out.u8(DW_OP_addr).u64(addresses.resolve(address));
    }

    private ByteSink writeRegisterOffset(Register register, long offset) {
        return writeRegister(DW_OP_breg0, DW_OP_bregx, register).sleb(offset);
    }

    private ByteSink writeRegister(int firstShortForm, int longForm, Register register) {
        int number = register.number();
        return number < SHORT_FORM_REGISTER_COUNT
                ? out.u8(firstShortForm + number)
                : out.u8(longForm).uleb(number);
    }
}
