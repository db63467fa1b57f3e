package org.dvalin.unwind.pdb;

import static org.dvalin.formats.pe.CodeView.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;

/** The records of a PDB's TPI or IPI stream, by type index. */
final class TypeStreamReader {
    private final ByteSource bytes;
    private final long firstIndex;
    private final IntArrayList offsets = new IntArrayList();

    TypeStreamReader(ByteSource bytes) {
        this.bytes = bytes;
        Cursor in = bytes.cursor(4);
        long headerSize = in.u32();
        firstIndex = in.u32();
        for (in.seek(headerSize); in.hasMore(); in.skip(in.u16())) {
            offsets.add((int) in.position());
        }
    }

    /** A cursor at a record's kind, and limited to the record. */
    Cursor openRecord(long index) {
        if (index < firstIndex || index - firstIndex >= offsets.size()) {
            throw bytes.cursor().error("has no record 0x" + Long.toHexString(index));
        }
        Cursor in = bytes.cursor(offsets.getInt((int) (index - firstIndex)));
        return in.limit(in.u16() + in.position());
    }

    /** The name of a class, a union or a namespace; empty for any other record. */
    String readName(long index) {
        Cursor in = openRecord(index);
        return switch (in.u16()) {
            case LF_STRING_ID -> in.skip(4).string();
            case LF_CLASS, LF_STRUCTURE -> skipNumericLeaf(in.skip(16)).string();
            case LF_UNION -> skipNumericLeaf(in.skip(8)).string();
            default -> "";
        };
    }

    private static Cursor skipNumericLeaf(Cursor in) {
        int leaf = in.u16();
        return in.skip(
                switch (leaf) {
                    case LF_NUMERIC -> 1;
                    case LF_LONG, LF_ULONG -> 4;
                    case LF_QUADWORD, LF_UQUADWORD -> 8;
                    default -> leaf < LF_NUMERIC ? 0 : 2;
                });
    }
}
