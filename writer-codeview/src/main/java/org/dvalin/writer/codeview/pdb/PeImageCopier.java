package org.dvalin.writer.codeview.pdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dvalin.formats.pe.Pe.*;
import static org.dvalin.formats.pe.PeFile.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.pe.PdbReference;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;

/**
 * Copies an image without its DWARF and symbol table, and adds a debug directory that references a PDB (PE/COFF, "Debug
 * Directory").
 */
final class PeImageCopier {
    /** The size of an {@code RSDS} record without its path: the signature, GUID, age and terminating NUL. */
    private static final int REFERENCE_SIZE = 25;

    private static final int ENTRY_TYPE = 12;
    private static final int ENTRY_RVA = 20;

    private final PeFile image;
    private final String pdbName;
    private final List<ByteSource> otherEntries = new ArrayList<>();
    private final PeSectionLayout layout;

    PeImageCopier(PeFile image, String pdbName) {
        this.image = image;
        this.pdbName = pdbName;
        if (image.directoryCount() <= IMAGE_DIRECTORY_ENTRY_DEBUG) {
            throw new BadInputException(
                    image.path(), "its optional header has no data directory entry for the debug directory");
        }
        if (image.isSigned()) {
            throw new BadInputException(image.path(), "is signed, and any change would void that; sign it afterwards");
        }
        ByteSource old = image.getDirectoryContents(IMAGE_DIRECTORY_ENTRY_DEBUG);
        for (long offset = 0; offset + DEBUG_ENTRY_SIZE <= old.size(); offset += DEBUG_ENTRY_SIZE) {
            // Preserve other entries. The loader reads some, such as the one that enables shadow stacks.
            if (old.cursor(offset + ENTRY_TYPE).i32() != IMAGE_DEBUG_TYPE_CODEVIEW) {
                otherEntries.add(old.slice(old.name(), offset, DEBUG_ENTRY_SIZE));
            }
        }
        layout = new PeSectionLayout(image, getDirectorySize() + REFERENCE_SIZE + pdbName.getBytes(UTF_8).length);
    }

    private int getDirectorySize() {
        return DEBUG_ENTRY_SIZE * (otherEntries.size() + 1);
    }

    /**
     * The sections that the PDB describes. The debug directory's section is excluded, or the PDB would depend on its
     * own name.
     */
    List<PeSection> getSections() {
        return layout.sections().subList(0, layout.sections().size() - 1);
    }

    ByteSink encodeSectionHeaders() {
        ByteSink headers = new ByteSink().bytes(layout.headers());
        headers.truncate(headers.size() - PeSection.SIZE);
        return headers;
    }

    /** Writes everything before the debug directory, and returns a fingerprint of the sections. */
    long writeSections(FileChannel out) throws IOException {
        encodeHeaders(getDirectorySection()).writeTo(out);
        Fingerprint fingerprint = new Fingerprint();
        for (PeSection section : getSections()) {
            ByteSource content = layout.contents().get(section.number() - 1);
            fingerprint.add(content);
            writePadded(content, section, out);
        }
        return Fingerprint.hashChunk(ByteBuffer.wrap(fingerprint.computeGuid()));
    }

    private PeSection getDirectorySection() {
        return layout.sections().get(layout.sections().size() - 1);
    }

    private static void writePadded(ByteSource content, PeSection section, FileChannel out) throws IOException {
        content.writeTo(out);
        new ByteSink().zeros((int) (section.rawSize() - content.size())).writeTo(out);
    }

    /** Writes the debug directory, string table, overlay and checksum, once the PDB is complete. */
    void finish(FileChannel out, byte[] guid) throws IOException {
        writePadded(
                encodeDebugDirectory(getDirectorySection(), guid).asSource("debug directory"),
                getDirectorySection(),
                out);
        layout.longNames().writeTo(out);
        findOverlay().writeTo(out);
        if (image.readHeaderField(CHECK_SUM) != 0) {
            ByteSink sum = new ByteSink().u32(computeChecksum(ByteSource.of("the new image", out)));
            sum.writeTo(out.position(image.signatureOffset() + CHECK_SUM));
        }
    }

