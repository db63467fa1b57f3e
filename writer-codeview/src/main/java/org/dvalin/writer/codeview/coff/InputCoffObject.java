package org.dvalin.writer.codeview.coff;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.dvalin.formats.pe.Pe.*;

import java.io.IOException;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.pe.PeSection;

/**
 * An assembler's or compiler's object, copied to the start of the output with its section numbers and symbol indices
 * preserved.
 */
final class InputCoffObject {
    private final ByteSource file;
    private final ByteSource headers;
    private final ByteSource symbols;
    private final ByteSource strings;

    InputCoffObject(ByteSource file) {
        this.file = file;
        Cursor in = file.cursor();
        if (file.size() < IMAGE_SIZEOF_FILE_HEADER || in.u16() != IMAGE_FILE_MACHINE_AMD64) {
            throw new BadInputException(file, "not an x64 COFF object (or one built with /bigobj)");
        }
        long sectionCount = in.u16();
        long symbolStart = in.skip(4).u32();
        symbols = sliceFile("symbol table", symbolStart, in.u32() * IMAGE_SIZEOF_SYMBOL);
        headers = sliceFile("section headers", IMAGE_SIZEOF_FILE_HEADER + in.u16(), sectionCount * PeSection.SIZE)
                .loadIntoMemory();
        long stringStart = symbolStart + symbols.size();
        strings = sliceFile(
                "string table",
                stringStart,
                Math.max(4, sliceFile("string table", stringStart, 4).cursor().u32()));
    }

    int sectionCount() {
        return (int) (headers.size() / PeSection.SIZE);
    }

    /** Rejects an object that already has a section of a kind that the writer adds. */
    void requireNoSection(String section, String description) {
        for (int i = 0; i < sectionCount(); i++) {
            Cursor in = headers.cursor((long) i * PeSection.SIZE);
            if (new String(in.bytes(IMAGE_SIZEOF_SHORT_NAME), US_ASCII).startsWith(section)) {
                throw new BadInputException(file, "already has " + description + ", in " + section);
            }
        }
    }

    void copyTo(CoffFileBuilder out) throws IOException {
        out.symbols().copyFrom(symbols, strings);
        long copied = 0;
        for (Cursor in = headers.cursor(); in.hasMore(); ) {
            byte[] name = in.bytes(IMAGE_SIZEOF_SHORT_NAME);
            long size = in.skip(8).u32();
            long start = in.u32();
            long relocationStart = in.u32();
            long count = in.skip(4).u16();
            int characteristics = in.skip(2).i32();
            if (count == CoffFileBuilder.RELOCATION_OVERFLOW && (characteristics & IMAGE_SCN_LNK_NRELOC_OVFL) != 0) {
                count = sliceFile("relocations", relocationStart, 4).cursor().u32() - 1;
                relocationStart += IMAGE_SIZEOF_RELOCATION;
            }
            ByteSource bytes = sliceFile("section " + out.getSectionNumber(), start, start == 0 ? 0 : size);
            ByteSource relocations = sliceFile("relocations", relocationStart, count * IMAGE_SIZEOF_RELOCATION);
            copied += bytes.size() + relocations.size();
            if (copied > file.size()) {
                throw new BadInputException(file, "its sections overlap");
            }
            out.append(bytes);
            out.endSection(name, characteristics, size, relocations);
        }
    }

    private ByteSource sliceFile(String name, long offset, long size) {
        return file.slice(file + ": " + name, offset, size);
    }
}
