package org.dvalin.analysis;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/** Collects the instructions at which lines are to take breakpoints, and rewrites the rows accordingly. */
final class StatementEditor {
    private final ControlFlow flow;
    /** The offset in the upper half. The lower half is the inlined call whose call line starts there, or the root. */
    private final LongArrayList statements = new LongArrayList();

    private final Rows original = new Rows();
    private boolean changesScopes;

    StatementEditor(ControlFlow flow) {
        this.flow = flow;
    }

    void clear() {
        statements.clear();
        changesScopes = false;
    }

    /** Starts a statement at {@code offset}, on the line that the instruction there has. */
    void addStatement(int offset) {
        statements.add((long) offset << Integer.SIZE);
    }

    /** Makes the one instruction at {@code offset} a statement on the line that makes the inlined {@code call}. */
    void assignToCallLine(int offset, int call) {
        assign(offset, call);
    }

    /** Makes the one instruction at {@code offset} a statement with the scope and line of {@code row}. */
    void assignToRow(int offset, int row) {
        assign(offset, ~row);
    }

    private void assign(int offset, int source) {
        statements.add((long) offset << Integer.SIZE | Integer.toUnsignedLong(source));
        changesScopes = true;
    }

    /** Inserts the statements. Rows keep their statement flag, so the caller first clears those that are replaced. */
    void apply(CodeColumns code) {
        Rows rows = code.rows();
        Scopes scopes = code.scopes();
        statements.unstableSort(null);
        original.copyFrom(rows);
        rows.truncate(0);
        LongSet seenLines = new LongOpenHashSet(original.count());
        for (int row = 0, next = 0; row < original.count(); row++) {
            int end = row + 1 < original.count() ? original.offset(row + 1) : code.size();
            // The offset from which the original row still has to be written, or its end.
            int resume = original.offset(row);
            for (; next < statements.size() && statements.getLong(next) >>> Integer.SIZE < end; next++) {
                int offset = (int) (statements.getLong(next) >>> Integer.SIZE);
                int source = (int) statements.getLong(next);
                if (resume < offset) {
                    resumeRow(rows, row, resume, seenLines);
                }
                if (source > Scopes.ROOT) {
                    rows.add(offset, scopes.parent(source), scopes.callFile(source), scopes.callLine(source), true);
                } else {
                    copyRow(rows, source == Scopes.ROOT ? row : ~source, offset, true);
                }
                rows.setLineCopy(rows.count() - 1, !seenLines.add(getLastLineKey(rows)));
                resume = source == Scopes.ROOT ? end : flow.findInstructionFrom(offset + 1);
            }
            if (resume < end) {
                resumeRow(rows, row, resume, seenLines);
            }
        }
        if (changesScopes) {
            code.normalize();
        }
    }

    /** Appends the part of an original row from {@code offset} on, unless it would change nothing. */
    private void resumeRow(Rows rows, int row, int offset, LongSet seenLines) {
        copyRow(rows, row, offset, offset == original.offset(row) && original.isStatement(row));
        int last = rows.count() - 1;
        if (rows.continuesLine(last) && rows.scope(last) == rows.scope(last - 1)) {
            rows.truncate(last);
        } else {
            seenLines.add(rows.lineKey(last));
        }
    }

    private void copyRow(Rows rows, int row, int offset, boolean statement) {
        rows.add(offset, original.scope(row), original.file(row), original.line(row), statement);
    }

    private static long getLastLineKey(Rows rows) {
        return rows.lineKey(rows.count() - 1);
    }
}
