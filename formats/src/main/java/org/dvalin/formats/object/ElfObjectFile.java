package org.dvalin.formats.object;

import static org.dvalin.formats.elf.Elf.PF_X;
import static org.dvalin.formats.elf.Elf.PT_LOAD;
import static org.dvalin.formats.elf.Elf.SHF_EXECINSTR;
import static org.dvalin.formats.elf.Elf.SHT_DYNSYM;
import static org.dvalin.formats.elf.Elf.SHT_NULL;
import static org.dvalin.formats.elf.Elf.SHT_RELA;
import static org.dvalin.formats.elf.Elf.SHT_SYMTAB;
import static org.dvalin.formats.elf.Elf.STB_LOCAL;
import static org.dvalin.formats.elf.Elf.STT_FILE;
import static org.dvalin.formats.elf.Elf.STT_SECTION;
import static org.dvalin.formats.elf.Elf.STT_TLS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/** The {@link ObjectFile} view of an ELF file. */
final class ElfObjectFile implements ObjectFile {
    private final ElfFile file;
    private final List<Segment> segments;

    ElfObjectFile(ElfFile file) {
        this.file = file;
        segments = file.segments().stream()
                .filter(header -> header.type() == PT_LOAD)
                .map(header ->
                        new Segment(header.address(), header.offset(), header.fileSize(), (header.flags() & PF_X) != 0))
                .toList();
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public Format format() {
        return Format.ELF;
    }

    @Override
    public Architecture architecture() {
        return file.architecture();
    }

    @Override
    public ByteSource bytes() {
        return file.bytes();
    }

    @Override
    public List<Section> sections() {
        return file.sections().stream()
                .filter(header -> header.type() != SHT_NULL)
                .map(header -> new Section(
                        header.name(),
                        header.address(),
                        header.size(),
                        header.offset(),
                        header.fileSize(),
                        (header.flags() & SHF_EXECINSTR) != 0))
                .toList();
    }

    @Override
    public List<Segment> segments() {
        return segments;
    }

    @Override
    public List<Symbol> symbols() {
        // .symtab is a superset of .dynsym.
        List<ElfSymbol> table = file.readSymbols(SHT_SYMTAB);
        return (table.isEmpty() ? file.readSymbols(SHT_DYNSYM) : table)
                .stream()
                        .filter(symbol -> symbol.isDefined() && !symbol.name().isEmpty())
                        .filter(symbol ->
                                symbol.type() != STT_FILE && symbol.type() != STT_SECTION && symbol.type() != STT_TLS)
                        .map(symbol ->
                                new Symbol(symbol.name(), symbol.value(), symbol.size(), symbol.binding() != STB_LOCAL))
                        .toList();
    }

    @Override
    public @Nullable String buildId() {
        return file.readBuildId();
    }

    @Override
    public long readPointer(long address) {
        for (SectionHeader section : file.sections()) {
            if (section.type() == SHT_RELA && section.isAllocated()) {
                // Elf64_Rela (gABI, "Relocation")
                for (Cursor in = file.getContents(section).cursor(); in.hasMore(); in.skip(16)) {
                    if (in.u64() == address) {
                        return resolveRelocation(in.skip(4).u32(), in.u64());
                    }
                }
            }
        }
        return ObjectFile.super.readPointer(address);
    }

    /** A RELATIVE relocation has no symbol, and a 64-bit absolute one adds the value of its symbol. */
    private long resolveRelocation(long symbolIndex, long addend) {
        if (symbolIndex == 0) {
            return addend;
        }
        List<ElfSymbol> symbols = file.readSymbols(SHT_DYNSYM);
        ElfSymbol symbol = symbolIndex < symbols.size() ? symbols.get((int) symbolIndex) : null;
        return symbol != null && symbol.isDefined() ? symbol.value() + addend : 0;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
