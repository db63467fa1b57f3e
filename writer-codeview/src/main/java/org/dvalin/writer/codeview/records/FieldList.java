package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.dvalin.formats.io.ByteSink;

/** Builds the {@code LF_FIELDLIST} of one class at a time, split into as many records as needed. */
final class FieldList {
    /** A segment also has its header and an {@code LF_INDEX}. */
    private static final int MAX_SEGMENT = RecordSink.MAX_RECORD_SIZE - 12;

    private final ByteSink members = new ByteSink();
    private final IntArrayList segmentStarts = IntArrayList.of(0);
    private int memberStart;

    /** Starts a member. The caller writes its fields to the returned sink. */
    ByteSink add(int leaf) {
        endMember();
        return members.u16(leaf);
    }

    private void endMember() {
        TypeRecords.pad(members);
        if (members.size() - segmentStarts.getInt(segmentStarts.size() - 1) > MAX_SEGMENT) {
            segmentStarts.add(memberStart);
        }
        memberStart = members.size();
    }

    /**
     * Writes and clears the list. A record may reference only earlier records, so the last segment is written first.
     */
    int writeTo(TypeRecords records) {
        endMember();
        byte[] all = members.asBuffer().array();
        int next = T_NOTYPE;
        int end = members.size();
        for (int segment = segmentStarts.size() - 1; segment >= 0; segment--) {
            int start = segmentStarts.getInt(segment);
            ByteSink out = records.begin(LF_FIELDLIST).bytes(all, start, end - start);
            if (next != T_NOTYPE) {
                out.u32(LF_INDEX).u32(next);
            }
            next = records.end();
            end = start;
        }
        members.clear();
        segmentStarts.size(1);
        memberStart = 0;
        return next;
    }
}
