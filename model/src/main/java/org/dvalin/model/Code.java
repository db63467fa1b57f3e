package org.dvalin.model;

import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One range of a method's machine code, with its inline tree, rows and variables packed into an array. */
public final class Code {
    private final Method method;
    private final Address address;
    private final int size;
    private final @Nullable Address partOf;
    private final int prologueEnd;
    private final @Nullable FrameDescription frame;
    private final int scopeCount;
    private final boolean hasBlocks;
    /** Encoded in the format that {@link CodePacker} documents. */
    private final byte[] packed;
    /** The callees, files and uncommon locations that {@link #packed} references by index. */
    private final Object[] pool;
    /** For each callee in the pool, its minimum inline depth. */
    private final short[] depths;

    Code(CodeColumns columns, byte[] packed, Object[] pool, short[] depths) {
        method = columns.method();
        address = columns.address();
        size = columns.size();
        partOf = columns.partOf();
        prologueEnd = columns.prologueEnd();
        frame = columns.frame();
        scopeCount = columns.scopes().count();
        hasBlocks = columns.blockRanges().count() > 0;
        this.packed = packed;
        this.pool = pool;
        this.depths = depths;
    }

    /** Copies {@code original} with its symbolic addresses resolved through {@code symbols}. */
    Code(Code original, ToLongFunction<String> symbols) {
        method = original.method;
        address = original.address.resolve(symbols);
        size = original.size;
        partOf = original.partOf == null ? null : original.partOf.resolve(symbols);
        prologueEnd = original.prologueEnd;
        frame = original.frame;
        scopeCount = original.scopeCount;
        hasBlocks = original.hasBlocks;
        packed = original.packed;
        pool = original.pool;
        depths = original.depths;
    }

    public Method method() {
        return method;
    }

    public Address address() {
        return address;
    }

    public int size() {
        return size;
    }

    /**
     * For a secondary part of a split method, the address of the range that contains the method's entry point;
     * otherwise null.
     */
    public @Nullable Address partOf() {
        return partOf;
    }

    /** The frame states, or null if the compiler did not describe the frame. */
    public @Nullable FrameDescription frame() {
        return frame;
    }

    /** The number of inlined calls. */
    public int inlineCount() {
        return scopeCount - 1;
    }

    /** Whether the code declares any {@linkplain CodeBuilder#block lexical block}. */
    public boolean hasBlocks() {
        return hasBlocks;
    }

    /** Visits once each method that is inlined here at {@code maxDepth} or less, without unpacking anything. */
    public void forEachCallee(int maxDepth, Consumer<Method> action) {
        for (int i = 0; i < depths.length; i++) {
            if (depths[i] <= maxDepth && pool[i] instanceof Method callee) {
                action.accept(callee);
            }
        }
    }

    /**
     * Visits once each file of a row or call that differs from its method's source file, without unpacking anything.
     */
    public void forEachOtherFile(Consumer<String> action) {
        for (Object entry : pool) {
            if (entry instanceof String file) {
                action.accept(file);
            }
        }
    }

    /** Replaces the content of {@code columns} with this code, in normal form. */
    public void unpack(CodeColumns columns) {
        columns.reset(method, address, size);
        columns.setPartOf(partOf);
        columns.setPrologueEnd(prologueEnd);
        columns.setFrame(frame);
        new CodeUnpacker(packed, pool).unpack(columns);
    }

    /**
     * Checks that this code does not overlap {@code previous}.
     *
     * @param distance the number of bytes from the start of {@code previous} to the start of this code
     * @throws ModelException if they overlap
     */
    public void requireAfter(Code previous, long distance) {
        if (distance < previous.size()) {
            throw new ModelException(this, "overlaps " + previous);
        }
    }

    @Override
    public String toString() {
        return method + " at " + address;
    }
}
