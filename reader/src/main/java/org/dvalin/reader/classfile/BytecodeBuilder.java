package org.dvalin.reader.classfile;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.FrameBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.ModelException;
import org.dvalin.model.Scope;
import org.dvalin.model.Variable;

/** Describes one range of machine code, by bytecode index and slot, inside {@link JavaClasses#code}. */
public final class BytecodeBuilder {
    private final CodeBuilder code;
    private final Invocation root;
    private final int size;
    private final IntArrayList offsets = new IntArrayList();
    private final List<SlotLocation> slotLocations = new ArrayList<>();
    private final Deque<Invocation> chain = new ArrayDeque<>();

    private record SlotLocation(Invocation invocation, int slot, int start, int end, Location location) {}

    BytecodeBuilder(CodeBuilder code, BytecodeMethod method, int size) {
        this.code = code;
        this.size = size;
        root = new Invocation(this, null, new Invocation.Call(0, method, 0));
    }

    /**
     * Returns the root of all call chains.
     *
     * @return the invocation of the compiled method
     */
    public Invocation root() {
        return root;
    }

    /**
     * Adds a row that maps the code from {@code offset} to the next row to a bytecode index.
     *
     * @param offset the offset in the machine code; offsets must ascend
     * @param invocation the compiled method or an inlined call
     * @param index the bytecode index in the method of {@code invocation}
     * @return this builder
     * @throws ModelException if an argument is out of range, or {@code invocation} belongs to another builder
     */
    public BytecodeBuilder at(int offset, Invocation invocation, int index) {
        SourceMap.Position position = requireSameBuilder(invocation).method().getPosition(index);
        if (offsets.isEmpty() && offset > 0) {
            at(0, root, 0);
        }
        chain.clear();
        for (Invocation link = invocation; link.caller != null; link = link.caller) {
            chain.push(link);
        }
        Invocation caller = root;
        Scope scope = code.root();
        for (Invocation callee : chain) {
            recordRow(caller, scope, callee.call.index());
            scope = getOrCreateScope(callee, caller, scope);
            caller = callee;
        }
        recordRow(invocation, scope, index);
        code.line(offset, scope, position.file(), position.line(), true);
        offsets.add(offset);
        return this;
    }

    /**
     * Specifies the location of a local variable slot. In each row, the location applies to the variable that the class
     * file assigns to the slot at the row's bytecode index.
     *
     * @param invocation the compiled method or an inlined call
     * @param slot the index of the local variable slot
     * @param start the first code offset, inclusive
     * @param end the last code offset, exclusive
     * @param location the location of the slot's value
     * @return this builder
     * @throws ModelException if {@code slot} is negative, the range is outside the code, or {@code invocation} belongs
     *     to another builder
     */
    public BytecodeBuilder slot(Invocation invocation, int slot, int start, int end, Location location) {
        if (slot < 0 || start < 0 || end < start || end > size) {
            throw new ModelException(code.root().method(), start, "slot " + slot + " is outside the method");
        }
        slotLocations.add(new SlotLocation(requireSameBuilder(invocation), slot, start, end, location));
        return this;
    }

    /**
     * Returns the builder for unwind info.
     *
     * @return the frame builder of this code range
     */
    public FrameBuilder frame() {
        return code.frame();
    }

    /**
     * Returns the underlying builder, to set the end of the prologue or to describe a split method.
     *
     * @return the model's builder for this code range
     */
    public CodeBuilder code() {
        return code;
    }

    private void recordRow(Invocation invocation, Scope scope, int index) {
        invocation.rows.add(offsets.size());
        invocation.scopes.add(scope);
        invocation.indices.add(index);
    }

    private Scope getOrCreateScope(Invocation callee, Invocation caller, Scope callerScope) {
        int last = callee.rows.size() - 1;
        if (callee.parentScope == callerScope
                && (callee.call.copy() != Invocation.ANY_COPY || callee.rows.getInt(last) == offsets.size() - 1)) {
            return callee.scopes.get(last);
        }
        SourceMap.Position call = caller.method().getPosition(callee.call.index());
        Scope scope = code.inline(callerScope, callee.method().method(), call.file(), call.line());
        code.discriminator(scope, callee.call.index() + 1);
        callee.parentScope = callerScope;
        return scope;
    }

    void resolveVariables() {
        if (offsets.isEmpty()) {
            at(0, root, 0);
        }
        offsets.add(size);
        slotLocations.forEach(this::addVariables);
    }

    private void addVariables(SlotLocation slotLocation) {
        Invocation invocation = slotLocation.invocation;
        int firstRow = Arrays.binarySearch(offsets.elements(), 0, offsets.size(), slotLocation.start);
        int first = Arrays.binarySearch(
                invocation.rows.elements(), 0, invocation.rows.size(), firstRow >= 0 ? firstRow : -firstRow - 2);
        for (int i = first >= 0 ? first : -first - 1; i < invocation.rows.size(); i++) {
            int row = invocation.rows.getInt(i);
            int start = Math.max(slotLocation.start, offsets.getInt(row));
            if (start >= slotLocation.end) {
                return;
            }
            Variable variable = invocation.method().variableAt(slotLocation.slot, invocation.indices.getInt(i));
            if (variable != null) {
                int end = Math.min(slotLocation.end, offsets.getInt(row + 1));
                code.variable(invocation.scopes.get(i), variable, start, end, slotLocation.location);
            }
        }
    }

    private Invocation requireSameBuilder(Invocation invocation) {
        if (invocation.builder != this) {
            throw new ModelException(root.method(), "the call of " + invocation.method() + " belongs to other code");
        }
        return invocation;
    }
}
