package org.dvalin.model;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The line table rows of one {@link Code}, as columns. The first is at offset 0, and each extends to the next. */
public final class Rows {
    private int count;
    private int[] offsets = new int[16];
    private int[] scopes = new int[16];
    private @Nullable String[] files = new String[16];
    private int[] lines = new int[16];
    private boolean[] statements = new boolean[16];
    private boolean[] lineCopies = new boolean[16];

    /** Creates an empty table. */
    public Rows() {}

    /** Replaces the content with that of {@code other}. */
    public void copyFrom(Rows other) {
        count = 0;
        for (int row = 0; row < other.count; row++) {
            add(other.offsets[row], other.scopes[row], other.files[row], other.lines[row], other.statements[row]);
            lineCopies[row] = other.lineCopies[row];
        }
    }

    public void add(int offset, int scope, @Nullable String file, int line, boolean statement) {
        if (count == offsets.length) {
            grow();
        }
        set(count++, offset, scope, file, line, statement);
    }

    public void set(int row, int offset, int scope, @Nullable String file, int line, boolean statement) {
        offsets[row] = offset;
        scopes[row] = scope;
        files[row] = file;
        lines[row] = line;
        statements[row] = statement;
        lineCopies[row] = false;
    }

    /** Inserts a copy of {@code row} after it, which starts at {@code offset}. */
    public void split(int row, int offset) {
        if (count == offsets.length) {
            grow();
        }
        for (Object column : new Object[] {offsets, scopes, files, lines, statements, lineCopies}) {
            System.arraycopy(column, row, column, row + 1, count - row);
        }
        offsets[row + 1] = offset;
        lineCopies[row + 1] = false;
        count++;
    }

    private void grow() {
        int capacity = 2 * count;
        offsets = Arrays.copyOf(offsets, capacity);
        scopes = Arrays.copyOf(scopes, capacity);
        files = Arrays.copyOf(files, capacity);
        lines = Arrays.copyOf(lines, capacity);
        statements = Arrays.copyOf(statements, capacity);
        lineCopies = Arrays.copyOf(lineCopies, capacity);
    }

    /** Keeps the first {@code newCount} rows. */
    public void truncate(int newCount) {
        count = Math.min(count, newCount);
    }

    public int count() {
        return count;
    }

    public int offset(int row) {
        return offsets[row];
    }

    /** The index of the row that covers {@code offset}. */
    public int findIndex(int offset) {
        return FrameDescription.findIndex(offsets, count, offset);
    }

    /** The innermost scope of the row's code. */
    public int scope(int row) {
        return scopes[row];
    }

    public void setScope(int row, int scope) {
        scopes[row] = scope;
    }

    /** The source file, or null if it is unknown. */
    public @Nullable String file(int row) {
        return files[row];
    }

    /** The line, or 0 for code that has none. */
    public int line(int row) {
        return lines[row];
    }

    /** Whether a debugger that steps or breaks by line may stop at the row's first instruction. */
    public boolean isStatement(int row) {
        return statements[row];
    }

    public void setStatement(int row, boolean statement) {
        statements[row] = statement;
    }

    /** See {@link CodeBuilder#lineCopy}. */
    public boolean isLineCopy(int row) {
        return lineCopies[row];
    }

    public boolean hasLineCopies() {
        for (int row = 0; row < count; row++) {
            if (lineCopies[row]) {
                return true;
            }
        }
        return false;
    }

    public void setLineCopy(int row, boolean lineCopy) {
        lineCopies[row] = lineCopy;
    }

    /** A number that is equal for the rows of one scope and line. */
    public long lineKey(int row) {
        return (long) scopes[row] << Integer.SIZE | lines[row];
    }

    /** Whether the row changes only the scope, and inherits the file and line of the previous row. */
    public boolean continuesLine(int row) {
        return row > 0
                && !statements[row]
                && lines[row] == lines[row - 1]
                && Objects.equals(files[row], files[row - 1]);
    }
}
