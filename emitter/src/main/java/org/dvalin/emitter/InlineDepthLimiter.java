package org.dvalin.emitter;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Objects;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * Attributes code below an inline depth to its deepest kept frame, at the line of the call. Each line keeps the
 * breakpoint locations that it has without a limit. A line that has none gets one at the entry of each of its calls.
 */
final class InlineDepthLimiter {
    private InlineDepthLimiter() {}

    static void apply(CodeColumns code, int maxDepth) {
        Scopes scopes = code.scopes();
        Rows rows = code.rows();
        // A row without its own position inherits the previous row's line, which may belong to another method.
        int[] lineOwners = new int[rows.count()];
        LongSet linesWithStatement = new LongOpenHashSet();
        for (int row = 0; row < rows.count(); row++) {
            lineOwners[row] = rows.continuesLine(row) ? lineOwners[row - 1] : rows.scope(row);
            if (rows.isStatement(row) && scopes.depth(rows.scope(row)) == maxDepth) {
                linesWithStatement.add(rows.lineKey(row));
            }
        }
        boolean[] entered = new boolean[scopes.count()];
        LongSet linesOfDroppedCode = new LongOpenHashSet();
        LongSet linesSeenAsStatement = new LongOpenHashSet();
        int rowCount = 0;
        for (int row = 0; row < lineOwners.length; row++) {
            int call = scopes.findAncestor(rows.scope(row), maxDepth + 1);
            boolean dropped = scopes.depth(call) > maxDepth;
            boolean statement = rows.isStatement(row);
            boolean lineCopy = rows.isLineCopy(row);
            int end = code.getRowEnd(row);
            moveToKeptFrame(code, row, rowCount, maxDepth, dropped ? rows.scope(row) : lineOwners[row]);
            long line = rows.lineKey(rowCount);
            if (dropped) {
                statement = !entered[call] && scopes.entry(call) < end && !linesWithStatement.contains(line);
                entered[call] |= statement;
                lineCopy = !linesOfDroppedCode.add(line) && statement;
            } else if (statement && scopes.depth(call) == maxDepth) {
                // The line's first statement is no longer its lowest address if dropped code precedes it.
                lineCopy |= linesSeenAsStatement.add(line) && linesOfDroppedCode.contains(line);
            }
            if (statement || !repeatsPreviousRow(rows, rowCount)) {
                rows.setStatement(rowCount, statement);
                rows.setLineCopy(rowCount++, lineCopy);
            }
        }
        rows.truncate(rowCount);
        code.normalize();
    }

    /** Copies {@code row} to index {@code target}, in its deepest kept frame. Its line is one of {@code lineOwner}. */
    private static void moveToKeptFrame(CodeColumns code, int row, int target, int maxDepth, int lineOwner) {
        Scopes scopes = code.scopes();
        Rows rows = code.rows();
        int scope = scopes.findAncestor(rows.scope(row), maxDepth);
        Method method = scopes.method(scope);
        String file = rows.file(row);
        int line = rows.line(row);
        if (lineOwner != scope && scopes.contains(scope, lineOwner)) {
            int call = scopes.findAncestor(lineOwner, scopes.depth(scope) + 1);
            file = scopes.callFile(call);
            line = scopes.callLine(call);
        } else if (scopes.method(lineOwner) != method && line != 0) {
            file = method.source();
            line = method.line();
        }
        rows.set(target, rows.offset(row), scope, file, line, false);
    }

    private static boolean repeatsPreviousRow(Rows rows, int row) {
        return row > 0
                && rows.lineKey(row - 1) == rows.lineKey(row)
                && Objects.equals(rows.file(row - 1), rows.file(row));
    }
}
