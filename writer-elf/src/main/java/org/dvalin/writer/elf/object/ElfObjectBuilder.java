package org.dvalin.writer.elf.object;

import static org.dvalin.formats.elf.Elf.*;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.writer.elf.SectionTable;
import org.dvalin.writer.elf.object.ObjectSection.Rela;
import org.jspecify.annotations.Nullable;

/** Builds a relocatable ELF file, from scratch or from a backend's object, whose section indices are preserved. */
final class ElfObjectBuilder {
    private static final int MAX_FILE_ALIGNMENT = 64;

    final ObjectSymbols symbols = new ObjectSymbols();

    private final int machine;
    private final List<ObjectSection> sections = new ArrayList<>();
    /** The relocation sections, by the index of the section that they apply to. */
    private final Map<Integer, ObjectSection> relocationSections = new HashMap<>();

    private final ObjectSection symbolTable;
    private final ObjectSection sectionNames;

    /** An object with no content. */
    ElfObjectBuilder(int machine) {
        this.machine = machine;
        addSection("", SHT_NULL, 0, 0, 0, 0);
        sectionNames = addSection(".strtab", SHT_STRTAB, 0, 1, 0, 0);
        symbolTable = addSection(".symtab", SHT_SYMTAB, 0, 8, ElfSymbol.SIZE, sectionNames.index());
        symbols.define("", STB_LOCAL, STT_NOTYPE, SHN_UNDEF, 0, 0);
    }

    /** A copy of an object, which must stay open until this is written. */
    ElfObjectBuilder(ElfFile original) {
        machine = original.machine();
        long copied = 0;
        for (SectionHeader header : original.sections()) {
            ObjectSection section = new ObjectSection(header, original.getContents(header));
            sections.add(section);
            copied += section.size();
            if (header.type() == SHT_RELA) {
                relocationSections.put(header.info(), section);
            } else if (header.type() == SHT_REL || copied > original.bytes().size()) {
                throw new BadInputException(original.path() + ": " + header.name(), "the section header is corrupt");
            }
        }
        ObjectSection table = findSectionByType(SHT_SYMTAB);
        if (table == null || table.size() == 0) {
            throw new BadInputException(original.path(), "has no symbol table");
        }
        if (original.getLinkedSection(table.header).type() != SHT_STRTAB
                || sections.get(original.sectionNamesIndex()).header.type() != SHT_STRTAB) {
            throw new BadInputException(original.path(), "the symbol or section name table is not of type SHT_STRTAB");
        }
        symbolTable = table;
        sectionNames = sections.get(original.sectionNamesIndex());
        copySymbols(original);
    }

    private void copySymbols(ElfFile original) {
        ObjectSection extendedIndexSection = findSectionByType(SHT_SYMTAB_SHNDX);
        Cursor extendedIndices = (extendedIndexSection == null
                        ? ByteSource.empty(original.path() + ": .symtab_shndx")
                        : extendedIndexSection.parts.get(0))
                .cursor();
        for (ElfSymbol symbol : original.readSymbols(SHT_SYMTAB)) {
            long section = symbol.section() == SHN_XINDEX
                    ? extendedIndices.seek(4L * symbols.count()).u32()
                    : symbol.section() < SHN_LORESERVE ? symbol.section() : 0;
            if (section >= sections.size()) {
                throw new BadInputException(original.path(), "the section of " + symbol.name() + " does not exist");
            }
            symbols.add(symbol, (int) section);
        }
    }

    int machine() {
        return machine;
    }

    ObjectSection section(int index) {
        return sections.get(index);
    }

    /** The section of this name that is in no group. */
    @Nullable
    ObjectSection findSection(String name) {
        return sections.stream()
                .filter(section -> section.header.name().equals(name) && (section.header.flags() & SHF_GROUP) == 0)
                .findFirst()
                .orElse(null);
    }

    private @Nullable ObjectSection findSectionByType(int type) {
        return sections.stream()
                .filter(section -> section.header.type() == type)
                .findFirst()
                .orElse(null);
    }

    ObjectSection addSection(String name, int type, long flags, int alignment, int entrySize, ByteSource content) {
        ObjectSection section = addSection(name, type, flags, alignment, entrySize, 0);
        section.setContent(content);
        return section;
    }

    private ObjectSection addSection(String name, int type, long flags, int alignment, int entrySize, int link) {
        SectionHeader header =
                new SectionHeader(sections.size(), name, type, flags, 0, 0, 0, link, 0, alignment, entrySize);
        sections.add(new ObjectSection(header, ByteSource.empty(name)));
        return sections.get(header.index());
    }

    void addRelocation(ObjectSection section, long offset, RelocationKind kind, int symbol, long addend) {
        section.relocations.add(new Rela(offset, symbol, kind.getType(machine), addend));
    }

    /** The relocations that the backend's object has for a section. */
    List<Rela> readInputRelocations(int section) {
        ObjectSection table = relocationSections.get(section);
        List<Rela> relocations = new ArrayList<>();
        for (Cursor in = (table == null ? ByteSource.empty("") : table.parts.get(0)).cursor(); in.hasMore(); ) {
            long offset = in.u64();
            int type = in.i32();
            relocations.add(new Rela(offset, requireSymbolIndex(in.u32(), in), type, in.u64()));
        }
        return relocations;
    }

