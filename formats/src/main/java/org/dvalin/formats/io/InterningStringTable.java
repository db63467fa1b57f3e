package org.dvalin.formats.io;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A string table indexed by offset. A long string is decoded once, however many entries reference it. Thread-safe. */
public final class InterningStringTable {
    private final ByteSource table;
    private final Map<Long, String> longStrings = new ConcurrentHashMap<>();

    /** Needed because every suffix of a long string is a distinct string. */
    private final ExpansionLimit limit;

    public InterningStringTable(ByteSource table) {
        this.table = table;
        limit = new ExpansionLimit(table);
    }

    public String getString(long offset) {
        return getString(offset, table.cursor());
    }

    /** Reads the string at {@code offset} with the caller's cursor on the table. */
    public String getString(long offset, Cursor in) {
        String text = in.seek(offset).readShortString(ExpansionLimit.MAX_UNCOUNTED_LENGTH);
        return text != null ? text : internLongString(offset, in);
    }

    private String internLongString(long offset, Cursor in) {
        return longStrings.computeIfAbsent(offset, first -> {
            String text = in.string();
            limit.recordReference(offset, in.position() - offset);
            return text;
        });
    }
}
