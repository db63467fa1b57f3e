package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.model.Method;
import org.dvalin.model.Variable;

/** The methods that the current unit inlines, and their DIE offsets. One thread reuses it across units. */
final class MethodDieTable {
    private final boolean[] inlined;
    private final List<Method> callees = new ArrayList<>();
    /** By method id: the index in {@link #offsets} of its DIE's offset, which those of its variables follow. */
    private final int[] firstOffset;

    private final IntArrayList offsets = new IntArrayList();

    MethodDieTable(int methodCount) {
        inlined = new boolean[methodCount];
        firstOffset = new int[methodCount];
    }

    void clear() {
        callees.forEach(callee -> inlined[callee.id()] = false);
        callees.clear();
        offsets.clear();
    }

    void markInlined(Method callee) {
        if (!inlined[callee.id()]) {
            inlined[callee.id()] = true;
            callees.add(callee);
        }
    }

    boolean isInlined(Method method) {
        return inlined[method.id()];
    }

    /** The inlined methods, in order of first occurrence in the unit's code. */
    List<Method> callees() {
        return callees;
    }

    /** Records the DIE offset of a method. Those of its variables must follow. */
    void recordMethod(Method method, int offset) {
        firstOffset[method.id()] = offsets.size();
        offsets.add(offset);
    }

    void recordVariable(int offset) {
        offsets.add(offset);
    }

    int getDieOffset(Method method) {
        return offsets.getInt(firstOffset[method.id()]);
    }

    int getDieOffset(Method method, int variable) {
        return offsets.getInt(firstOffset[method.id()] + 1 + variable);
    }

    static int getTag(Variable variable) {
        return variable.kind() == Variable.Kind.LOCAL ? DW_TAG_variable : DW_TAG_formal_parameter;
    }
}