    private int requireSymbolIndex(long symbol, Cursor in) {
        if (symbol < 0 || symbol >= symbols.count()) {
            throw in.error("symbol index " + symbol + " is out of range");
        }
        return (int) symbol;
    }

    /** Writes the object to an empty file. Call it once. */
    void write(FileChannel out) throws IOException {
        ObjectSection symbolNames = sections.get(symbolTable.header.link());
        ByteSink names = new ByteSink().u8(0);
        ObjectSymbols.Encoded encoded = symbols.encode(names);
        symbolNames.setContent(names.asSource("symbol names"));
        symbolTable.setContent(encoded.table().asSource("readSymbols"));
        symbolTable.info = encoded.localCount();
        for (ObjectSection section : List.copyOf(sections)) {
            writeRelocations(section, encoded.indices());
            renumberSymbols(section, encoded.indices());
        }
        ObjectSection extendedIndexSection = findSectionByType(SHT_SYMTAB_SHNDX);
        if (extendedIndexSection == null && sections.size() >= SHN_LORESERVE) {
            extendedIndexSection = addSection(".symtab_shndx", SHT_SYMTAB_SHNDX, 0, 4, 4, symbolTable.index());
        }
        if (extendedIndexSection != null) {
            extendedIndexSection.setContent(encoded.extendedIndices().asSource("wide section indices"));
        }
        writeSections(out, sectionNames == symbolNames ? names : new ByteSink().u8(0));
    }

    private void writeRelocations(ObjectSection target, int[] indices) {
        List<Rela> relocations = readInputRelocations(target.index());
        relocations.addAll(target.relocations);
        if (relocations.isEmpty()) {
            return;
        }
        ObjectSection table = relocationSections.get(target.index());
        if (table == null) {
            table = addSection(
                    ".rela" + target.header.name(), SHT_RELA, SHF_INFO_LINK, 8, Rela.SIZE, symbolTable.index());
            table.info = target.index();
        }
        ByteSink bytes = new ByteSink();
        for (Rela rela : relocations) {
            bytes.u64(rela.offset()).u32(rela.type()).u32(indices[rela.symbol()]);
            bytes.u64(rela.addend());
        }
        table.setContent(bytes.asSource(table.header.name()));
    }

    /**
     * Updates the symbol indices in group and address-significance sections, since added local symbols shift the global
     * ones.
     */
    private void renumberSymbols(ObjectSection section, int[] indices) {
        Cursor in = section.parts.get(0).cursor();
        if (section.header.type() == SHT_GROUP) {
            section.info = indices[requireSymbolIndex(section.info, in)];
        } else if (section.header.type() == SHT_LLVM_ADDRSIG && section.header.link() != 0) {
            ByteSink renumbered = new ByteSink();
            while (in.hasMore()) {
                renumbered.uleb(indices[requireSymbolIndex(in.uleb(), in)]);
            }
            section.setContent(renumbered.asSource(section.header.name()));
        }
    }

    private void writeSections(FileChannel out, ByteSink names) throws IOException {
        int[] nameOffsets = sections.stream()
                .mapToInt(section -> SectionTable.addName(names, section.header.name()))
                .toArray();
        sectionNames.setContent(names.asSource("section names"));
        SectionTable counts = new SectionTable(sections.size(), sectionNames.index());
        ByteSink table = counts.beginTable(0);
        long offset = ElfFile.HEADER_SIZE;
        for (ObjectSection section : sections.subList(1, sections.size())) {
            SectionHeader inputHeader = section.header;
            offset += Math.floorMod(-offset, Math.max(1, Math.min(inputHeader.alignment(), MAX_FILE_ALIGNMENT)));
            out.position(offset);
            for (ByteSource part : section.parts) {
                part.writeTo(out);
            }
            long size = inputHeader.type() == SHT_NOBITS ? inputHeader.size() : section.size();
            new SectionHeader(
                            inputHeader.index(),
                            inputHeader.name(),
                            inputHeader.type(),
                            inputHeader.flags(),
                            inputHeader.address(),
                            offset,
                            size,
                            inputHeader.link(),
                            section.info,
                            inputHeader.alignment(),
                            inputHeader.entrySize())
                    .write(table, nameOffsets[inputHeader.index()]);
            offset += section.size();
        }
        offset += Math.floorMod(-offset, 8);
        table.writeTo(out.position(offset));
        // GNU ld honors SHF_GNU_RETAIN only in an object with ELFOSABI_GNU.
        ByteSink header = new ByteSink().u32(ELFMAG).u8(ELFCLASS64).u8(ELFDATA2LSB);
        header.u8(EV_CURRENT).u8(ELFOSABI_GNU).zeros(8).u16(ET_REL).u16(machine).u32(EV_CURRENT);
        header.u64(0).u64(0).u64(offset).u32(0).u16(ElfFile.HEADER_SIZE).u16(0).u16(0);
        counts.writeCounts(header.u16(SectionHeader.SIZE)).writeTo(out.position(0));
    }
}
