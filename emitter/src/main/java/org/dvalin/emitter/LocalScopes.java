package org.dvalin.emitter;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.model.BlockRanges;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Finds the locals that are not visible throughout their method: those that some code declares in a lexical block, and
 * those that share their name with another variable. Safe for many threads.
 */
public final class LocalScopes {
    private static final BitSet EMPTY = new BitSet();

    private final Map<Method, BitSet> declaredInBlocks = new HashMap<>();
    /** By method id. Two threads may each compute one, which does no harm. */
    private final @Nullable Result[] results;

    private record Result(BitSet locals) {}

    private static final Result NONE = new Result(EMPTY);

    LocalScopes(Program program) {
        results = new Result[program.methodCount()];
        CodeColumns columns = new CodeColumns();
        for (Code code : program.code()) {
            if (code.hasBlocks()) {
                code.unpack(columns);
                BlockRanges blocks = columns.blockRanges();
                for (int range = 0; range < blocks.count(); range++) {
                    declaredInBlocks
                            .computeIfAbsent(columns.scopes().method(blocks.scope(range)), method -> new BitSet())
                            .set(blocks.variable(range));
                }
            }
        }
    }

    /** Whether the method has any local for which {@link #isBlockScoped} holds. */
    public boolean hasBlockScopedLocals(Method method) {
        return !getLocals(method).isEmpty();
    }

    /** Whether the variable with index {@code variable} is visible only in a part of {@code method}. */
    public boolean isBlockScoped(Method method, int variable) {
        return getLocals(method).get(variable);
    }

    private BitSet getLocals(Method method) {
        Result result = results[method.id()];
        if (result == null) {
            result = findLocals(method);
            results[method.id()] = result;
        }
        return result.locals;
    }

    private Result findLocals(Method method) {
        List<Variable> variables = method.variables();
        int parameterCount = method.signature().parameters().size();
        if (variables.size() == parameterCount) {
            return NONE;
        }
        BitSet locals = new BitSet();
        locals.or(declaredInBlocks.getOrDefault(method, EMPTY));
        Map<String, Variable> firstByName = new HashMap<>();
        for (Variable variable : variables) {
            Variable first = firstByName.putIfAbsent(variable.name(), variable);
            if (first != null) {
                locals.set(first.index());
                locals.set(variable.index());
            }
        }
        locals.clear(0, parameterCount);
        return locals.isEmpty() ? NONE : new Result(locals);
    }
}
