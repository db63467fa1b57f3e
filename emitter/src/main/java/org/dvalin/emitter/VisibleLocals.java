package org.dvalin.emitter;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.dvalin.model.BlockRanges;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Method;
import org.dvalin.model.Scopes;
import org.dvalin.model.Variable;

/**
 * Decides which variable each name means at each offset of one scope. A local with a declared block is in scope in that
 * block. For a local without one, which is all that GraalVM's DWARF has, its locations are the evidence. Of several in
 * scope, the one declared last is visible.
 */
public final class VisibleLocals {
    private final int scope;
    private final int parameterCount;
    /** The locals that are not written as direct children of the scope. */
    private final BitSet excluded = new BitSet();

    private final BitSet declaredInBlock = new BitSet();
    /** For each name that needs lexical blocks, its variables in declaration order. */
    private final List<IntList> nameGroups = new ArrayList<>();

    /** {@code parts} is the code of the compiled method for its root scope, and otherwise the one part with the scope. */
    public VisibleLocals(LocalScopes locals, List<CodeColumns> parts, int scope) {
        this.scope = scope;
        Method method = parts.get(0).scopes().method(scope);
        parameterCount = method.signature().parameters().size();
        BitSet present = new BitSet();
        for (CodeColumns part : parts) {
            LiveRanges live = part.liveRanges();
            for (int range = live.findFirstRange(scope); range < live.count() && live.scope(range) == scope; range++) {
                present.set(live.variable(range));
            }
            BlockRanges blocks = part.blockRanges();
            for (int range = blocks.firstOf(scope); range < blocks.count() && blocks.scope(range) == scope; range++) {
                declaredInBlock.set(blocks.variable(range));
            }
        }
        present.or(declaredInBlock);
        present.set(0, parameterCount);
        Map<String, IntList> byName = new LinkedHashMap<>();
        for (Variable variable : method.variables()) {
            if (variable.index() < parameterCount || locals.isBlockScoped(method, variable.index())) {
                byName.computeIfAbsent(variable.name(), name -> new IntArrayList())
                        .add(variable.index());
            }
        }
        byName.values().forEach(group -> classify(group, present));
        excluded.clear(0, parameterCount);
    }

    /** A name that only one variable uses here needs no block. */
    private void classify(IntList group, BitSet present) {
        int first = group.getInt(0);
        group.forEach((int variable) -> excluded.set(variable));
        group.removeIf((int variable) -> !present.get(variable));
        int last = group.isEmpty() ? first : group.getInt(group.size() - 1);
        if (last >= parameterCount && (group.size() > 1 || declaredInBlock.get(last))) {
            nameGroups.add(group);
        } else {
            excluded.clear(last);
        }
    }

    /** Whether the variable with this index is written as a direct child of the scope. */
    public boolean isDirectChild(int variable) {
        return !excluded.get(variable);
    }

    /** Whether any local needs a lexical block. */
    public boolean needsBlocks() {
        return !nameGroups.isEmpty();
    }

    /** The visible locals that need a block, from each offset of {@code code} at which they change. The first is 0. */
    NavigableMap<Integer, IntList> findSegments(CodeColumns code) {
        LongArrayList events = collectEvents(code);
        NavigableMap<Integer, IntList> segments = new TreeMap<>();
        BitSet inScope = new BitSet();
        int[] visible = nameGroups.stream().mapToInt(group -> Scopes.NONE).toArray();
        IntList previous = null;
        for (int next = 0, offset = 0; ; offset = (int) (events.getLong(next) >>> Integer.SIZE)) {
            for (; next < events.size() && events.getLong(next) >>> Integer.SIZE == offset; next++) {
                inScope.flip((int) events.getLong(next));
            }
            IntList locals = new IntArrayList();
            for (int name = 0; name < visible.length; name++) {
                visible[name] = chooseVariable(nameGroups.get(name), inScope, visible[name]);
                if (visible[name] >= parameterCount) {
                    locals.add(visible[name]);
                }
            }
            if (!locals.equals(previous)) {
                segments.put(offset, locals);
                previous = locals;
            }
            if (next == events.size()) {
                return segments;
            }
        }
    }

    /** Each event is an offset in the upper half, and in the lower a variable that enters or leaves scope there. */
    private LongArrayList collectEvents(CodeColumns code) {
        LongArrayList events = new LongArrayList();
        BlockRanges blocks = code.blockRanges();
        for (int range = blocks.firstOf(scope); range < blocks.count() && blocks.scope(range) == scope; range++) {
            addEvents(events, blocks.variable(range), blocks.start(range), blocks.end(range));
        }
        LiveRanges live = code.liveRanges();
        for (int range = live.findFirstRange(scope); range < live.count() && live.scope(range) == scope; range++) {
            if (excluded.get(live.variable(range)) && !declaredInBlock.get(live.variable(range))) {
                addEvents(events, live.variable(range), live.start(range), live.end(range));
            }
        }
        events.unstableSort(null);
        return events;
    }

    private static void addEvents(LongArrayList events, int variable, int start, int end) {
        events.add((long) start << Integer.SIZE | variable);
        events.add((long) end << Integer.SIZE | variable);
    }

    /** Where no variable of the name is known to be in scope, the last one stays visible, which saves a block. */
    private int chooseVariable(IntList group, BitSet inScope, int previous) {
        int fallback = Scopes.NONE;
        for (int index = group.size() - 1; index >= 0; index--) {
            int variable = group.getInt(index);
            if (inScope.get(variable) || variable < parameterCount) {
                return variable;
            }
            fallback = declaredInBlock.get(variable) ? fallback : variable;
        }
        return previous != Scopes.NONE && !declaredInBlock.get(previous) ? previous : fallback;
    }
}
