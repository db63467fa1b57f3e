package org.dvalin.reader.classfile;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.model.ModelException;
import org.dvalin.model.Scope;
import org.jspecify.annotations.Nullable;

/**
 * The compiled method, or a chain of inlined calls from it. Equal chains return the same object, so a backend may
 * rebuild a chain for each row. It is valid only inside the {@link BytecodeBuilder} that created it.
 */
public final class Invocation {
    static final int ANY_COPY = -1;

    final BytecodeBuilder builder;
    final @Nullable Invocation caller;
    final Call call;
    /** The rows in which this invocation is on the stack, with its scope and bytecode index in each. */
    final IntArrayList rows = new IntArrayList();

    final List<Scope> scopes = new ArrayList<>();
    final IntArrayList indices = new IntArrayList();
    /** The parent of the last element of {@link #scopes}. */
    @Nullable
    Scope parentScope;

    private final Map<Call, Invocation> callees = new HashMap<>();

    record Call(int index, BytecodeMethod method, int copy) {}

    Invocation(BytecodeBuilder builder, @Nullable Invocation caller, Call call) {
        this.builder = builder;
        this.caller = caller;
        this.call = call;
    }

    /**
     * Returns the invoked method.
     *
     * @return the innermost method of the chain
     */
    public BytecodeMethod method() {
        return call.method;
    }

    /**
     * Extends the chain with an inlined call. A chain does not distinguish two address ranges of one call from two
     * copies of the call, as in an unrolled loop. A breakpoint on the callee therefore stops in each range, and never
     * misses a call.
     *
     * @param index the bytecode index of the call in this method
     * @param callee the inlined method
     * @return the callee's invocation
     * @throws ModelException if {@code index} is out of range
     */
    public Invocation inline(int index, BytecodeMethod callee) {
        return getOrCreateCallee(new Call(index, callee, ANY_COPY));
    }

    /**
     * Extends the chain with a numbered copy of an inlined call. A breakpoint stops once per copy, even if its code is
     * not contiguous.
     *
     * @param index the bytecode index of the call in this method
     * @param callee the inlined method
     * @param copy the number of the copy
     * @return the callee's invocation
     * @throws ModelException if {@code index} is out of range or {@code copy} is negative
     */
    public Invocation inline(int index, BytecodeMethod callee, int copy) {
        if (copy < 0) {
            throw new ModelException(callee, "copy must be >= 0, got " + copy);
        }
        return getOrCreateCallee(new Call(index, callee, copy));
    }

    private Invocation getOrCreateCallee(Call innerCall) {
        method().getPosition(innerCall.index);
        return callees.computeIfAbsent(innerCall, first -> new Invocation(builder, this, first));
    }
}
