package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.writer.elf.SectionTable;

/** Lays out and writes the file that an {@link ElfEditor} describes. */
final class ElfCopyWriter {
    private static final int FIRST_PAGE = 4096;

    private final ElfEditor editor;
    private final ElfFile original;
    private final boolean debugOnly;
    private final FileChannel out;
    private final List<EditedSection> sections;
    /** In a debug file, the end of the headers and of the notes that have the same offset as in the binary. */
    private long headersEnd;

    ElfCopyWriter(ElfEditor editor, ElfFile original, boolean debugOnly, FileChannel out) {
        this.editor = editor;
        this.original = original;
        this.debugOnly = debugOnly;
        this.out = out;
        sections = editor.sections();
    }

    void write() throws IOException {
        int[] newIndex = renumberSections();
        List<EditedSection> retained =
                getOutputOrder().stream().filter(section -> !section.removed).toList();
        int[] nameOffsets = rebuildNames(retained);
        LoadedImage image = editor.getLoadedImage();
        if (image == null) {
            writeDebugFileHeaders(retained);
        } else {
            image.write(out);
        }

        SectionTable counts = new SectionTable(retained.size(), newIndex[original.sectionNamesIndex()]);
        long[] addressDeltas = sections.stream()
                .mapToLong(section -> section.header.address() - section.inputHeader.address())
                .toArray();
        ByteSink table = counts.beginTable(retained.get(0).header.info());
        for (int i = 1; i < retained.size(); i++) {
            writeSection(retained.get(i), newIndex, addressDeltas).write(table, nameOffsets[i]);
        }
        long tableOffset = padToAlignment(8);
        table.writeTo(out);
        if (!debugOnly) {
            getTrailingData().writeTo(out);
        }

        long programHeaderOffset = image == null ? ElfFile.HEADER_SIZE : image.programHeaderOffset;
        new ByteSink().u64(programHeaderOffset).u64(tableOffset).writeTo(out.position(0x20));
        new ByteSink().u16(Math.min(editor.segments().size(), PN_XNUM)).writeTo(out.position(0x38));
        counts.writeCounts(new ByteSink()).writeTo(out.position(0x3c));
        ByteSink programHeaders = new ByteSink();
        editor.segments().forEach(segment -> (image == null ? dropContent(segment) : segment).write(programHeaders));
        programHeaders.writeTo(out.position(programHeaderOffset));
    }

    private void writeDebugFileHeaders(List<EditedSection> retained) throws IOException {
        original.bytes().slice("ELF header", 0, ElfFile.HEADER_SIZE).writeTo(out);
        headersEnd = getProgramHeadersEnd();
        for (EditedSection section : retained) {
            if (isLeadingNote(section.header)) {
                editor.getContent(section).writeTo(out.position(section.header.offset()));
                headersEnd = Math.max(headersEnd, out.position());
            }
        }
        out.position(headersEnd);
    }

    private long getProgramHeadersEnd() {
        return ElfFile.HEADER_SIZE + (long) editor.segments().size() * ProgramHeader.SIZE;
    }

    private boolean isLeadingNote(SectionHeader header) {
        return header.isAllocated()
                && header.type() == SHT_NOTE
                && header.offset() >= getProgramHeadersEnd()
                && header.offset() < FIRST_PAGE;
    }

    /** New allocated sections follow the existing ones, as strip tools expect. */
    private List<EditedSection> getOutputOrder() {
        List<EditedSection> order = new ArrayList<>();
        int afterLoaded = 1;
        for (EditedSection section : sections) {
            order.add(section.newlyLoaded ? afterLoaded++ : order.size(), section);
            afterLoaded = section.header.isAllocated() && !section.newlyLoaded ? order.size() : afterLoaded;
        }
        return order;
    }

    /** A debug file's segments retain their addresses, which tools match with the binary's, but have no content. */
    private ProgramHeader dropContent(ProgramHeader segment) {
        long size = Math.max(0, Math.min(segment.fileSize(), headersEnd - segment.offset()));
        long offset = size == 0 ? segment.offset() % Math.max(1, segment.alignment()) : segment.offset();
        return segment.withDisplacement(offset - segment.offset(), 0).withSizes(size, segment.memorySize());
    }

