package org.dvalin.formats.elf;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.Cursor;

/** An {@code Elf64_Phdr} (ELF gABI, "Program Header"). */
public record ProgramHeader(
        int type,
        int flags,
        long offset,
        long address,
        long physicalAddress,
        long fileSize,
        long memorySize,
        long alignment) {

    public static final int SIZE = 56;

    public static ProgramHeader read(Cursor in) {
        return new ProgramHeader(in.i32(), in.i32(), in.u64(), in.u64(), in.u64(), in.u64(), in.u64(), in.u64());
    }

    public void write(ByteSink out) {
        out.u32(type).u32(flags).u64(offset).u64(address).u64(physicalAddress);
        out.u64(fileSize).u64(memorySize).u64(alignment);
    }

    public boolean containsAddress(long target) {
        return Long.compareUnsigned(target - address, memorySize) < 0;
    }

    public ProgramHeader withDisplacement(long offsetDelta, long addressDelta) {
        return new ProgramHeader(
                type,
                flags,
                offset + offsetDelta,
                address + addressDelta,
                physicalAddress + addressDelta,
                fileSize,
                memorySize,
                alignment);
    }

    public ProgramHeader withSizes(long newFileSize, long newMemorySize) {
        return new ProgramHeader(type, flags, offset, address, physicalAddress, newFileSize, newMemorySize, alignment);
    }

    public ProgramHeader withAlignment(long newAlignment) {
        return new ProgramHeader(type, flags, offset, address, physicalAddress, fileSize, memorySize, newAlignment);
    }
}
