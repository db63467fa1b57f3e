package org.dvalin.formats.elf;

import static org.dvalin.formats.elf.Elf.*;
import static org.dvalin.formats.elf.Elf.ELFCLASS64;
import static org.dvalin.formats.elf.Elf.ELFDATA2LSB;
import static org.dvalin.formats.elf.Elf.ELFMAG;
import static org.dvalin.formats.elf.Elf.EM_AARCH64;
import static org.dvalin.formats.elf.Elf.EM_X86_64;
import static org.dvalin.formats.elf.Elf.ET_CORE;
import static org.dvalin.formats.elf.Elf.GNU_BUILD_ID_SECTION;
import static org.dvalin.formats.elf.Elf.PN_XNUM;
import static org.dvalin.formats.elf.Elf.PT_LOAD;
import static org.dvalin.formats.elf.Elf.SHF_EXECINSTR;
import static org.dvalin.formats.elf.Elf.SHN_XINDEX;
import static org.dvalin.formats.elf.Elf.SHT_NOBITS;
import static org.dvalin.formats.elf.Elf.SHT_NOTE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.ExpansionLimit;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.io.InterningStringTable;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/**
 * A 64-bit little-endian ELF file: its parsed headers, and access to its sections and segments (ELF gABI, "ELF
 * Header"). Thread-safe.
 */
public final class ElfFile implements Closeable {
    public static final int HEADER_SIZE = 64;

    private final Path path;
    private final ByteSource bytes;
    private final Closeable file;
    private final int type;
    private final int machine;
    private final long entry;
    private final long programHeaderOffset;
    private final long sectionHeaderOffset;
    private final int sectionNamesIndex;
    private final List<SectionHeader> sections;
    private final List<ProgramHeader> segments;

    private ElfFile(Path path, ByteSource bytes, Closeable file) {
        this.path = path;
        this.bytes = bytes;
        this.file = file;
        if (!isElf(bytes)) {
            throw new BadInputException(path, "not an ELF file");
        }
        Cursor in = sliceFile("ELF header", 0, HEADER_SIZE).cursor(4);
        if (in.u8() != ELFCLASS64 || in.u8() != ELFDATA2LSB) {
            throw new BadInputException(path, "only 64-bit little-endian ELF files are supported");
        }
        type = in.seek(16).u16();
        machine = in.u16();
        entry = in.skip(4).u64();
        programHeaderOffset = in.u64();
        sectionHeaderOffset = in.u64();
        long segmentCount = in.seek(56).u16();
        long sectionCount = in.skip(2).u16();
        int namesIndex = in.u16();
        // A core file stores its section headers last, and remains usable if they are truncated.
        if (sectionHeaderOffset == 0 || (type == ET_CORE && segmentCount != PN_XNUM)) {
            sectionCount = 0;
        } else {
            // Counts that exceed 16 bits are stored in the first section header (gABI, "Sections").
            Cursor header = sliceFile("section headers", sectionHeaderOffset, SectionHeader.SIZE)
                    .cursor(4);
            SectionHeader first = SectionHeader.read(0, "", header);
            sectionCount = sectionCount == 0 ? first.size() : sectionCount;
            namesIndex = namesIndex == SHN_XINDEX ? first.link() : namesIndex;
            segmentCount = segmentCount == PN_XNUM ? Integer.toUnsignedLong(first.info()) : segmentCount;
        }
        sectionNamesIndex = namesIndex;
        sections = sectionCount == 0 ? List.of() : readSections(sectionHeaderOffset, sectionCount);
        segments = readSegments(segmentCount);
    }

