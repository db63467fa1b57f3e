package org.dvalin.analysis;

import java.util.Objects;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * Corrects the rows of code that has no line, such as a method handle's hidden frames or exception unwinding. GraalVM
 * leaves the previous file and line in force there, although they belong to another method.
 */
final class InheritedLines {
    private InheritedLines() {}

    static void correct(CodeColumns code, ControlFlow flow) {
        Rows rows = code.rows();
        Scopes scopes = code.scopes();
        // The line in force in the input, and the method that it belongs to.
        String file = rows.file(0);
        int line = rows.line(0);
        Method owner = scopes.method(rows.scope(0));
        for (int row = 1; row < rows.count(); row++) {
            Method method = scopes.method(rows.scope(row));
            if (rows.line(row) != line
                    || !Objects.equals(rows.file(row), file)
                    || (line == method.line() && Objects.equals(file, method.source()))) {
                file = rows.file(row);
                line = rows.line(row);
                owner = method;
            } else if (method != owner) {
                replaceLine(code, flow, row);
            }
        }
    }

    /** Code that always runs right after an inlined call stays on the line of that call. Other code gets line 0. */
    private static void replaceLine(CodeColumns code, ControlFlow flow, int row) {
        Rows rows = code.rows();
        Scopes scopes = code.scopes();
        int offset = rows.offset(row);
        int scope = rows.scope(row);
        int call = scopes.findAncestor(rows.scope(row - 1), scopes.depth(scope) + 1);
        if (scopes.parent(call) == scope
                && scopes.callLine(call) != 0
                && flow.isSameBlock(rows.offset(row - 1), offset)) {
            rows.set(row, offset, scope, scopes.callFile(call), scopes.callLine(call), false);
        } else {
            rows.set(row, offset, scope, scopes.method(scope).source(), 0, false);
        }
    }
}
