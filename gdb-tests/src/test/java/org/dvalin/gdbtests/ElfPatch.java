package org.dvalin.gdbtests;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;

/** Patches a linked file into states that a linker cannot produce, or only by writing gigabytes. */
final class ElfPatch {
    private static final int E_SHOFF = 0x28;
    private static final int SH_OFFSET = 0x18;

    private final Path path;
    private final ByteBuffer bytes;

    ElfPatch(Path path) throws IOException {
        this.path = path;
        bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns a writable view of the section {@code name}. */
    ByteBuffer getSectionBytes(String name) throws IOException {
        SectionHeader section = getSectionHeader(name);
        return bytes.slice((int) section.offset(), (int) section.size()).order(ByteOrder.LITTLE_ENDIAN);
    }

    Path save() throws IOException {
        return Files.write(path, bytes.array());
    }

    /** Saves a sparse file with the section {@code name} moved to the end and padded with zeros on both sides. */
    Path saveSparse(String name, long leadingZeroCount, long trailingZeroCount) throws IOException {
        ByteBuffer content = getSectionBytes(name);
        long size = leadingZeroCount + content.capacity() + trailingZeroCount;
        int header = (int) bytes.getLong(E_SHOFF) + getSectionHeader(name).index() * SectionHeader.SIZE;
        bytes.putLong(header + SH_OFFSET, bytes.capacity()).putLong(header + SH_OFFSET + Long.BYTES, size);
        try (FileChannel file = FileChannel.open(save(), WRITE)) {
            file.write(content, bytes.capacity() + leadingZeroCount);
            file.write(ByteBuffer.allocate(1), bytes.capacity() + size);
        }
        return path;
    }

    private SectionHeader getSectionHeader(String name) throws IOException {
        try (ElfFile elf = ElfFile.open(path)) {
            return elf.findSection(name);
        }
    }
}