    /**
     * Opens a file and parses its headers.
     *
     * @param path the file
     * @return the open file, which the caller must close
     * @throws BadInputException if the file is missing, unreadable, malformed or not 64-bit little-endian ELF
     * @throws IOException if an I/O error occurs
     */
    public static ElfFile open(Path path) throws IOException {
        InputFile file = InputFile.open(path);
        try {
            return new ElfFile(path, file.bytes(), file);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Parses an ELF file embedded in another, such as the vDSO in a core file. Error messages use {@code name}. */
    public static ElfFile of(Path name, ByteSource bytes) {
        return new ElfFile(name, bytes, () -> {});
    }

    public static boolean isElf(ByteSource bytes) {
        return bytes.size() >= 4 && bytes.cursor().i32() == ELFMAG;
    }

    private List<SectionHeader> readSections(long offset, long count) {
        if (count < 0 || count > bytes().size() || sectionNamesIndex < 0 || sectionNamesIndex >= count) {
            throw new BadInputException(path, "the section count or the index of the section names is corrupt");
        }
        Cursor table = sliceFile("section headers", offset, count * SectionHeader.SIZE)
                .loadIntoMemory()
                .cursor();
        table.seek((long) sectionNamesIndex * SectionHeader.SIZE + 4);
        InterningStringTable names =
                new InterningStringTable(getContents(SectionHeader.read(sectionNamesIndex, "section names", table))
                        .loadIntoMemory());
        ExpansionLimit overlap = new ExpansionLimit(bytes);
        List<SectionHeader> all = new ArrayList<>();
        for (table.seek(0); table.hasMore(); ) {
            SectionHeader section = SectionHeader.read(all.size(), names.getString(table.u32()), table);
            // A truncated section is rejected only when it is read.
            overlap.recordReference(section.index(), section.fileSize() <= bytes.size() ? section.fileSize() : 0);
            all.add(section);
        }
        return List.copyOf(all);
    }

    private List<ProgramHeader> readSegments(long count) {
        Cursor table = sliceFile("program headers", programHeaderOffset, count * ProgramHeader.SIZE)
                .cursor();
        List<ProgramHeader> all = new ArrayList<>();
        while (table.hasMore()) {
            all.add(ProgramHeader.read(table));
        }
        return List.copyOf(all);
    }

    public Path path() {
        return path;
    }

    /** The whole file. */
    public ByteSource bytes() {
        return bytes;
    }

    /** One of the {@code ET_} constants. */
    public int type() {
        return type;
    }

    /** One of the {@code EM_} constants. */
    public int machine() {
        return machine;
    }

    /**
     * Returns the architecture that {@link #machine} denotes.
     *
     * @throws BadInputException if it is neither x86-64 nor AArch64
     */
    public Architecture architecture() {
        return switch (machine) {
            case EM_X86_64 -> Architecture.X86_64;
            case EM_AARCH64 -> Architecture.AARCH64;
            default -> throw new BadInputException(path, "only x86-64 and AArch64 are supported");
        };
    }

    /** Whether {@link #architecture} succeeds. */
    public boolean hasSupportedArchitecture() {
        return machine == EM_X86_64 || machine == EM_AARCH64;
    }

    public long entry() {
        return entry;
    }

    public long programHeaderOffset() {
        return programHeaderOffset;
    }

    public long sectionHeaderOffset() {
        return sectionHeaderOffset;
    }

    public int sectionNamesIndex() {
        return sectionNamesIndex;
    }

    public List<SectionHeader> sections() {
        return sections;
    }

    public List<ProgramHeader> segments() {
        return segments;
    }

    /** Whether this is a separate debug file, which has a binary's headers but none of its code. */
    public boolean isDebugOnly() {
        return sections.stream().anyMatch(s -> (s.flags() & SHF_EXECINSTR) != 0 && s.type() == SHT_NOBITS);
    }

    /** Returns the first section named {@code name} that has data in the file, or null. */
    public @Nullable SectionHeader findSection(String name) {
        for (SectionHeader section : sections) {
            if (section.name().equals(name) && section.fileSize() != 0) {
                return section;
            }
        }
        return null;
    }

    /** Returns the raw bytes of {@code section}, which may be compressed. */
    public ByteSource getContents(SectionHeader section) {
        return section.fileSize() == 0
                ? ByteSource.empty(path + ": " + section.name())
                : sliceFile(section.name(), section.offset(), section.fileSize());
    }

    /** Returns the bytes loaded at {@code address}, or null if no single segment has all of them in this file. */
    public @Nullable ByteSource findLoadedBytes(long address, long size) {
        for (ProgramHeader segment : segments) {
            long start = address - segment.address();
            if (segment.type() == PT_LOAD && start >= 0 && size >= 0 && start <= segment.fileSize() - size) {
                return sliceFile("address 0x" + Long.toHexString(address), segment.offset() + start, size);
            }
        }
        return null;
    }

    /** Reads the {@code SHT_SYMTAB} or {@code SHT_DYNSYM} table in index order; empty if it is absent. */
    public List<ElfSymbol> readSymbols(int tableType) {
        List<ElfSymbol> symbols = new ArrayList<>();
        for (SectionHeader table : sections) {
            if (table.type() == tableType) {
                InterningStringTable names = new InterningStringTable(
                        getContents(getLinkedSection(table)).loadIntoMemory());
                for (Cursor in = getContents(table).cursor(); in.hasMore(); ) {
                    symbols.add(ElfSymbol.read(in, names));
                }
                break;
            }
        }
        return symbols;
    }

    /** Returns the section that {@code sh_link} references. */
    public SectionHeader getLinkedSection(SectionHeader from) {
        if (from.link() < 0 || from.link() >= sections.size()) {
            throw new BadInputException(path + ": " + from.name(), "links to a section that does not exist");
        }
        return sections.get(from.link());
    }

    /** Returns the GNU build id in hexadecimal, or null. */
    public @Nullable String readBuildId() {
        SectionHeader section = findBuildIdSection();
        if (section != null) {
            return ElfNote.findBuildId(getContents(section), section.alignment());
        }
        // A linker script may merge all notes into one section, as that of the vDSO does.
        for (SectionHeader notes : sections) {
            String id = notes.type() == SHT_NOTE && notes.isAllocated()
                    ? ElfNote.findBuildId(getContents(notes), notes.alignment())
                    : null;
            if (id != null) {
                return id;
            }
        }
        return sections.isEmpty() ? ElfNote.findBuildId(bytes, segments) : null;
    }

    /** The note section that has the build id. A linker script may merge it into a section of another name. */
    public @Nullable SectionHeader findBuildIdSection() {
        SectionHeader named = findSection(GNU_BUILD_ID_SECTION);
        for (SectionHeader section : named == null ? sections : List.of(named)) {
            if (section.type() == SHT_NOTE
                    && (named != null || section.isAllocated())
                    && ElfNote.findBuildId(getContents(section), section.alignment()) != null) {
                return section;
            }
        }
        return null;
    }

    /** The build ids that the binary had before dvalin changed its unwind tables, in hexadecimal and oldest first. */
    public List<String> readPreviousBuildIds() {
        SectionHeader section = findSection(ElfNote.PREVIOUS_IDS_SECTION);
        return section == null ? List.of() : ElfNote.readPreviousIds(getContents(section), section.alignment());
    }

    /** The build id and then the previous ones, newest first. Files that share one have the same code at the same addresses. */
    public List<String> readAllBuildIds() {
        List<String> ids = new ArrayList<>();
        readPreviousBuildIds().forEach(id -> ids.add(0, id));
        String current = readBuildId();
        if (current != null) {
            ids.add(0, current);
        }
        return ids;
    }

    private ByteSource sliceFile(String name, long offset, long size) {
        return bytes().slice(path + ": " + name, offset, size);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
