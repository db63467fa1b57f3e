package org.dvalin.reader.dwarf;

import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.InterningStringTable;
import org.jspecify.annotations.Nullable;

/** One thread's cursors on the sections of a file, opened lazily. */
final class SectionCursors {
    private static final int SECTION_COUNT = DebugSection.values().length;

    private final DwarfFile file;
    private final @Nullable Cursor[] cursors = new Cursor[SECTION_COUNT];

    /** An offset table has a separate cursor, because in a large unit it is far from the lists that it indexes. */
    private final @Nullable Cursor[] tableCursors = new Cursor[SECTION_COUNT];

    private final @Nullable InterningStringTable[] strings = new InterningStringTable[SECTION_COUNT];

    SectionCursors(DwarfFile file) {
        this.file = file;
    }

    Cursor getCursor(DebugSection section) {
        return getOrOpenCursor(cursors, section);
    }

    /** An entry of a table of addresses or offsets that starts at {@code base}. */
    long readTableEntry(DebugSection section, long base, long index, int size) {
        return getOrOpenCursor(tableCursors, section).seek(base + index * size).unsigned(size);
    }

    String readString(DebugSection section, long offset) {
        InterningStringTable table = strings[section.ordinal()];
        if (table == null) {
            table = file.getStringTable(section);
            strings[section.ordinal()] = table;
        }
        return table.getString(offset, getCursor(section));
    }

    private Cursor getOrOpenCursor(@Nullable Cursor[] cache, DebugSection section) {
        Cursor cursor = cache[section.ordinal()];
        if (cursor == null) {
            cursor = file.getSection(section).cursor();
            cache[section.ordinal()] = cursor;
        }
        return cursor;
    }
}
