package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import org.dvalin.emitter.LinkageNames;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Code;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.jspecify.annotations.Nullable;

/** Adds a linked file's methods to {@code .symtab}, which profilers use for symbolization (gABI, "Symbol Table"). */
public final class MethodSymbols {
    private MethodSymbols() {}

    /** Adds a symbol for each code range that has none, and returns the number added. */
    public static int addTo(ElfEditor editor, Program program) {
        EditedSection table = findSymbolTable(editor);
        ByteSink symbols = new ByteSink();
        ByteSink names = new ByteSink();
        if (table == null) {
            symbols.zeros(ElfSymbol.SIZE);
            names.u8(0);
        } else {
            symbols.bytes(editor.getContent(table).toArray());
            names.bytes(editor.getContent(editor.getLinkedSection(table)).toArray());
        }
        LongSet symbolAddresses = readFunctionAddresses(symbols.asSource(
                table == null ? ".symtab" : editor.getContent(table).name()));
        int addedCount = 0;
        for (Code code : program.code()) {
            long address = code.address().offset();
            int section = symbolAddresses.contains(address) ? SHN_UNDEF : findSectionIndex(editor.sections(), address);
            if (section != SHN_UNDEF) {
                Method method = code.method();
                String name = LinkageNames.of(method.signature(), program);
                // Local symbols must come first, which would renumber the symbols that relocations reference.
                new ElfSymbol(name, STB_GLOBAL << 4 | STT_FUNC, 0, section, address, code.size())
                        .write(symbols, names.size());
                names.string(name);
                addedCount++;
            }
        }
        if (addedCount == 0) {
            return 0;
        }
        if (table == null) {
            table = editor.putSection(".symtab", symbols.asSource(".symtab"), 0, Long.BYTES, ElfSymbol.SIZE);
            EditedSection strings = editor.putSection(".strtab", names.asSource(".strtab"), 0, 1, 0);
            strings.setTypeAndLinks(SHT_STRTAB, 0, 0);
            int firstGlobal = 1;
            table.setTypeAndLinks(SHT_SYMTAB, strings.header.index(), firstGlobal);
        }
        table.content = symbols.asSource(".symtab");
        editor.getLinkedSection(table).content = names.asSource(".strtab");
        return addedCount;
    }

    private static @Nullable EditedSection findSymbolTable(ElfEditor editor) {
        for (EditedSection section : editor.sections()) {
            if (section.header.type() == SHT_SYMTAB && !section.removed) {
                return section;
            }
        }
        return null;
    }

    private static LongSet readFunctionAddresses(ByteSource symbols) {
        LongSet addresses = new LongOpenHashSet();
        for (Cursor in = symbols.cursor(); in.hasMore(); ) {
            ElfSymbol symbol = new ElfSymbol("", in.skip(4).u8(), in.u8(), in.u16(), in.u64(), in.u64());
            if (symbol.type() == STT_FUNC && symbol.isDefined()) {
                addresses.add(symbol.value());
            }
        }
        return addresses;
    }

    private static int findSectionIndex(List<EditedSection> sections, long address) {
        for (EditedSection section : sections) {
            SectionHeader header = section.header;
            if (header.hasCodeAt(address)) {
                return header.index() < SHN_LORESERVE ? header.index() : SHN_ABS;
            }
        }
        return SHN_UNDEF;
    }
}
