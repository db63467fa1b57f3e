package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.function.LongUnaryOperator;
import org.dvalin.formats.dwarf.OperationDecoder;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.Location;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.reader.dwarf.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the DWARF expressions that the model can represent (DWARF 5 sections 2.5 and 2.6). Each method returns
 * null for any other expression.
 */
public final class LocationReader {
    private final Architecture architecture;
    private final Producer producer;

    public LocationReader(Architecture architecture) {
        this(architecture, Producer.OTHER);
    }

    LocationReader(Architecture architecture, Producer producer) {
        this.architecture = architecture;
        this.producer = producer;
    }

    /**
     * Reads an expression up to the cursor's limit. {@code DW_OP_fbreg} yields {@link Location.InFrame}, which is
     * correct only if the frame base is the CFA.
     *
     * @param addressTable maps an index to an entry of the unit's address table
     */
    public @Nullable Location read(Cursor in, LongUnaryOperator addressTable) {
        return read(new OperationDecoder(), in, addressTable);
    }

    /** The same, with a {@code decoder} that the calling thread reuses. */
    @Nullable
    Location read(OperationDecoder decoder, Cursor in, LongUnaryOperator addressTable) {
        if (!decoder.start(in).next()) {
            return null;
        }
        long operand = decoder.getOperand();
        Location location;
        if (decoder.getKind() == DW_OP_regx) {
            Register register = findRegister(operand);
            location = register == null ? null : new Location.InRegister(register);
        } else if (decoder.getKind() == DW_OP_implicit_value) {
            location = operand < 1 || operand > 8
                    ? null
                    : new Location.Constant(decoder.getSecondOperand(), (int) operand);
        } else {
            location = convertMemoryLocation(decoder, addressTable);
            if (location != null && in.hasMore()) {
                location = readComputedValue(location, decoder, in);
            }
        }
        return in.hasMore() ? null : location;
    }

    private @Nullable Location convertMemoryLocation(OperationDecoder decoder, LongUnaryOperator addressTable) {
        long operand = decoder.getOperand();
        if (decoder.getKind() == DW_OP_bregx) {
            Register base = findRegister(operand);
            return base == null ? null : new Location.InMemory(base, decoder.getSecondOperand());
        }
        return switch (decoder.getKind()) {
            case DW_OP_fbreg -> new Location.InFrame(operand);
            case DW_OP_addr -> Location.at(Address.of(operand));
            case DW_OP_addrx -> Location.at(Address.of(addressTable.applyAsLong(operand)));
            default -> null;
        };
    }

    /** Reads the operations after an address: {@code DW_OP_stack_value}, or the decoding of a reference. */
    private @Nullable Location readComputedValue(Location address, OperationDecoder decoder, Cursor in) {
        if (decoder.accept(DW_OP_stack_value)) {
            if (address instanceof Location.InMemory sum) {
                return new Location.RegisterPlus(sum.register(), sum.offset());
            }
            return address instanceof Location.AtAddress at ? new Location.AddressOf(at.address()) : null;
        }
        Location stored = address;
        int size = Architecture.WORD_SIZE;
        if (decoder.accept(DW_OP_deref_size)) {
            size = (int) decoder.getOperand();
        } else if (address instanceof Location.InMemory value && value.offset() == 0) {
            stored = new Location.InRegister(value.register());
            if (decoder.accept(DW_OP_const4u)) {
                if (decoder.getOperand() != 0xffffffffL || !decoder.accept(DW_OP_and)) {
                    return null;
                }
                size = 4;
            }
        } else {
            return null;
        }
        ReferenceEncoding encoding = readEncoding(decoder, in, size, true);
        return encoding != null && !(stored instanceof Location.AtAddress) && decoder.accept(DW_OP_stack_value)
                ? new Location.Decoded(stored, encoding)
                : null;
    }

    /** Reads a {@code DW_AT_data_location} that decodes a reference of {@code size} bytes. */
    @Nullable
    ReferenceEncoding readDataLocation(Cursor in, int size) {
        OperationDecoder decoder = new OperationDecoder().start(in);
        ReferenceEncoding encoding =
                decoder.accept(DW_OP_push_object_address) ? readEncoding(decoder, in, size, false) : null;
        return in.hasMore() ? null : encoding;
    }

    private @Nullable ReferenceEncoding readEncoding(
            OperationDecoder decoder, Cursor in, int size, boolean needsNullCheck) {
        long nullTarget = -1;
        if (decoder.accept(DW_OP_dup)) {
            if (!acceptAll(decoder, DW_OP_lit0, DW_OP_eq, DW_OP_bra) || decoder.getOperand() < 0) {
                return null;
            }
            nullTarget = in.position() + decoder.getOperand();
        }
        int mask = readLiteralBefore(decoder, in, DW_OP_not, DW_OP_and);
        int tagBits = mask != 0 ? Integer.bitCount(mask) : readLiteralBefore(decoder, in, DW_OP_shr);
        int shift = (mask != 0 ? tagBits : 0)
                + readLiteralBefore(decoder, in, DW_OP_shl)
                + readLiteralBefore(decoder, in, DW_OP_shl);
        Register base = null;
        if (decoder.acceptRange(DW_OP_breg0, DW_OP_breg31)) {
            base = findRegister(decoder.getOperand());
            if (base == null || decoder.getSecondOperand() != 0 || !decoder.accept(DW_OP_plus)) {
                return null;
            }
        }
        boolean wellFormed = (mask & (mask + 1)) == 0
                && shift < 32
                && (size == 4 || size == 8)
                && (nullTarget == in.position() || (nullTarget < 0 && !needsNullCheck));
        return wellFormed ? new ReferenceEncoding(size, base, tagBits, shift) : null;
    }

    /** Reads a small literal if {@code opcodes} follow it, and returns it. Otherwise reads nothing and returns 0. */
    private static int readLiteralBefore(OperationDecoder decoder, Cursor in, int... opcodes) {
        long start = in.position();
        if (decoder.acceptRange(DW_OP_lit0, DW_OP_lit31)) {
            int literal = (int) decoder.getOperand();
            if (acceptAll(decoder, opcodes)) {
                return literal;
            }
        }
        in.seek(start);
        return 0;
    }

    private static boolean acceptAll(OperationDecoder decoder, int... opcodes) {
        for (int opcode : opcodes) {
            if (!decoder.accept(opcode)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Register findRegister(long number) {
        return architecture.findRegister(producer.toAbiRegister(number, architecture == Architecture.X86_64));
    }
}
