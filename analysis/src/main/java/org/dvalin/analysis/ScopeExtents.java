package org.dvalin.analysis;

import java.util.Arrays;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/** The lowest offset and the end of the code of each scope, including the calls that are inlined into it. */
final class ScopeExtents {
    private int[] starts = new int[0];
    private int[] ends = new int[0];

    void measure(CodeColumns code) {
        Scopes scopes = code.scopes();
        Rows rows = code.rows();
        if (starts.length < scopes.count()) {
            starts = new int[2 * scopes.count()];
            ends = new int[2 * scopes.count()];
        }
        Arrays.fill(starts, 0, scopes.count(), code.size());
        Arrays.fill(ends, 0, scopes.count(), 0);
        for (int row = 0; row < rows.count(); row++) {
            int scope = rows.scope(row);
            starts[scope] = Math.min(starts[scope], rows.offset(row));
            ends[scope] = code.getRowEnd(row);
        }
        for (int scope = scopes.count() - 1; scope > Scopes.ROOT; scope--) {
            int parent = scopes.parent(scope);
            starts[parent] = Math.min(starts[parent], starts[scope]);
            ends[parent] = Math.max(ends[parent], ends[scope]);
        }
    }

    boolean contains(int scope, int offset) {
        return offset >= starts[scope] && offset < ends[scope];
    }

    int getStart(int scope) {
        return starts[scope];
    }

    int getEnd(int scope) {
        return ends[scope];
    }
}
