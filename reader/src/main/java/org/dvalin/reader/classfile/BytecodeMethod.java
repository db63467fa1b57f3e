package org.dvalin.reader.classfile;

import java.util.List;
import java.util.Map;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/** A method of the model that came from a class file, with its lines and live variables by bytecode index. */
public final class BytecodeMethod {
    private final Method method;
    private final MethodTables tables;

    BytecodeMethod(Method method, MethodTables tables) {
        this.method = method;
        this.tables = tables;
    }

    /**
     * Returns the model's method.
     *
     * @return the method that was defined from the class file
     */
    public Method method() {
        return method;
    }

    /**
     * Looks up a source line.
     *
     * @param index a bytecode index
     * @return the line of the instruction, or 0 if the class file has none
     * @throws ModelException if {@code index} is out of range
     */
    public int lineAt(int index) {
        return getPosition(index).line();
    }

    /**
     * Looks up the file of {@link #lineAt}. Inside a Kotlin inline function, it differs from the method's file.
     *
     * @param index a bytecode index
     * @return the source path, or null if the class file has none
     * @throws ModelException if {@code index} is out of range
     */
    public @Nullable String fileAt(int index) {
        return getPosition(index).file();
    }

    SourceMap.Position getPosition(int index) {
        if (index < 0 || index > tables.lastIndex()) {
            throw new ModelException(method, "has no bytecode index " + index + "; the last is " + tables.lastIndex());
        }
        Map.Entry<Integer, SourceMap.Position> entry = tables.positions().floorEntry(index);
        return entry == null ? new SourceMap.Position(method.source(), 0) : entry.getValue();
    }

    /**
     * Looks up a live variable.
     *
     * @param slot the index of a local variable slot
     * @param index a bytecode index
     * @return the variable in {@code slot} at {@code index}, or null
     */
    public @Nullable Variable variableAt(int slot, int index) {
        List<MethodTables.VariableInfo> variables = tables.variables();
        for (int i = 0; i < variables.size(); i++) {
            for (MethodTables.SlotRange range : variables.get(i).ranges()) {
                if (range.slot() == slot && range.start() <= index && index < range.end()) {
                    return method.variables().get(i);
                }
            }
        }
        return null;
    }

    @Override
    public String toString() {
        return method.toString();
    }
}
