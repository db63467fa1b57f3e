package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import java.util.List;
import org.dvalin.emitter.LexicalBlock;
import org.dvalin.emitter.LocalScopes;
import org.dvalin.emitter.ScopeRanges;
import org.dvalin.emitter.VisibleLocals;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Scopes;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/** Writes the variables of compiled methods and of inlined calls, with their locations. */
final class VariableDieWriter {
    private final DieWriter dies;
    private final LocationExpressionEncoder expressions;
    private final ListTable lists;
    private final MethodDieTable methods;

    private final LocalScopes localScopes;

    VariableDieWriter(
            LocalScopes localScopes,
            DieWriter dies,
            LocationExpressionEncoder expressions,
            ListTable lists,
            MethodDieTable methods) {
        this.localScopes = localScopes;
        this.dies = dies;
        this.expressions = expressions;
        this.lists = lists;
        this.methods = methods;
    }

    /** Writes the direct children among the variables of a compiled method, whose code is in one or several parts. */
    void writeRoot(List<CodeColumns> parts, List<Variable> variables, @Nullable VisibleLocals visible) {
        Method method = parts.get(0).method();
        int[] next = new int[parts.size()];
        for (Variable variable : variables) {
            boolean isDirectChild = visible == null || visible.isDirectChild(variable.index());
            int list = -1;
            for (int part = 0; part < next.length; part++) {
                LiveRanges live = parts.get(part).liveRanges();
                int first = next[part];
                next[part] = findVariableEnd(live, first, Scopes.ROOT, variable.index());
                if (next[part] > first && isDirectChild) {
                    list = list < 0 ? lists.beginList() : list;
                    addToList(parts.get(part), first, next[part]);
                }
            }
            if (list >= 0) {
                lists.endList();
            }
            if (isDirectChild) {
                write(method, variable.index(), list);
            }
        }
    }

    /**
     * Writes the locals of a lexical block of {@code scope}.
     *
     * @param listsByVariable the location lists that other blocks of the scope have written, which are shared
     */
    void writeBlock(CodeColumns code, int scope, LexicalBlock block, Int2IntMap listsByVariable) {
        LiveRanges live = code.liveRanges();
        for (int index = 0; index < block.locals().size(); index++) {
            int local = block.locals().getInt(index);
            if (!listsByVariable.containsKey(local)) {
                int from = code.findLiveRange(scope, local, 0);
                int to = findVariableEnd(live, from, scope, local);
                listsByVariable.put(local, from == to ? -1 : writeList(code, from, to));
            }
            write(code.scopes().method(scope), local, listsByVariable.get(local));
        }
    }

    /** Writes a variable with the location list {@code list}, or without a location if that is negative. */
    private void write(Method method, int variable, int list) {
        beginVariable(method, variable);
        if (list >= 0) {
            lists.addReference(dies, DW_AT_location, list);
        } else if (localScopes.isBlockScoped(method, variable)) {
            dies.clearedFlag(DW_AT_declaration);
        }
        dies.end(false);
    }

    private int writeList(CodeColumns code, int from, int to) {
        int list = lists.beginList();
        addToList(code, from, to);
        lists.endList();
        return list;
    }

    /**
     * Writes the variables of an inlined call, whose live ranges start at {@code first}. Debuggers read variables
     * without a DIE from the abstract instance, and show them as optimized out. gdb lists those last, so a parameter
     * gets a DIE if a later one has a location.
     */
    void writeInlined(CodeColumns code, ScopeRanges ranges, int scope, int first, @Nullable VisibleLocals visible) {
        Method method = code.scopes().method(scope);
        LiveRanges live = code.liveRanges();
        int parameterCount = method.signature().parameters().size();
        int unwritten = 0;
        for (int from = first, to; from < live.count() && live.scope(from) == scope; from = to) {
            int variable = live.variable(from);
            to = findVariableEnd(live, from, scope, variable);
            if (visible != null && !visible.isDirectChild(variable)) {
                continue;
            }
            for (; unwritten < variable && variable < parameterCount; unwritten++) {
                beginVariable(method, unwritten).end(false);
            }
            unwritten++;
            if (hasSingleLocation(live, from, to, ranges, scope)) {
                beginVariable(method, variable)
                        .expression(DW_AT_location, expressions.encodeLocation(live.location(from)));
            } else {
                int list = writeList(code, from, to);
                lists.addReference(beginVariable(method, variable), DW_AT_location, list);
            }
            dies.end(false);
        }
    }

    private DieWriter beginVariable(Method method, int variable) {
        return dies.begin(MethodDieTable.getTag(method.variables().get(variable)))
                .reference(DW_AT_abstract_origin, methods.getDieOffset(method, variable));
    }

    private static int findVariableEnd(LiveRanges live, int from, int scope, int variable) {
        int to = from;
        while (to < live.count() && live.scope(to) == scope && live.variable(to) == variable) {
            to++;
        }
        return to;
    }

    /** Whether the variable has the same location in all of the scope's code. */
    private static boolean hasSingleLocation(LiveRanges live, int from, int to, ScopeRanges ranges, int scope) {
        Location location = live.location(from);
        int entry = from;
        for (int range = ranges.firstRange(scope); range != Scopes.NONE; range = ranges.nextRange(range)) {
            while (entry < to && live.end(entry) < ranges.end(range)) {
                entry++;
            }
            if (entry == to
                    || live.start(entry) > ranges.start(range)
                    || (entry != from && !live.location(entry).equals(location))) {
                return false;
            }
        }
        return true;
    }

    private void addToList(CodeColumns code, int from, int to) {
        LiveRanges live = code.liveRanges();
        lists.setBaseAddress(code.address(), to - from);
        for (int range = from; range < to; range++) {
            ByteSink expression = expressions.encodeLocation(live.location(range));
            lists.addRange(live.start(range), live.end(range))
                    .uleb(expression.size())
                    .bytes(expression);
        }
    }
}
