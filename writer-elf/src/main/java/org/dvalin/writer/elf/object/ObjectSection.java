package org.dvalin.writer.elf.object;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;

/** A section of an object being written. Its header's offset, and its size if it has bytes, are set at the end. */
final class ObjectSection {
    /** An {@code Elf64_Rela}, whose symbol is a handle of the {@link ObjectSymbols}. */
    record Rela(long offset, int symbol, int type, long addend) {
        static final int SIZE = 24;
    }

    final SectionHeader header;
    final List<ByteSource> parts = new ArrayList<>();
    /** The added relocations. The backend's remain in the content of their relocation section. */
    final List<Rela> relocations = new ArrayList<>();

    int info;

    ObjectSection(SectionHeader header, ByteSource content) {
        this.header = header;
        info = header.info();
        parts.add(content);
    }

    int index() {
        return header.index();
    }

    long size() {
        return parts.stream().mapToLong(ByteSource::size).sum();
    }

    void setContent(ByteSource content) {
        parts.clear();
        parts.add(content);
    }
}
