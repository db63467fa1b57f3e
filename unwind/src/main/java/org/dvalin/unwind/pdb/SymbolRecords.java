package org.dvalin.unwind.pdb;

import org.dvalin.formats.io.Cursor;

/**
 * Iterates over CodeView symbol records, each of which starts with its length and kind ({@code SYMTYPE} in cvinfo.h).
 */
final class SymbolRecords {
    /** Receives a record, with the cursor after its kind and limited to the record. */
    interface Visitor {
        void visit(int kind, Cursor body);
    }

    private SymbolRecords() {}

    /** Visits the records from the cursor's position to its limit. */
    static void forEach(Cursor in, Visitor visitor) {
        long limit = in.limit();
        while (in.hasMore()) {
            long next = in.requireCount(in.u16(), 1) + in.position();
            visitor.visit(in.limit(next).u16(), in);
            in.limit(limit).seek(next);
        }
    }
}
