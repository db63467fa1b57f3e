package org.dvalin.emitter;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.Variable;
import org.dvalin.model.work.Workers;
import org.jspecify.annotations.Nullable;

/** The input of an {@link Output}: a program, partitioned into units and filtered by the emitter's options. */
public final class Emission {
    private final Program program;
    private final Emitter options;
    private final List<Unit> units;
    private final @Nullable String[] linkageNames;
    private final LocalScopes localScopes;

    Emission(Program program, Emitter options) {
        this.program = program;
        this.options = options;
        units = Unit.partition(program, options);
        linkageNames = new String[program.methodCount()];
        localScopes = new LocalScopes(program);
    }

    public Program program() {
        return program;
    }

    public Emitter options() {
        return options;
    }

    public List<Unit> units() {
        return units;
    }

    /** The source root to write, after the prefix map. */
    public String getSourceRoot() {
        return options.prefixMap().apply(program.sourceRoot());
    }

    /** The path to write for a source file of the model: absolute, or relative to {@link #getSourceRoot}. */
    public String mapSourcePath(String file) {
        return options.prefixMap().applyToFile(program.sourceRoot(), file);
    }

    /** Unpacks code with the depth limit applied. */
    public void unpack(Code code, CodeColumns columns) {
        code.unpack(columns);
        if (options.isLinesOnly()) {
            columns.liveRanges().clear();
            columns.blockRanges().clear();
        }
        if (options.maxInlineDepth() != Emitter.UNLIMITED) {
            InlineDepthLimiter.apply(columns, options.maxInlineDepth());
        }
    }

    /** The methods of {@code owner}, in an order that depends only on the emitted attributes. */
    public List<Method> getMethods(ClassRef owner) {
        List<Method> methods = program.methods(owner);
        return options.isLinesOnly()
                ? methods.stream()
                        .sorted(Comparator.comparing(this::getLinkageName)
                                .thenComparing(m -> m.returnType().toString()))
                        .toList()
                : methods;
    }

    /** The variables of {@code method} to emit; empty in lines-only mode. */
    public List<Variable> getVariables(Method method) {
        return options.isLinesOnly() ? List.of() : method.variables();
    }

    public LocalScopes localScopes() {
        return localScopes;
    }

    /** The visibility of the locals of {@code scope} in {@code parts}, or null if all are visible throughout it. */
    public @Nullable VisibleLocals findVisibleLocals(List<CodeColumns> parts, int scope) {
        return !options.isLinesOnly()
                        && localScopes.hasBlockScopedLocals(
                                parts.get(0).scopes().method(scope))
                ? new VisibleLocals(localScopes, parts, scope)
                : null;
    }

    /** Visits each method that is still inlined in this code under the depth limit. */
    public void forEachCallee(Code code, Consumer<Method> action) {
        code.forEachCallee(options.maxInlineDepth(), action);
    }

    /** Returns the cached result of {@link LinkageNames#of}. Racing threads may compute the same name twice. */
    public String getLinkageName(Method method) {
        String name = linkageNames[method.id()];
        if (name == null) {
            name = LinkageNames.of(method.signature(), program);
            linkageNames[method.id()] = name;
        }
        return name;
    }

    /**
     * Encodes each unit once, on all the emitter's threads, and passes the results to {@code sink} in unit order.
     *
     * @param encoder creates one encoder per thread
     */
    public <T> void encodeUnits(Supplier<? extends Function<Unit, T>> encoder, Workers.Sink<T> sink)
            throws IOException {
        options.workers().stream("writing units", units, encoder, sink);
    }
}
