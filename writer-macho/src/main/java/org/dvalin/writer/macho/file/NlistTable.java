package org.dvalin.writer.macho.file;

import org.dvalin.formats.io.ByteSink;

/** Encodes {@code nlist_64} entries and their string table ({@code mach-o/nlist.h}). */
public final class NlistTable {
    private static final int ENTRY_SIZE = 16;

    private final ByteSink entries = new ByteSink();
    private final ByteSink strings = new ByteSink().u8(0);

    /** Appends a symbol and returns its index. {@code section} starts at 1, and is 0 for an undefined symbol. */
    public int add(String name, int type, int section, long value) {
        entries.u32(strings.size()).u8(type).u8(section).u16(0).u64(value);
        strings.string(name);
        return getCount() - 1;
    }

    public int getCount() {
        return entries.size() / ENTRY_SIZE;
    }

    /** Returns the entries, followed by the strings. */
    public ByteSink encode() {
        return new ByteSink().bytes(entries).bytes(strings.align(Long.BYTES));
    }

    /** Returns the body of {@code LC_SYMTAB}, for the result of {@link #encode} at {@code fileOffset}. */
    public ByteSink encodeCommand(long fileOffset) {
        ByteSink body = new ByteSink().u32(fileOffset).u32(getCount());
        return body.u32(fileOffset + entries.size())
                .u32(strings.align(Long.BYTES).size());
    }
}