    private ByteSink encodeHeaders(PeSection directory) {
        ByteSink out = new ByteSink();
        out.bytes(image.bytes()
                .slice(image.path() + ": headers", 0, image.sectionTableOffset())
                .toArray());
        out.bytes(layout.headers());
        if (layout.headerSize() > out.size() + image.bytes().size()) {
            throw new BadInputException(image.path(), "its headers are larger than the file");
        }
        out.zeros((int) (layout.headerSize() - out.size()));
        int pe = (int) image.signatureOffset();
        out.setU16(pe + NUMBER_OF_SECTIONS, layout.sections().size());
        out.setU64(pe + POINTER_TO_SYMBOL_TABLE, layout.longNames().isEmpty() ? 0 : layout.fileEnd());
        out.setU16(pe + CHARACTERISTICS, (int) image.readHeaderField(CHARACTERISTICS) & ~IMAGE_FILE_DEBUG_STRIPPED);
        out.setU32(pe + SIZE_OF_IMAGE, layout.imageSize());
        out.setU32(pe + SIZE_OF_HEADERS, layout.headerSize());
        out.setU32(pe + CHECK_SUM, 0);
        out.setU64(
                pe + DATA_DIRECTORIES + 8 * IMAGE_DIRECTORY_ENTRY_DEBUG,
                (long) getDirectorySize() << 32 | directory.rva());
        if (image.directoryCount() > IMAGE_DIRECTORY_ENTRY_BOUND_IMPORT) {
            // The bound import table directly follows the old section headers. Without it the loader binds imports
            // itself.
            out.setU64(pe + DATA_DIRECTORIES + 8 * IMAGE_DIRECTORY_ENTRY_BOUND_IMPORT, 0);
        }
        return out;
    }

    private ByteSink encodeDebugDirectory(PeSection section, byte[] guid) {
        ByteSink out = new ByteSink()
                .u32(0)
                .u32(image.readHeaderField(TIME_DATE_STAMP))
                .u32(0);
        out.u32(IMAGE_DEBUG_TYPE_CODEVIEW).u32(section.size() - getDirectorySize());
        out.u32(section.rva() + getDirectorySize()).u32(section.rawOffset() + getDirectorySize());
        for (ByteSource entry : otherEntries) {
            long rva = entry.cursor(ENTRY_RVA).u32();
            out.bytes(entry.toArray());
            out.setU32(out.size() - 4, 0);
            for (PeSection container : layout.sections()) {
                if (container.contains(rva)) {
                    out.setU32(out.size() - 4, container.rawOffset() + rva - container.rva());
                }
            }
        }
        new PdbReference(HexFormat.of().formatHex(guid), PdbWriter.AGE, pdbName).write(out);
        return out;
    }

    /** The data after the sections and the symbol table, such as a self-extracting archive. */
    private ByteSource findOverlay() {
        long start = image.readHeaderField(POINTER_TO_SYMBOL_TABLE)
                + image.getSymbolTable().size();
        for (PeSection section : image.sections()) {
            start = Math.max(start, section.rawSize() == 0 ? 0 : section.rawOffset() + section.rawSize());
        }
        long size = image.bytes().size();
        return start >= size ? ByteSource.empty("overlay") : image.bytes().slice("overlay", start, size - start);
    }

    /** The PE checksum: the sum of the file's 16-bit words with end-around carry, plus the file size. */
    private static long computeChecksum(ByteSource file) {
        long sum = 0;
        for (Cursor in = file.cursor(); in.hasMore(); ) {
            sum += in.remaining() > 1 ? in.u16() : in.u8();
        }
        while (sum >>> 16 != 0) {
            sum = (sum & 0xffff) + (sum >>> 16);
        }
        return sum + file.size();
    }
}
