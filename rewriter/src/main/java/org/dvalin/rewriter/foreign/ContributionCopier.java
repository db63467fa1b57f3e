package org.dvalin.rewriter.foreign;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.InitialLength;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.support.BinarySearch;

/** Copies contributions, the length-prefixed tables of a section (DWARF 5 section 7.2.2), on first reference. */
final class ContributionCopier {
    /** Relocates the section offsets in a copied table. */
    @FunctionalInterface
    interface Relocator {
        /**
         * Relocates one table.
         *
         * @param table positioned after the initial length and limited to the table
         * @param shift the output offset minus the input offset
         */
        void relocate(Cursor table, int offsetSize, long shift);
    }

    private final ByteSource section;
    private final ByteSink copy;
    private final Relocator relocator;
    private final LongArrayList starts = new LongArrayList();
    private final LongArrayList ends = new LongArrayList();
    private final Long2IntOpenHashMap outputOffsets = new Long2IntOpenHashMap();
    private final Cursor scanCursor;

    ContributionCopier(ByteSource section, ByteSink copy, Relocator relocator) {
        this.section = section;
        this.copy = copy;
        this.relocator = relocator;
        scanCursor = section.cursor();
    }

    /** Copies the table that contains {@code offset} if necessary, and returns the corresponding output offset. */
    long copyAndMapOffset(long offset) {
        while (scanCursor.position() <= offset && DwarfUnit.skipPadding(scanCursor)) {
            starts.add(scanCursor.position());
            skipTable(scanCursor);
            ends.add(scanCursor.position());
        }
        if (offset < 0 || offset >= scanCursor.position()) {
            throw new BadInputException(section, offset, "the referenced offset is past the end of the section");
        }
        int table = BinarySearch.findFloorIndex(starts.elements(), starts.size(), offset);
        if (table < 0 || offset >= ends.getLong(table)) {
            throw new BadInputException(section, offset, "the referenced offset is not inside a table");
        }
        long start = starts.getLong(table);
        if (!outputOffsets.containsKey(start)) {
            copyTable(start);
        }
        return outputOffsets.get(start) + offset - start;
    }

    private void copyTable(long start) {
        int outputOffset = copy.size();
        outputOffsets.put(start, outputOffset);
        Cursor in = section.cursor(start);
        int offsetSize = skipTable(in);
        long end = in.position();
        copy.bytes(in.seek(start).bytes(end - start));
        relocator.relocate(in.seek(start + (offsetSize == 4 ? 4 : 12)).limit(end), offsetSize, outputOffset - start);
    }

    /** Skips a table, and returns its offset size. */
    static int skipTable(Cursor in) {
        InitialLength length = InitialLength.read(in);
        in.seek(length.end());
        return length.offsetSize();
    }
}
