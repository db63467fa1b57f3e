package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;

/** The loadable part of a binary's copy: its segments and allocated sections, at their offsets in the output. */
final class LoadedImage {
    static final int NOT_FOUND = -1;

    final ElfFile binary;
    final List<ProgramHeader> segments;
    final List<EditedSection> sections = new ArrayList<>();
    long programHeaderOffset;
    /** The end of the bytes after the ELF header that are cleared for a new program header table. */
    long clearedEnd = ElfFile.HEADER_SIZE;

    private final FileChunks chunks;

    /** @param discarded allocated sections whose bytes are not copied */
    LoadedImage(ElfFile binary, List<SectionHeader> discarded) {
        this.binary = binary;
        List<SectionHeader> copied = new ArrayList<>();
        for (SectionHeader header : binary.sections()) {
            if (header.isAllocated()) {
                EditedSection section = new EditedSection(header);
                section.removed = discarded.contains(header);
                sections.add(section);
                if (!section.removed) {
                    copied.add(header);
                }
            }
        }
        segments = new ArrayList<>(binary.segments());
        discarded.stream().mapToLong(SectionHeader::address).sorted().forEach(start -> truncateSegments(start, copied));
        chunks = new FileChunks(binary, segments, copied);
        programHeaderOffset = binary.programHeaderOffset();
        segments.replaceAll(segment -> segment.withDisplacement(chunks.getDisplacement(segment.offset()), 0));
        sections.forEach(section -> section.moveBy(chunks.getDisplacement(section.header.offset()), 0));
    }

    /** Ends each segment that contains {@code address} there, unless a section in {@code copied} follows in it. */
    private void truncateSegments(long address, List<SectionHeader> copied) {
        for (int i = segments.size() - 1; i >= 0; i--) {
            ProgramHeader segment = segments.get(i);
            if (!segment.containsAddress(address)) {
                continue;
            }
            long fileSize = 0;
            long memorySize = 0;
            for (SectionHeader header : copied) {
                if (segment.containsAddress(header.address())) {
                    long end = header.address() + header.size() - segment.address();
                    fileSize = header.fileSize() == 0 ? fileSize : Math.max(fileSize, end);
                    memorySize = Math.max(memorySize, end);
                }
            }
            if (memorySize == 0 && segment.type() == PT_LOAD) {
                segments.remove(i);
            } else if (segment.address() + memorySize <= address) {
                segments.set(i, segment.withSizes(fileSize, memorySize));
            }
        }
    }

    /** Inserts {@code size} bytes at the start of the file. No address changes. */
    void insertAtStart(long size) {
        chunks.shift(size);
        segments.replaceAll(segment -> segment.memorySize() == 0 || segment.type() == PT_GNU_STACK
                ? segment
                : segment.withDisplacement(size, 0));
        sections.forEach(section -> section.moveBy(size, 0));
    }

    /** Adds an allocated section, in the slot of a discarded one of the same name if there is one. */
    EditedSection putSection(String name, int type, long address, long offset, long alignment, ByteSource content) {
        SectionHeader header =
                new SectionHeader(0, name, type, SHF_ALLOC, address, offset, content.size(), 0, 0, alignment, 0);
        EditedSection section = sections.stream()
                .filter(old -> old.removed && old.header.name().equals(name))
                .findFirst()
                .orElse(null);
        if (section == null) {
            section = new EditedSection(header);
            section.newlyLoaded = true;
            sections.add(section);
        }
        section.header = header;
        section.content = content;
        section.removed = false;
        return section;
    }

    ByteSource getContent(EditedSection section) {
        return section.content != null ? section.content : binary.getContents(section.inputHeader);
    }

    int findFirstSegment(int type) {
        return segments.stream().map(ProgramHeader::type).toList().indexOf(type);
    }

    int findLastSegment(int type) {
        return segments.stream().map(ProgramHeader::type).toList().lastIndexOf(type);
    }

    long getFileEnd() {
        long end = Math.max(chunks.getEnd(), clearedEnd);
        for (EditedSection section : sections) {
            if (section.content != null) {
                end = Math.max(end, section.header.offset() + section.content.size());
            }
        }
        return end;
    }

    /** Writes all but the program header table, and leaves the position of {@code out} at the end. */
    void write(FileChannel out) throws IOException {
        chunks.write(out);
        binary.bytes().slice("ELF header", 0, ElfFile.HEADER_SIZE).writeTo(out.position(0));
        new ByteSink().zeros((int) clearedEnd - ElfFile.HEADER_SIZE).writeTo(out);
        for (EditedSection section : sections) {
            if (section.content != null) {
                section.content.writeTo(out.position(section.header.offset()));
            }
        }
        out.position(getFileEnd());
    }

    /** The largest page size of the binary's architecture. */
    static long getPageSize(ElfFile binary) {
        return binary.machine() == EM_AARCH64 ? 1 << 16 : 1 << 12;
    }

    static long alignUp(long value, long alignment) {
        return value + Math.floorMod(-value, Math.max(1, alignment));
    }
}
