package org.dvalin.model;

import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Packs normalized columns into numbers of seven bits a byte, which {@link CodeUnpacker} reads. Each of the four
 * tables starts with its length, and the parts in brackets follow only if their flag is set.
 *
 * <pre>
 * scope   (distance to parent, RARE)  callee  call line  [file  discriminator  entry + 1]
 * row     (offset step, LINE_COPY, OTHER_FILE, STATEMENT)  scope step  line  [file]
 * range   scope step  variable  start  length  (register, kind of location)  [value]
 * block   scope  variable  start  length
 * </pre>
 */
final class CodePacker {
    static final int HAS_OPTIONAL_FIELDS = 1;
    static final int STATEMENT = 1;
    static final int OTHER_FILE = 2;
    static final int LINE_COPY = 4;
    static final int ROW_FLAG_BITS = 3;
    static final int KIND_BITS = 3;
    static final int IN_REGISTER = 0;
    static final int IN_MEMORY = 1;
    static final int REGISTER_PLUS = 2;
    static final int CONSTANT = 3;
    static final int IN_FRAME = 4;
    static final int POOLED = 5;

    private final List<Object> pool = new ArrayList<>();
    private Object2IntOpenHashMap<Object> poolIndex = new Object2IntOpenHashMap<>();
    private short[] depths = new short[16];
    /**
     * The pool index of each method, by method id; valid only if the pool has the method there. Faster than hashing.
     */
    private int[] calleeIndex = new int[16];

    private byte[] bytes = new byte[256];
    private int size;

    Code pack(CodeColumns columns) {
        size = 0;
        pool.clear();
        poolIndex = poolIndex.isEmpty() ? poolIndex : new Object2IntOpenHashMap<>();
        packScopes(columns.scopes());
        short[] calleeDepths = Arrays.copyOf(depths, pool.size());
        packRows(columns.rows(), columns.scopes());
        packRanges(columns.liveRanges());
        packBlocks(columns.blockRanges());
        return new Code(columns, Arrays.copyOf(bytes, size), pool.toArray(), calleeDepths);
    }

    private void packScopes(Scopes scopes) {
        putUnsigned(scopes.count());
        for (int scope = 1; scope < scopes.count(); scope++) {
            int parent = scopes.parent(scope);
            boolean hasOptionalFields = scopes.discriminator(scope) != 0
                    || scopes.entry(scope) != Scopes.NONE
                    || !Objects.equals(
                            scopes.callFile(scope), scopes.method(parent).source());
            int callee = internCallee(scopes.method(scope));
            depths[callee] = (short) Math.min(depths[callee], scopes.depth(scope));
            putUnsigned((long) (scope - parent) << 1 | (hasOptionalFields ? HAS_OPTIONAL_FIELDS : 0));
            putUnsigned(callee);
            putUnsigned(scopes.callLine(scope));
            if (hasOptionalFields) {
                putFile(scopes.callFile(scope));
                putUnsigned(scopes.discriminator(scope));
                putUnsigned(scopes.entry(scope) + 1);
            }
        }
    }

    private void packRows(Rows rows, Scopes scopes) {
        putUnsigned(rows.count());
        int offset = 0;
        int scope = 0;
        for (int row = 0; row < rows.count(); row++) {
            boolean otherFile = !Objects.equals(
                    rows.file(row), scopes.method(rows.scope(row)).source());
            putUnsigned((long) (rows.offset(row) - offset) << ROW_FLAG_BITS
                    | (rows.isLineCopy(row) ? LINE_COPY : 0)
                    | (otherFile ? OTHER_FILE : 0)
                    | (rows.isStatement(row) ? STATEMENT : 0));
            putSigned(rows.scope(row) - scope);
            putUnsigned(rows.line(row));
            if (otherFile) {
                putFile(rows.file(row));
            }
            offset = rows.offset(row);
            scope = rows.scope(row);
        }
    }

    private void packRanges(LiveRanges ranges) {
        putUnsigned(ranges.count());
        for (int range = 0; range < ranges.count(); range++) {
            putUnsigned(ranges.scope(range) - (range == 0 ? 0 : ranges.scope(range - 1)));
            putUnsigned(ranges.variable(range));
            putUnsigned(ranges.start(range));
            putUnsigned(ranges.end(range) - ranges.start(range));
            putLocation(ranges.location(range));
        }
    }

    private void packBlocks(BlockRanges blocks) {
        putUnsigned(blocks.count());
        for (int range = 0; range < blocks.count(); range++) {
            putUnsigned(blocks.scope(range));
            putUnsigned(blocks.variable(range));
            putUnsigned(blocks.start(range));
            putUnsigned(blocks.end(range) - blocks.start(range));
        }
    }

    private void putLocation(Location location) {
        if (location instanceof Location.InRegister in) {
            putKind(IN_REGISTER, in.register());
        } else if (location instanceof Location.InMemory in) {
            putKind(IN_MEMORY, in.register());
            putSigned(in.offset());
        } else if (location instanceof Location.RegisterPlus sum) {
            putKind(REGISTER_PLUS, sum.register());
            putSigned(sum.offset());
        } else if (location instanceof Location.Constant constant) {
            putUnsigned(constant.size() << KIND_BITS | CONSTANT);
            putUnsigned(constant.bits());
        } else if (location instanceof Location.InFrame in) {
            putUnsigned(IN_FRAME);
            putSigned(in.offset());
        } else {
            putUnsigned((long) intern(location) << KIND_BITS | POOLED);
        }
    }

    private void putKind(int kind, Register register) {
        putUnsigned((register.number() << 1 | (register instanceof X64Register ? 0 : 1)) << KIND_BITS | kind);
    }

    private void putFile(@Nullable String file) {
        putUnsigned(file == null ? 0 : intern(file) + 1);
    }

    private int internCallee(Method callee) {
        if (callee.id() >= calleeIndex.length) {
            calleeIndex = Arrays.copyOf(calleeIndex, 2 * callee.id());
        }
        int index = calleeIndex[callee.id()];
        if (index >= pool.size() || pool.get(index) != callee) {
            index = append(callee);
            calleeIndex[callee.id()] = index;
        }
        return index;
    }

    private int append(Object value) {
        int index = pool.size();
        pool.add(value);
        if (index == depths.length) {
            depths = Arrays.copyOf(depths, 2 * index);
        }
        depths[index] = Short.MAX_VALUE;
        return index;
    }

    private int intern(Object value) {
        int index = poolIndex.getOrDefault(value, -1);
        if (index < 0) {
            if (value instanceof String file) {
                ModelException.requireName(file, "source file");
            }
            index = append(value);
            poolIndex.put(value, index);
        }
        return index;
    }

    private void putSigned(long value) {
        putUnsigned(value << 1 ^ value >> 63);
    }

    private void putUnsigned(long value) {
        if (bytes.length - size < 10) {
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }
}
