package org.dvalin.analysis;

import java.util.Arrays;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;
import org.dvalin.model.Variable;

/**
 * Corrects the first line of Kotlin methods. Their null checks of parameters precede the first entry of the line number
 * table, and for such bytecode JVMCI returns the table's last line. That line becomes the declaration line and the line
 * of the prologue. The lowest line that the method is known to have replaces it.
 */
final class KotlinEntryLines {
    private static final String PARAMETER_CHECK = "checkNotNullParameter";

    private KotlinEntryLines() {}

    static void correct(CodeColumns code, ControlFlow flow, boolean hasMarkers) {
        Scopes scopes = code.scopes();
        Rows rows = code.rows();
        int[] firstLines = findFirstLines(code);
        if (firstLines.length == 0) {
            return;
        }
        boolean[] inBody = new boolean[scopes.count()];
        for (int row = 0; row < rows.count(); row++) {
            int scope = rows.scope(row);
            int line = rows.line(row);
            inBody[scope] |= line != 0 && line != scopes.method(scope).line() && rows.isStatement(row);
            if (firstLines[scope] < line && line == scopes.method(scope).line() && !inBody[scope]) {
                // GraalVM merges rows of equal lines, so a call in this row may really be on the last line.
                int call = hasMarkers ? Scopes.NONE : findCall(code, flow, row);
                inBody[scope] = call != Scopes.NONE;
                if (call > rows.offset(row)) {
                    rows.split(row, call);
                }
                if (call != rows.offset(row)) {
                    rows.set(row, rows.offset(row), scope, rows.file(row), firstLines[scope], rows.isStatement(row));
                }
            }
            if (scope != Scopes.ROOT
                    && scopes.callLine(scope)
                            != scopes.method(scopes.parent(scope)).line()) {
                inBody[scopes.parent(scope)] = true;
            }
        }
        for (int scope = 1; scope < scopes.count(); scope++) {
            int firstLine = firstLines[scopes.parent(scope)];
            if (firstLine < scopes.callLine(scope)
                    && scopes.method(scope).name().equals(PARAMETER_CHECK)) {
                scopes.setCallLine(scope, firstLine);
            }
        }
    }

    private static int findCall(CodeColumns code, ControlFlow flow, int row) {
        for (int offset = code.rows().offset(row); offset < code.getRowEnd(row); offset++) {
            if (flow.kinds[offset] == ControlFlow.CALL) {
                return offset;
            }
        }
        return Scopes.NONE;
    }

    /** By scope: the lowest line of a Kotlin method, or the maximum int. Empty if the code has no such method. */
    private static int[] findFirstLines(CodeColumns code) {
        Scopes scopes = code.scopes();
        int[] firstLines = {};
        for (int scope = 0; scope < scopes.count(); scope++) {
            Method method = scopes.method(scope);
            if (method.line() != 0 && method.source() != null && method.source().endsWith(".kt")) {
                if (firstLines.length == 0) {
                    firstLines = new int[scopes.count()];
                    Arrays.fill(firstLines, Integer.MAX_VALUE);
                }
                firstLines[scope] = method.line();
                for (Variable variable : method.variables()) {
                    lowerFirstLine(firstLines, scope, variable.line());
                }
            }
        }
        if (firstLines.length != 0) {
            for (int row = 0; row < code.rows().count(); row++) {
                lowerFirstLine(firstLines, code.rows().scope(row), code.rows().line(row));
            }
            for (int scope = 1; scope < scopes.count(); scope++) {
                lowerFirstLine(firstLines, scopes.parent(scope), scopes.callLine(scope));
            }
        }
        return firstLines;
    }

    private static void lowerFirstLine(int[] firstLines, int scope, int line) {
        if (line != 0 && firstLines[scope] != Integer.MAX_VALUE) {
            firstLines[scope] = Math.min(firstLines[scope], line);
        }
    }
}
