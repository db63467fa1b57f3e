package org.dvalin.reader.classfile;

import java.util.List;
import java.util.NavigableMap;
import org.dvalin.model.Access;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;

/**
 * The debug info of one method in a class file.
 *
 * @param displayName the name in debug info
 * @param lastIndex the bytecode index of the last instruction
 * @param positions source positions, keyed by their first bytecode index
 * @param variables the receiver, the parameters and the locals, in the model's order
 */
record MethodTables(
        String name,
        String descriptor,
        String displayName,
        Type returnType,
        Access access,
        boolean synthetic,
        int line,
        int lastIndex,
        NavigableMap<Integer, SourceMap.Position> positions,
        List<VariableInfo> variables) {

    /** A slot, for the bytecode indices from {@code start} up to {@code end}. */
    record SlotRange(int slot, int start, int end) {}

    /** A variable and its live ranges. */
    record VariableInfo(Variable.Kind kind, String name, Type type, int line, List<SlotRange> ranges) {}

    /** The receiver and the parameters. */
    List<VariableInfo> getParameters() {
        return variables.stream()
                .filter(variable -> variable.kind != Variable.Kind.LOCAL)
                .toList();
    }

    boolean isStatic() {
        return variables.isEmpty() || variables.get(0).kind != Variable.Kind.RECEIVER;
    }

    void describeMethod(MethodBuilder method) {
        method.returns(returnType).line(line).access(access);
        if (synthetic) {
            method.synthetic();
        }
        for (VariableInfo variable : variables) {
            int declarationLine = variable.kind == Variable.Kind.PARAMETER ? line : variable.line;
            method.variable(variable.kind, variable.name, variable.type, declarationLine);
        }
    }
}