    /**
     * Dynamic symbols contain the indices of allocated sections, so a removed section before one of those becomes
     * SHT_NULL.
     */
    private int[] renumberSections() {
        int lastLoaded = 0;
        for (EditedSection section : sections) {
            SectionHeader header = section.header;
            lastLoaded = header.isAllocated() && !section.newlyLoaded && !section.removed ? header.index() : lastLoaded;
            if (header.type() == SHT_RELA && !header.isAllocated() && editor.isValidIndex(header.info())) {
                EditedSection target = sections.get(header.info());
                section.removed |= target.removed || (target.content != null && !target.header.isAllocated());
            }
        }
        sections.get(original.sectionNamesIndex()).removed = false;
        int[] newIndex = new int[sections.size()];
        int count = 0;
        for (EditedSection section : getOutputOrder()) {
            int index = section.header.index();
            if (section.removed && index <= lastLoaded) {
                section.header = new SectionHeader(index, "", SHT_NULL, 0, 0, 0, 0, 0, 0, 0, 0);
                section.content = null;
                section.removed = false;
            }
            newIndex[index] = section.removed ? 0 : count++;
        }
        return newIndex;
    }

    private int[] rebuildNames(List<EditedSection> retained) {
        int index = original.sectionNamesIndex();
        EditedSection table = sections.get(index);
        boolean isSharedWithSymbols =
                retained.stream().anyMatch(s -> s.header.index() != 0 && s.header.link() == index);
        ByteSink names = new ByteSink();
        if (isSharedWithSymbols) {
            names.bytes(editor.getContent(table).toArray());
        } else {
            names.u8(0);
        }
        int[] offsets = retained.stream()
                .mapToInt(section -> SectionTable.addName(names, section.header.name()))
                .toArray();
        table.content = names.asSource(table.header.name());
        return offsets;
    }

    private SectionHeader writeSection(EditedSection section, int[] newIndex, long[] addressDeltas) throws IOException {
        SectionHeader inputHeader = section.header;
        boolean isWritten = editor.isDebugFile() ? isLeadingNote(inputHeader) : inputHeader.isAllocated();
        ByteSource content = null;
        if (inputHeader.type() == SHT_SYMTAB && !inputHeader.isAllocated()) {
            content = SectionIndexMapper.mapSymbols(editor.getContent(section), newIndex, addressDeltas);
        } else if (!isWritten && inputHeader.type() != SHT_NOBITS && inputHeader.type() != SHT_NULL) {
            content = editor.getContent(section);
        }
        long offset = inputHeader.offset();
        if (content != null) {
            if (inputHeader.alignment() < 0 || inputHeader.alignment() > 1 << 24) {
                throw new BadInputException(
                        original.path() + ": " + inputHeader.name(), "invalid sh_addralign " + inputHeader.alignment());
            }
            offset = padToAlignment(inputHeader.alignment());
            content.writeTo(out);
        }

        return new SectionHeader(
                newIndex[inputHeader.index()],
                inputHeader.name(),
                inputHeader.type(),
                inputHeader.flags(),
                inputHeader.address(),
                offset,
                content != null ? content.size() : inputHeader.size(),
                SectionIndexMapper.mapLink(inputHeader, newIndex),
                SectionIndexMapper.mapInfo(inputHeader, newIndex),
                inputHeader.alignment(),
                inputHeader.entrySize());
    }

    /** Returns the data after everything that the headers describe, such as an appended archive. */
    private ByteSource getTrailingData() {
        long end = original.sectionHeaderOffset() + (long) original.sections().size() * SectionHeader.SIZE;
        end = Math.max(
                end, original.programHeaderOffset() + (long) original.segments().size() * ProgramHeader.SIZE);
        for (ProgramHeader segment : original.isDebugOnly() ? List.<ProgramHeader>of() : original.segments()) {
            end = segment.fileSize() == 0 ? end : Math.max(end, segment.offset() + segment.fileSize());
        }
        for (SectionHeader header : original.sections()) {
            end = header.fileSize() == 0 ? end : Math.max(end, header.offset() + header.size());
        }
        return original.bytes()
                .slice(original.path().toString(), end, original.bytes().size() - end);
    }

    private long padToAlignment(long alignment) throws IOException {
        new ByteSink()
                .zeros((int) Math.floorMod(-out.position(), Math.max(1, alignment)))
                .writeTo(out);
        return out.position();
    }
}
