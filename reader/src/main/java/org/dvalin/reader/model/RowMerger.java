package org.dvalin.reader.model;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import org.dvalin.model.CodeBuilder;
import org.dvalin.reader.dwarf.LineTable;
import org.jspecify.annotations.Nullable;

/** Sweeps over a method's addresses, and starts a row wherever the line table or the innermost call changes. */
final class RowMerger {
    private static final long NO_ADDRESS = Long.MAX_VALUE;

    private final SubprogramTree tree;
    private final LineTable lines;
    /**
     * For each range in the part: its start in the high 32 bits and its index in the low, so outer ranges sort first.
     */
    private final LongArrayList starts = new LongArrayList();

    private final IntArrayList openRanges = new IntArrayList();

    // The state of the line table at the sweep's address.
    private int row;
    private long nextLineChange;
    private @Nullable String file;
    private int line;
    private boolean statement;
    private boolean prologueEnd;

    RowMerger(SubprogramTree tree, LineTable lines) {
        this.tree = tree;
        this.lines = lines;
    }

    void mergeRows(CodeBuilder code, OriginResolver resolver, long start, long end) {
        sortRanges(start, end);
        openRanges.clear();
        int nextRange = 0;
        int previousScope = -1;
        boolean prologueSeen = false;
        row = -1;
        nextLineChange = start;
        for (long address = start; address < end; ) {
            while (!openRanges.isEmpty() && tree.rangeEnd(openRanges.topInt()) <= address) {
                openRanges.popInt();
            }
            for (; nextRange < starts.size() && start + (starts.getLong(nextRange) >>> 32) == address; nextRange++) {
                openRanges.push((int) starts.getLong(nextRange));
            }
            int scope = openRanges.isEmpty() ? 0 : tree.rangeScope(openRanges.topInt());
            boolean newLine = address == nextLineChange;
            if (newLine) {
                advanceLine(resolver, address);
                if (prologueEnd && !prologueSeen) {
                    prologueSeen = true;
                    code.prologueEnd((int) (address - start));
                }
            }
            if (newLine || scope != previousScope) {
                code.line((int) (address - start), tree.getModelScope(scope), file, line, newLine && statement);
            }
            previousScope = scope;
            address = Math.min(nextLineChange, openRanges.isEmpty() ? NO_ADDRESS : tree.rangeEnd(openRanges.topInt()));
            address = Math.min(
                    address, nextRange < starts.size() ? start + (starts.getLong(nextRange) >>> 32) : NO_ADDRESS);
        }
    }

    private void sortRanges(long start, long end) {
        starts.clear();
        boolean sorted = true;
        for (int range = 0; range < tree.rangeCount(); range++) {
            if (tree.rangeScope(range) > 0 && tree.rangeStart(range) < end && tree.rangeEnd(range) > start) {
                long key = (Math.max(start, tree.rangeStart(range)) - start) << 32 | range;
                sorted = sorted && (starts.isEmpty() || starts.topLong() < key);
                starts.add(key);
            }
        }
        if (!sorted) {
            Arrays.sort(starts.elements(), 0, starts.size());
        }
    }

    /** Advances to the row that covers an address. Of several rows there, the last is used, with the flags of all. */
    private void advanceLine(OriginResolver resolver, long address) {
        statement = false;
        prologueEnd = false;
        if (row >= 0) {
            do {
                row++;
            } while (!lines.hasFlag(row, LineTable.END_SEQUENCE) && lines.address(row + 1) == address);
        }
        if (row < 0 || lines.hasFlag(row, LineTable.END_SEQUENCE)) {
            row = lines.findRow(address);
        }
        if (row < 0) {
            int next = lines.findFloorSequence(address) + 1;
            long nextStart = next < lines.sequenceCount() ? lines.address(lines.firstRow(next)) : NO_ADDRESS;
            nextLineChange = nextStart > address ? nextStart : NO_ADDRESS;
            file = null;
            line = 0;
            return;
        }
        for (int same = row;
                same >= 0 && lines.address(same) == address && !lines.hasFlag(same, LineTable.END_SEQUENCE);
                same--) {
            statement |= lines.hasFlag(same, LineTable.STATEMENT);
            prologueEnd |= lines.hasFlag(same, LineTable.PROLOGUE_END);
        }
        file = resolver.resolveFile(lines.file(row));
        line = Math.max(0, lines.line(row));
        nextLineChange = lines.address(row + 1) > address ? lines.address(row + 1) : NO_ADDRESS;
    }
}
