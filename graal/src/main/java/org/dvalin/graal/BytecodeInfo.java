package org.dvalin.graal;

import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.LineNumberTable;
import org.dvalin.model.Method;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/** A method with its line number table and local variable table. */
final class BytecodeInfo {
    final Method method;
    /** One entry for each bytecode range in which a variable is in scope. */
    final Slot[] slots;

    final Variable[] variables;
    private final @Nullable LineNumberTable lines;

    /**
     * A local variable slot that holds a variable from bytecode index {@code firstBci} to {@code lastBci}, inclusive.
     *
     * @param kind the storage kind; a word is a {@code long}
     */
    record Slot(int number, int firstBci, int lastBci, int variable, JavaKind kind) {}

    BytecodeInfo(Method method, @Nullable LineNumberTable lines, Slot[] slots) {
        this.method = method;
        this.lines = lines;
        this.slots = slots;
        variables = method.variables().toArray(new Variable[0]);
    }

    /** Returns the line at {@code bci}, or 0. Compiler-generated code has negative indices. */
    int getLine(int bci) {
        return getLine(lines, bci);
    }

    static int getLine(@Nullable LineNumberTable lines, int bci) {
        if (lines == null || bci < 0) {
            return 0;
        }
        // JVMCI returns the last line for bytecode before the first entry, such as Kotlin's null checks of parameters.
        int line = lines.getLineNumber(bci);
        if (line == lines.getLineNumber(Integer.MAX_VALUE)) {
            line = lines.getLineNumber(Math.max(bci, lines.getBcis()[0]));
        }
        return Math.max(0, line);
    }
}
