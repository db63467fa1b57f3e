package org.dvalin.formats.elf;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.Cursor;

/** An {@code Elf64_Shdr} with its index and resolved name (ELF gABI, "Sections"). */
public record SectionHeader(
        int index,
        String name,
        int type,
        long flags,
        long address,
        long offset,
        long size,
        int link,
        int info,
        long alignment,
        long entrySize) {

    public static final int SIZE = 64;

    /** Reads the fields that follow {@code sh_name}. */
    static SectionHeader read(int index, String name, Cursor in) {
        return new SectionHeader(
                index, name, in.i32(), in.u64(), in.u64(), in.u64(), in.u64(), in.i32(), in.i32(), in.u64(), in.u64());
    }

    public void write(ByteSink out, int nameOffset) {
        out.u32(nameOffset).u32(type).u64(flags).u64(address).u64(offset).u64(size);
        out.u32(link).u32(info).u64(alignment).u64(entrySize);
    }

    public boolean isAllocated() {
        return (flags & Elf.SHF_ALLOC) != 0;
    }

    /** Whether the section is executable and contains the address {@code target}. */
    public boolean hasCodeAt(long target) {
        return (flags & Elf.SHF_EXECINSTR) != 0 && Long.compareUnsigned(target - address, size) < 0;
    }

    public boolean isCompressed() {
        return (flags & Elf.SHF_COMPRESSED) != 0;
    }

    /** The size of the section in the file, in bytes. */
    public long fileSize() {
        return type == Elf.SHT_NOBITS || type == Elf.SHT_NULL ? 0 : size;
    }

    public SectionHeader withLocation(long newAddress, long newOffset, long newSize) {
        return new SectionHeader(
                index, name, type, flags, newAddress, newOffset, newSize, link, info, alignment, entrySize);
    }

    public SectionHeader withIndex(int newIndex) {
        return new SectionHeader(newIndex, name, type, flags, address, offset, size, link, info, alignment, entrySize);
    }
}
