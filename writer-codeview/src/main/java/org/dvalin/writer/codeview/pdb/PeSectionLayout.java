package org.dvalin.writer.codeview.pdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dvalin.formats.pe.Pe.*;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;

/**
 * The sections of an image after its DWARF is removed and a debug directory section is added. No RVA changes: Windows
 * requires contiguous sections, so DWARF between other sections is replaced by an uninitialized one.
 */
final class PeSectionLayout {
    /** The name that MinGW's linkers use for the debug directory section. */
    private static final String DEBUG_DIRECTORY_SECTION = ".buildid";

    private static final String GAP_SECTION = ".gap";
    private static final int MAX_FILE_ALIGNMENT = 1 << 16;

    private final PeFile image;
    private final long memoryAlignment;
    private final long fileAlignment;
    private final List<PeSection> sections = new ArrayList<>();
    private final List<ByteSource> contents = new ArrayList<>();
    private final ByteSink longNames = new ByteSink().u32(0);
    private final ByteSink headers = new ByteSink();
    private final long headerSize;
    private long fileEnd;

    PeSectionLayout(PeFile image, int directorySize) {
        this.image = image;
        memoryAlignment = image.readHeaderField(PeFile.SECTION_ALIGNMENT);
        fileAlignment = image.readHeaderField(PeFile.FILE_ALIGNMENT);
        if (Long.bitCount(memoryAlignment) != 1
                || Long.bitCount(fileAlignment) != 1
                || fileAlignment > Math.min(memoryAlignment, MAX_FILE_ALIGNMENT)) {
            throw new BadInputException(image.path(), "the alignment of its sections is not valid");
        }
        List<PeSection> retained = removeDwarfSections();
        PeSection last = retained.get(retained.size() - 1);
        long end = alignUp(last.rva() + last.size(), memoryAlignment);
        int flags = IMAGE_SCN_CNT_INITIALIZED_DATA | IMAGE_SCN_MEM_READ;
        retained.add(new PeSection(0, DEBUG_DIRECTORY_SECTION, directorySize, end, directorySize, 0, flags));
        headerSize = alignUp(
                Math.max(
                        image.readHeaderField(PeFile.SIZE_OF_HEADERS),
                        image.sectionTableOffset() + (long) PeSection.SIZE * retained.size()),
                fileAlignment);
        if (headerSize > retained.get(0).rva() || end + directorySize > Integer.MAX_VALUE) {
            throw new BadInputException(
                    image.path(), "has no header or address space left for a debug directory section");
        }
        fileEnd = headerSize;
        retained.forEach(this::addSection);
        longNames.setU32(0, longNames.size());
    }

    /** Go stores the symbol table in a section. Its symbols become the PDB's public symbols. */
    private static boolean isReplaced(PeSection section) {
        String name = section.name();
        return name.startsWith(".debug_") || name.startsWith(".zdebug_") || name.equals(".symtab");
    }

    private List<PeSection> removeDwarfSections() {
        List<PeSection> retained = new ArrayList<>();
        long gapStart = -1;
        long memoryEnd = 0;
        long stored = 0;
        for (PeSection section : image.sections()) {
            stored += section.fileSize();
            if (section.rva() < memoryEnd || stored > image.bytes().size()) {
                throw new BadInputException(
                        image.path(), "the section " + section.name() + " overlaps another, or is cut off");
            }
            memoryEnd = section.rva() + section.size();
            if (isReplaced(section)) {
                gapStart = gapStart < 0 ? section.rva() : gapStart;
                continue;
            }
            if (gapStart >= 0) {
                int flags = IMAGE_SCN_CNT_UNINITIALIZED_DATA | IMAGE_SCN_MEM_DISCARDABLE | IMAGE_SCN_MEM_READ;
                retained.add(new PeSection(0, GAP_SECTION, section.rva() - gapStart, gapStart, 0, 0, flags));
            }
            gapStart = -1;
            retained.add(section);
        }
        if (retained.isEmpty()) {
            throw new BadInputException(image.path(), "has no sections");
        }
        return retained;
    }

    private void addSection(PeSection old) {
        // Copy the padding too, since signing and packing tools store data there.
        long stored = Math.min(old.rawSize(), alignUp(old.size(), fileAlignment));
        boolean original = old.number() != 0 && stored != 0;
        contents.add(
                original
                        ? image.bytes().slice(image.path() + ": " + old.name(), old.rawOffset(), stored)
                        : ByteSource.empty(old.name()));
        PeSection section = new PeSection(
                sections.size() + 1,
                old.name(),
                old.size(),
                old.rva(),
                alignUp(stored, fileAlignment),
                stored == 0 ? 0 : fileEnd,
                old.characteristics());
        sections.add(section);
        fileEnd += section.rawSize();
        byte[] name = section.name().getBytes(UTF_8);
        if (name.length > IMAGE_SIZEOF_SHORT_NAME) {
            name = ("/" + longNames.size()).getBytes(UTF_8);
            longNames.string(section.name());
        }
        section.write(headers, name);
    }

    static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    /** The output sections. The last one contains the debug directory. */
    List<PeSection> sections() {
        return sections;
    }

    /** For each section, the bytes to copy from the input. */
    List<ByteSource> contents() {
        return contents;
    }

    ByteSink headers() {
        return headers;
    }

    /** The string table, or an empty buffer if no section has a long name. */
    ByteSink longNames() {
        return longNames.size() > 4 ? longNames : new ByteSink();
    }

    long headerSize() {
        return headerSize;
    }

    long imageSize() {
        PeSection last = sections.get(sections.size() - 1);
        return alignUp(last.rva() + last.size(), memoryAlignment);
    }

    long fileEnd() {
        return fileEnd;
    }
}
