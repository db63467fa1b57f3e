package org.dvalin.model;

/**
 * The compiled method or one inlined call in it. A scope is valid only with the {@link CodeBuilder} that created it.
 */
public final class Scope {
    final CodeBuilder builder;
    final int index;
    private final Method method;

    Scope(CodeBuilder builder, int index, Method method) {
        this.builder = builder;
        this.index = index;
        this.method = method;
    }

    /**
     * Returns the method of this scope.
     *
     * @return the compiled method for the root scope, otherwise the inlined callee
     */
    public Method method() {
        return method;
    }
}
