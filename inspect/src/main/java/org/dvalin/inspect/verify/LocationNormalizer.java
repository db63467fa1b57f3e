package org.dvalin.inspect.verify;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.dvalin.formats.dwarf.OperationDecoder;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.dvalin.model.Location;
import org.dvalin.model.Register;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.ExpressionReferences;
import org.dvalin.reader.dwarf.Producer;

/**
 * Reduces a DWARF expression (DWARF 5 section 2.6) to a key that is equal for equivalent encodings of a location. Not
 * thread-safe.
 */
final class LocationNormalizer {
    // The simplest locations are packed rather than hashed, so that a finding can describe them.
    private static final int KIND_BITS = 2;
    private static final int REGISTER_BITS = 14;
    private static final int IN_REGISTER = 1;
    private static final int IN_MEMORY = 2;
    private static final int CONSTANT = 3;
    /** In place of a register number. */
    private static final int CFA = (1 << REGISTER_BITS) - 1;

    private static final long CFA_FRAME_BASE = mixHash(0, DW_OP_call_frame_cfa);

    /** An encoded reference with both tag and address bits set, for {@link #describeReferenceDecoding}. */
    private static final long SAMPLE = 0x1234567f;

    private final boolean isX64;
    private final OperationDecoder decoder = new OperationDecoder();

    LocationNormalizer(boolean isX64) {
        this.isX64 = isX64;
    }

    /** Reads the expression up to the cursor's limit. {@code frameBase} is the key of the function's frame base. */
    long computeKey(DieCursor die, Cursor in, long frameBase) {
        long start = in.position();
        decoder.start(in, die.unit().addressSize(), ExpressionReferences.getReferenceSize(die.unit()))
                .next();
        int kind = decoder.getKind();
        long operand = decoder.getOperand();
        long key;
        if (kind == DW_OP_regx) {
            key = pack(IN_REGISTER, Producer.of(die.root()).toAbiRegister(operand, isX64), 0);
        } else if (kind == DW_OP_bregx) {
            key = pack(IN_MEMORY, operand, decoder.getSecondOperand());
        } else if (kind == DW_OP_fbreg && frameBase == CFA_FRAME_BASE) {
            key = pack(IN_MEMORY, CFA, operand);
        } else if (kind == DW_OP_implicit_value && operand <= Long.BYTES) {
            key = pack(CONSTANT, operand, decoder.getSecondOperand());
        } else if (kind == DW_OP_addr || kind == DW_OP_addrx) {
            key = mixHash(0, kind == DW_OP_addr ? operand : die.getIndexedAddress(operand));
        } else {
            key = kind == DW_OP_fbreg ? frameBase : 0;
            in.seek(start);
        }
        return hashRemainingOperations(key, in);
    }

    private static long pack(int kind, long register, long value) {
        int shift = KIND_BITS + REGISTER_BITS;
        boolean fits = register >>> REGISTER_BITS == 0 && value << shift >> shift == value;
        return fits ? value << shift | register << KIND_BITS | kind : mixHash(mixHash(kind, register), value);
    }

    private static long mixHash(long key, long value) {
        return Hashes.mix(key, value) << KIND_BITS;
    }

    /** DIE offsets are omitted, since they change when a unit moves. */
    private long hashRemainingOperations(long key, Cursor in) {
        long hash = key;
        for (long start = in.position(); decoder.next(); start = in.position()) {
            if (decoder.hasDieReference()) {
                hash = mixHash(mixHash(hash, decoder.getOpcode()), decoder.getSecondOperand());
                continue;
            }
            long end = decoder.getKind() == OperationDecoder.UNKNOWN ? in.limit() : in.position();
            for (in.seek(start); in.position() < end; ) {
                hash = mixHash(hash, in.u8());
            }
        }
        return hash;
    }

    /** The register or slot of a key. Any other key becomes a constant, which equals only that of the same key. */
    static Location toLocation(long key, Architecture architecture) {
        long number = key >>> KIND_BITS & (1 << REGISTER_BITS) - 1;
        long offset = key >> KIND_BITS + REGISTER_BITS;
        Register register = architecture.findRegister(number);
        int kind = (int) key & (1 << KIND_BITS) - 1;
        if (kind == IN_MEMORY && (number == CFA || register != null)) {
            return register == null ? Location.frame(offset) : Location.memory(register, offset);
        }
        return kind == IN_REGISTER && register != null
                ? Location.register(register)
                : Location.constant(key, Long.BYTES);
    }

    static boolean isNull(long key) {
        return key == pack(CONSTANT, Long.BYTES, 0);
    }

    static String describe(long key) {
        long register = key >>> KIND_BITS & (1 << REGISTER_BITS) - 1;
        long value = key >> KIND_BITS + REGISTER_BITS;
        return switch ((int) key & (1 << KIND_BITS) - 1) {
            case IN_REGISTER -> "in register " + register;
            case IN_MEMORY -> "at offset " + value + (register == CFA ? " from the CFA" : " from register " + register);
            case CONSTANT -> "as the " + register + "-byte constant " + value;
            default -> "at the expression with hash " + FindingCollector.formatHex(key >>> Integer.SIZE);
        };
    }

    /**
     * Evaluates a {@code DW_AT_data_location} on a sample value, since masking tag bits and shifting them out are
     * equivalent.
     */
    String describeReferenceDecoding(Cursor in) {
        LongArrayList stack = new LongArrayList();
        for (decoder.start(in); decoder.next(); ) {
            int kind = decoder.getKind();
            if (kind == DW_OP_push_object_address) {
                stack.push(SAMPLE);
            } else if (kind == DW_OP_consts) {
                stack.push(decoder.getOperand());
            } else if (kind == DW_OP_bregx) {
                stack.push(((decoder.getOperand() + 1) << 48) + decoder.getSecondOperand());
            } else if (!applyOperation(kind, stack)) {
                return "by an expression";
            }
        }
        return FindingCollector.formatHex(SAMPLE) + " to "
                + (stack.isEmpty() ? "nothing" : FindingCollector.formatHex(stack.topLong()));
    }

    private static boolean applyOperation(int operation, LongArrayList stack) {
        boolean unary = operation == DW_OP_not || operation == DW_OP_dup || operation == DW_OP_bra;
        if (stack.size() < (unary ? 1 : 2)) {
            return false;
        }
        long top = stack.popLong();
        switch (operation) {
            case DW_OP_not -> stack.push(~top);
            case DW_OP_dup -> stack.addElements(stack.size(), new long[] {top, top});
            case DW_OP_and -> stack.push(stack.popLong() & top);
            case DW_OP_plus -> stack.push(stack.popLong() + top);
            case DW_OP_shl -> stack.push(stack.popLong() << top);
            case DW_OP_shr -> stack.push(stack.popLong() >>> top);
            case DW_OP_eq -> stack.push(stack.popLong() == top ? 1 : 0);
            case DW_OP_bra -> {
                // The only branch is the null check, and the sample is not null.
                return top == 0;
            }
            default -> {
                return false;
            }
        }
        return true;
    }
}
