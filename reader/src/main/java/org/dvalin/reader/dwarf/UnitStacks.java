package org.dvalin.reader.dwarf;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/**
 * The inline stack and line at each address of one unit, packed for lookup. Immutable.
 *
 * <p>A row covers the addresses up to the next row. A scope is a function or an inlined call, and has a higher index
 * than its caller. Each row has a source position, and each scope has the position of its call.
 */
public final class UnitStacks {
    public static final int NONE = AddressMap.NONE;
    public static final UnitStacks EMPTY =
            new UnitStacks(new long[0], new IntArrayList(), new IntArrayList(), new FunctionName[0], new String[0]);

    // A position is four ints. SCOPE is the innermost scope for a row, and the caller for a scope.
    static final int SCOPE = 0;
    static final int FILE = 1;
    static final int LINE = 2;
    static final int COLUMN = 3;
    static final int POSITION_SIZE = 4;

    private final long[] addresses;
    private final SourcePositions rows;
    private final SourcePositions calls;
    private final FunctionName[] functions;

    UnitStacks(
            long[] addresses,
            IntArrayList rows,
            IntArrayList calls,
            FunctionName[] functions,
            @Nullable String[] files) {
        this.addresses = addresses;
        this.rows = new SourcePositions(rows, files);
        this.calls = new SourcePositions(calls, files);
        this.functions = functions;
    }

    /** Returns the row that covers {@code address}, or {@link #NONE} before the first row. */
    public int findRow(long address) {
        return BinarySearch.findFloorIndex(addresses, address);
    }

    public long address(int row) {
        return addresses[row];
    }

    /** The source position of each row. The last row is a terminator, with no scope or file. */
    public SourcePositions rows() {
        return rows;
    }

    /** The source position of each scope's call. */
    public SourcePositions calls() {
        return calls;
    }

    public FunctionName function(int scope) {
        return functions[scope];
    }

    /** Returns the scope of the non-inlined function at {@code address}, or {@link #NONE}. */
    public int findOutermostScope(long address) {
        int row = findRow(address);
        int scope = row == NONE ? NONE : rows.scope(row);
        while (scope != NONE && calls.scope(scope) != NONE) {
            scope = calls.scope(scope);
        }
        return scope;
    }

    /** Source positions, indexed by row or by scope. */
    public static final class SourcePositions {
        private final int[] fields;
        private final int size;
        private final @Nullable String[] files;

        /** Java has no column numbers, and omitting them saves a quarter of the memory. */
        private SourcePositions(IntArrayList positions, @Nullable String[] files) {
            this.files = files;
            int[] all = positions.elements();
            int count = positions.size() / POSITION_SIZE;
            boolean hasColumns = false;
            for (int position = 0; position < count; position++) {
                hasColumns |= all[position * POSITION_SIZE + COLUMN] != 0;
            }
            size = hasColumns ? POSITION_SIZE : COLUMN;
            fields = new int[count * size];
            for (int position = 0; position < count; position++) {
                for (int field = 0; field < size; field++) {
                    fields[position * size + field] = all[position * POSITION_SIZE + field];
                }
            }
        }

        public int count() {
            return fields.length / size;
        }

        /** The scope that contains the position, or {@link #NONE}. */
        public int scope(int position) {
            return fields[position * size + SCOPE];
        }

        /** The path, resolved against the compilation directory. */
        public @Nullable String file(int position) {
            int index = fields[position * size + FILE];
            return index >= 0 && index < files.length ? files[index] : null;
        }

        public int line(int position) {
            return fields[position * size + LINE];
        }

        public int column(int position) {
            return size == POSITION_SIZE ? fields[position * size + COLUMN] : 0;
        }
    }
}
