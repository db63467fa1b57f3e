package org.dvalin.formats.elf;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.InterningStringTable;

/** An {@code Elf64_Sym} with its name resolved (ELF gABI, "Symbol Table"). */
public record ElfSymbol(String name, int info, int other, int section, long value, long size) {
    public static final int SIZE = 24;

    static ElfSymbol read(Cursor in, InterningStringTable names) {
        return new ElfSymbol(names.getString(in.u32()), in.u8(), in.u8(), in.u16(), in.u64(), in.u64());
    }

    public void write(ByteSink out, int nameOffset) {
        out.u32(nameOffset).u8(info).u8(other).u16(section).u64(value).u64(size);
    }

    /** One of the {@code STT_} constants. */
    public int type() {
        return info & 0xf;
    }

    /** One of the {@code STB_} constants. */
    public int binding() {
        return info >>> 4;
    }

    public boolean isDefined() {
        return section != Elf.SHN_UNDEF;
    }
}
