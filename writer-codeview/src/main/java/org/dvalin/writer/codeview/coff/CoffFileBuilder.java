package org.dvalin.writer.codeview.coff;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.dvalin.formats.pe.Pe.*;

import java.io.IOException;
import java.nio.channels.FileChannel;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.model.ModelException;

/**
 * Lays out an object in one pass: each section's data and relocations, the symbols, and finally the headers (PE/COFF,
 * "COFF File Header" and "Section Table").
 */
final class CoffFileBuilder {
    /**
     * From this relocation count on, the count is stored in an extra first relocation ({@code
     * IMAGE_SCN_LNK_NRELOC_OVFL}).
     */
    static final int RELOCATION_OVERFLOW = 0xffff;

    private final FileChannel out;
    private final ByteSink headers = new ByteSink();
    private final CoffSymbolTable symbols = new CoffSymbolTable();
    private long sectionStart;

    /** Reserves space for at most {@code sections} section headers. */
    CoffFileBuilder(FileChannel out, int sections) throws IOException {
        if (sections > IMAGE_SYM_SECTION_MAX) {
            throw new ModelException("the object", "would pass the limit of " + IMAGE_SYM_SECTION_MAX + " sections");
        }
        this.out = out;
        new ByteSink()
                .zeros(IMAGE_SIZEOF_FILE_HEADER + sections * PeSection.SIZE)
                .writeTo(out);
        sectionStart = out.position();
    }

    static void writeRelocation(ByteSink relocations, long offset, int symbol, int type) {
        relocations.u32(offset).u32(symbol).u16(type);
    }

    CoffSymbolTable symbols() {
        return symbols;
    }

    /** The number of the section that is being written. */
    int getSectionNumber() {
        return headers.size() / PeSection.SIZE + 1;
    }

    /** Adds bytes to the section that is being written. */
    void append(ByteSource bytes) throws IOException {
        bytes.writeTo(out);
    }

    void append(ByteSink bytes) throws IOException {
        bytes.writeTo(out);
    }

    long getSectionSize() throws IOException {
        return out.position() - sectionStart;
    }

    void endSection(String name, int characteristics, ByteSource relocations) throws IOException {
        endSection(name.getBytes(US_ASCII), characteristics, getSectionSize(), relocations);
    }

    /** A section of uninitialized data has a {@code size}, but no bytes. */
    void endSection(byte[] name, int characteristics, long size, ByteSource relocations) throws IOException {
        long count = relocations.size() / IMAGE_SIZEOF_RELOCATION;
        boolean overflows = count >= RELOCATION_OVERFLOW;
        headers.bytes(name).zeros(IMAGE_SIZEOF_SHORT_NAME - name.length).u64(0).u32(size);
        headers.u32(getSectionSize() == 0 ? 0 : sectionStart).u32(count == 0 ? 0 : out.position());
        headers.u32(0).u32(Math.min(count, RELOCATION_OVERFLOW));
        headers.u32(characteristics & ~IMAGE_SCN_LNK_NRELOC_OVFL | (overflows ? IMAGE_SCN_LNK_NRELOC_OVFL : 0));
        if (overflows) {
            ByteSink first = new ByteSink();
            writeRelocation(first, count + 1, 0, 0);
            first.writeTo(out);
        }
        relocations.writeTo(out);
        sectionStart = out.position();
    }

    void finish() throws IOException {
        symbols.encode().writeTo(out);
        if (out.position() >>> Integer.SIZE != 0) {
            throw new ModelException("the object", "would pass the limit of 4 GiB; limit the inline depth");
        }
        ByteSink header = new ByteSink().u16(IMAGE_FILE_MACHINE_AMD64).u16(getSectionNumber() - 1);
        header.u32(0).u32(sectionStart).u32(symbols.count()).u32(0).bytes(headers);
        header.writeTo(out.position(0));
    }
}
