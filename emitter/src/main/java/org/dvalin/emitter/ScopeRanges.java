package org.dvalin.emitter;

import java.util.Arrays;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * The scope tree and the address ranges of each scope, including its inlined calls. It is derived from the rows, so the
 * two are always consistent. One thread reuses an instance across methods. Lists end with {@link Scopes#NONE}.
 */
public final class ScopeRanges {
    private int[] firstChild = new int[0];
    private int[] nextSibling = new int[0];
    private int[] firstRange = new int[0];
    private int[] lastRange = new int[0];
    private int[] firstLineCopy = new int[0];
    private int[] nextLineCopy = new int[0];

    private int count;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private int[] nextRange = new int[16];

    /** Replaces the content with that of {@code code}. */
    public void derive(CodeColumns code) {
        Scopes scopes = code.scopes();
        Rows rows = code.rows();
        linkTree(scopes);
        linkLineCopies(scopes, rows);
        count = 0;
        openRange(Scopes.ROOT, 0);
        int current = Scopes.ROOT;
        for (int row = 0; row < rows.count(); row++) {
            int offset = rows.offset(row);
            int entering = rows.scope(row);
            int leaving = current;
            current = entering;
            while (leaving != entering) {
                if (scopes.depth(leaving) >= scopes.depth(entering)) {
                    ends[lastRange[leaving]] = offset;
                    leaving = scopes.parent(leaving);
                } else {
                    openRange(entering, offset);
                    entering = scopes.parent(entering);
                }
            }
        }
        for (; current != Scopes.NONE; current = scopes.parent(current)) {
            ends[lastRange[current]] = code.size();
        }
    }

    private void linkTree(Scopes scopes) {
        if (firstChild.length < scopes.count()) {
            int capacity = 2 * scopes.count();
            firstChild = new int[capacity];
            nextSibling = new int[capacity];
            firstRange = new int[capacity];
            lastRange = new int[capacity];
            firstLineCopy = new int[capacity];
        }
        Arrays.fill(firstChild, 0, scopes.count(), Scopes.NONE);
        Arrays.fill(firstRange, 0, scopes.count(), Scopes.NONE);
        for (int scope = scopes.count() - 1; scope > Scopes.ROOT; scope--) {
            nextSibling[scope] = firstChild[scopes.parent(scope)];
            firstChild[scopes.parent(scope)] = scope;
        }
    }

    private void linkLineCopies(Scopes scopes, Rows rows) {
        if (nextLineCopy.length < rows.count()) {
            nextLineCopy = new int[2 * rows.count()];
        }
        Arrays.fill(firstLineCopy, 0, scopes.count(), Scopes.NONE);
        for (int row = rows.count() - 1; row >= 0; row--) {
            if (rows.isLineCopy(row) && rows.file(row) != null) {
                nextLineCopy[row] = firstLineCopy[rows.scope(row)];
                firstLineCopy[rows.scope(row)] = row;
            }
        }
    }

    /** The first row of the scope itself that is a {@linkplain Rows#isLineCopy line copy}. */
    public int firstLineCopy(int scope) {
        return firstLineCopy[scope];
    }

    public int nextLineCopy(int row) {
        return nextLineCopy[row];
    }

    private void openRange(int scope, int offset) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count);
            ends = Arrays.copyOf(ends, 2 * count);
            nextRange = Arrays.copyOf(nextRange, 2 * count);
        }
        starts[count] = offset;
        nextRange[count] = Scopes.NONE;
        if (firstRange[scope] == Scopes.NONE) {
            firstRange[scope] = count;
        } else {
            nextRange[lastRange[scope]] = count;
        }
        lastRange[scope] = count++;
    }

    /** The inlined call in {@code scope} with the lowest start offset. */
    public int firstChild(int scope) {
        return firstChild[scope];
    }

    public int nextSibling(int scope) {
        return nextSibling[scope];
    }

    /** The lowest of the scope's ranges. Every scope has one. */
    public int firstRange(int scope) {
        return firstRange[scope];
    }

    public int nextRange(int range) {
        return nextRange[range];
    }

    public int start(int range) {
        return starts[range];
    }

    /** The exclusive end offset of {@code range}. */
    public int end(int range) {
        return ends[range];
    }
}
