package org.dvalin.benchmarks;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.dvalin.formats.elf.Elf.*;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.DwarfFile;

/**
 * Makes a larger image than a compiler could build here, by repeating a real one's code, symbols and DWARF at new
 * addresses and under new class names. The result is for reading, and does not run.
 */
final class RepeatedImage {
    private static final int ALIGNMENT = 1 << 16;
    private static final int E_SHOFF = 0x28;
    private static final int SH_ADDR = 16;
    private static final int SH_INFO = 44;
    private static final int ST_SHNDX = 6;
    private static final int ST_VALUE = 8;

    /** The original .text section, and the start address and stride of its copies. */
    record TextLayout(SectionHeader original, long start, long stride) {
        /** Relocates the field at {@code position} for each copy, if it holds an address in the original code. */
        void relocateAddress(RepeatedSection section, int position) {
            long offset = section.bytes().getLong(position) - original.address();
            if (offset >= 0 && offset <= original.size()) {
                section.bytes().putLong(position, start + offset);
                section.addIncrement(position, Long.BYTES, stride);
            }
        }
    }

    private final ElfFile image;
    private final int copies;
    private final FileChannel out;
    private final TextLayout text;
    private final ByteSink headers;

    private RepeatedImage(ElfFile image, int copies, FileChannel out) {
        this.image = image;
        this.copies = copies;
        this.out = out;
        SectionHeader code = Objects.requireNonNull(image.findSection(".text"));
        long end = image.segments().stream()
                .mapToLong(segment -> segment.address() + segment.memorySize())
                .max()
                .orElseThrow();
        text = new TextLayout(code, alignUp(end), alignUp(code.size()));
        Cursor in = image.bytes().cursor(E_SHOFF);
        headers = new ByteSink()
                .bytes(in.seek(in.u64()).bytes((long) image.sections().size() * SectionHeader.SIZE));
    }

    /** Writes up to 26 copies of a GraalVM image into one file. */
    static void write(Path original, int copies, Path target) throws IOException {
        try (ElfFile image = ElfFile.open(original);
                FileChannel out = FileChannel.open(target, CREATE_NEW, WRITE)) {
            new RepeatedImage(image, copies, out).write();
        }
    }

    private void write() throws IOException {
        image.bytes()
                .slice("what is loaded", 0, Math.min(text.start, image.bytes().size()))
                .writeTo(out);
        writeCode();
        Map<String, RepeatedSection> repeated = new HashMap<>();
        new RepeatedDwarf(DwarfFile.of(image), text)
                .sections()
                .forEach((section, bytes) -> repeated.put(section.sectionName(), bytes));
        for (SectionHeader section : image.sections()) {
            if (!section.isAllocated() && section.fileSize() != 0) {
                long start = out.position(alignUp(out.position())).position();
                RepeatedSection content = repeated.get(section.name());
                if (content != null) {
                    content.write(copies, out);
                } else if (section.type() == SHT_SYMTAB) {
                    writeSymbols(section);
                } else {
                    image.getContents(section).writeTo(out);
                }
                updateSectionHeader(section, 0, start);
            }
        }
        long table = alignUp(out.position());
        headers.writeTo(out.position(table));
        new ByteSink().u64(table).writeTo(out.position(E_SHOFF));
    }

    private void writeCode() throws IOException {
        long size = (copies - 1) * text.stride + text.original.size();
        // The last program header only makes data read-only, so the new segment can overwrite it.
        ByteSink segment = new ByteSink();
        new ProgramHeader(PT_LOAD, PF_R | PF_X, text.start, text.start, text.start, size, size, ALIGNMENT)
                .write(segment);
        segment.writeTo(
                out.position(image.programHeaderOffset() + (image.segments().size() - 1L) * ProgramHeader.SIZE));
        for (int copy = 0; copy < copies; copy++) {
            image.getContents(text.original).writeTo(out.position(text.start + copy * text.stride));
        }
        updateSectionHeader(text.original, text.start, text.start);
    }

    /** Repeats the code symbols for each copy. All symbols become local, which removes the ordering constraint. */
    private void writeSymbols(SectionHeader table) throws IOException {
        ByteSink otherSymbols = new ByteSink();
        ByteSink codeSymbols = new ByteSink();
        ByteSource symbols = image.getContents(table).loadIntoMemory();
        for (Cursor in = symbols.cursor(); in.hasMore(); ) {
            byte[] symbol = in.bytes(ElfSymbol.SIZE);
            symbol[4] &= 0xf;
            int section = ByteSource.of("a symbol", symbol).cursor(ST_SHNDX).u16();
            (section == text.original.index() ? codeSymbols : otherSymbols).bytes(symbol);
        }
        RepeatedSection repeated = new RepeatedSection(codeSymbols.asSource("symbols"));
        for (int fieldOffset = ST_VALUE; fieldOffset < codeSymbols.size(); fieldOffset += ElfSymbol.SIZE) {
            text.relocateAddress(repeated, fieldOffset);
        }
        otherSymbols.writeTo(out);
        repeated.write(copies, out);
        headers.setU32(
                table.index() * SectionHeader.SIZE + SH_INFO,
                (otherSymbols.size() + copies * codeSymbols.size()) / ElfSymbol.SIZE);
    }

    /** Sets the section's address, and its file range from {@code start} to the current output position. */
    private void updateSectionHeader(SectionHeader section, long address, long start) throws IOException {
        int fieldOffset = section.index() * SectionHeader.SIZE + SH_ADDR;
        headers.setU64(fieldOffset, address);
        headers.setU64(fieldOffset + 8, start);
        headers.setU64(fieldOffset + 16, out.position() - start);
    }

    private static long alignUp(long offset) {
        return (offset + ALIGNMENT - 1) & -ALIGNMENT;
    }
}
