package org.dvalin.formats.pe;

import static org.dvalin.formats.pe.Pe.IMAGE_DIRECTORY_ENTRY_EXPORT;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.InterningStringTable;

/** Reads an image's COFF symbol table and export table (PE/COFF, "COFF Symbol Table" and "The .edata Section"). */
final class PeSymbolReader {
    private PeSymbolReader() {}

    static List<PeSymbol> readAll(PeFile image) {
        List<PeSymbol> symbols = readSymbolTable(image);
        if (image.getDirectory(IMAGE_DIRECTORY_ENTRY_EXPORT).size() != 0) {
            readExports(image, symbols);
        }
        return symbols;
    }

    static List<PeSymbol> readSymbolTable(PeFile image) {
        List<PeSymbol> symbols = new ArrayList<>();
        if (image.getSymbolTable().isEmpty()) {
            return symbols;
        }
        InterningStringTable names =
                new InterningStringTable(image.getStringTable().loadIntoMemory());
        List<PeSection> sections = image.sections();
        for (Cursor in = image.getSymbolTable().cursor().limit(image.getSymbolRecordsSize()); in.hasMore(); ) {
            CoffSymbol symbol = CoffSymbol.read(in, names);
            if (symbol.isFunctionOrData() && symbol.section() >= 1 && symbol.section() <= sections.size()) {
                long rva = sections.get(symbol.section() - 1).rva() + symbol.value();
                symbols.add(new PeSymbol(symbol.name(), rva, symbol.isExternal()));
            }
        }
        return symbols;
    }

    private static void readExports(PeFile image, List<PeSymbol> symbols) {
        PeFile.Directory table = image.getDirectory(IMAGE_DIRECTORY_ENTRY_EXPORT);
        Cursor in = image.getDirectoryContents(IMAGE_DIRECTORY_ENTRY_EXPORT).cursor(20);
        long addressCount = in.u32();
        long nameCount = in.u32();
        Cursor addresses =
                image.requireBytesAt(in.u32(), 4 * addressCount, "exports").cursor();
        Cursor names =
                image.requireBytesAt(in.u32(), 4 * nameCount, "exported names").cursor();
        Cursor ordinals =
                image.requireBytesAt(in.u32(), 2 * nameCount, "ordinals").cursor();
        InterningStringTable strings = new InterningStringTable(image.bytes());
        Cursor text = image.bytes().cursor();
        while (names.hasMore()) {
            long name = names.u32();
            PeSection section = image.findSectionAt(name);
            long rva = addresses.seek(4L * ordinals.u16()).u32();
            boolean forwarded = rva >= table.rva() && rva - table.rva() < table.size();
            if (section != null && name - section.rva() < section.fileSize() && !forwarded) {
                symbols.add(
                        new PeSymbol(strings.getString(section.rawOffset() + name - section.rva(), text), rva, true));
            }
        }
    }
}
