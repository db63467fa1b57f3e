package org.dvalin.formats.pe;

import static org.dvalin.formats.pe.Pe.*;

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
import org.jspecify.annotations.Nullable;

/**
 * An x64 Windows executable or DLL: its parsed headers, and access to its sections and data directories. Thread-safe.
 */
public final class PeFile implements Closeable {
    // Offsets from the PE signature (PE format, "COFF File Header" and "Optional Header").
    public static final int NUMBER_OF_SECTIONS = 6;
    public static final int TIME_DATE_STAMP = 8;
    public static final int POINTER_TO_SYMBOL_TABLE = 12;
    public static final int SIZE_OF_OPTIONAL_HEADER = 20;
    public static final int CHARACTERISTICS = 22;
    public static final int OPTIONAL_HEADER = 24;

    public static final int IMAGE_BASE = OPTIONAL_HEADER + 24;
    public static final int SECTION_ALIGNMENT = OPTIONAL_HEADER + 32;
    public static final int FILE_ALIGNMENT = OPTIONAL_HEADER + 36;
    public static final int SIZE_OF_IMAGE = OPTIONAL_HEADER + 56;
    public static final int SIZE_OF_HEADERS = OPTIONAL_HEADER + 60;
    public static final int CHECK_SUM = OPTIONAL_HEADER + 64;
    public static final int NUMBER_OF_RVA_AND_SIZES = OPTIONAL_HEADER + 108;
    public static final int DATA_DIRECTORIES = OPTIONAL_HEADER + 112;

    /** The size of a debug directory entry (PE/COFF, "Debug Directory"). */
    public static final int DEBUG_ENTRY_SIZE = 28;

    private static final int E_LFANEW = 0x3c;

    private final Path path;
    private final InputFile file;
    private final long signatureOffset;
    /** From the PE signature to the end of the optional header. */
    private final ByteSource header;

    private final List<PeSection> sections;

    /** An entry of the optional header's table of data directories. */
    public record Directory(long rva, long size) {}

    private PeFile(Path path, InputFile file) {
        this.path = path;
        this.file = file;
        if (!isPe(bytes())) {
            throw new BadInputException(path, "not a Windows executable or DLL");
        }
        signatureOffset = bytes().cursor(E_LFANEW).u32();
        Cursor in = sliceFile("PE header", signatureOffset, OPTIONAL_HEADER + 2).cursor();
        if (in.i32() != IMAGE_NT_SIGNATURE) {
            throw new BadInputException(path, "not a Windows executable or DLL: the PE signature is missing");
        }
        if (in.u16() != IMAGE_FILE_MACHINE_AMD64 || in.seek(OPTIONAL_HEADER).u16() != IMAGE_NT_OPTIONAL_HDR64_MAGIC) {
            throw new BadInputException(path, "only x64 Windows images are supported");
        }
        int size = OPTIONAL_HEADER + in.seek(SIZE_OF_OPTIONAL_HEADER).u16();
        header = sliceFile("PE header", signatureOffset, size).loadIntoMemory();
        if (size < DATA_DIRECTORIES || size < DATA_DIRECTORIES + 8 * directoryCount()) {
            throw new BadInputException(path, "the optional header is too short");
        }
        sections = readSections(in.seek(NUMBER_OF_SECTIONS).u16());
    }

    /**
     * Opens an image and parses its headers.
     *
     * @param path the executable or DLL
     * @return the open file, which the caller must close
     * @throws BadInputException if the file is missing, unreadable, malformed or not an x64 PE image
     * @throws IOException if an I/O error occurs
     */
    public static PeFile open(Path path) throws IOException {
        InputFile file = InputFile.open(path);
        try {
            return new PeFile(path, file);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public static boolean isPe(ByteSource bytes) {
        return bytes.size() >= E_LFANEW + 4 && bytes.cursor().u16() == IMAGE_DOS_SIGNATURE;
    }

    /** Returns whether the file at {@code path} starts as a Windows image does. */
    public static boolean isPe(Path path) throws IOException {
        try (InputFile file = InputFile.open(path)) {
            return isPe(file.bytes());
        }
    }

    /** Returns whether the image has an Authenticode certificate table. */
    public boolean isSigned() {
        return getDirectory(IMAGE_DIRECTORY_ENTRY_SECURITY).size() != 0;
    }

    private List<PeSection> readSections(long count) {
        Cursor table = sliceFile("section headers", sectionTableOffset(), count * PeSection.SIZE)
                .cursor();
        List<PeSection> all = new ArrayList<>();
        InterningStringTable longNames = null;
        ExpansionLimit overlap = new ExpansionLimit(bytes());
        while (table.hasMore()) {
            String name = table.paddedString(IMAGE_SIZEOF_SHORT_NAME);
            if (name.length() > 1
                    && name.charAt(0) == '/'
                    && name.chars().skip(1).allMatch(Character::isDigit)) {
                longNames = longNames != null ? longNames : new InterningStringTable(getStringTable());
                name = longNames.getString(Long.parseLong(name.substring(1)));
            }
            PeSection section = new PeSection(
                    all.size() + 1,
                    name,
                    table.u32(),
                    table.u32(),
                    table.u32(),
                    table.u32(),
                    table.skip(12).i32());
            overlap.recordReference(section.number(), section.rawSize() <= bytes().size() ? section.rawSize() : 0);
            all.add(section);
        }
        return List.copyOf(all);
    }

    public Path path() {
        return path;
    }

    /** The whole file. */
    public ByteSource bytes() {
        return file.bytes();
    }

    /** The file offset of the PE signature, which the header field offsets are relative to. */
    public long signatureOffset() {
        return signatureOffset;
    }

    public long sectionTableOffset() {
        return signatureOffset + header.size();
    }

    /** A 32-bit field of the headers, such as {@link #SIZE_OF_IMAGE} or {@link #TIME_DATE_STAMP}. */
    public long readHeaderField(int offset) {
        return header.cursor(offset).u32();
    }

    /** The preferred load address. */
    public long imageBase() {
        return header.cursor(IMAGE_BASE).u64();
    }

    public List<PeSection> sections() {
        return sections;
    }

    /** Returns the first section named {@code name}, or null. */
    public @Nullable PeSection findSection(String name) {
        return sections.stream().filter(s -> s.name().equals(name)).findFirst().orElse(null);
    }

    /** Returns the section that contains {@code rva}, or null. */
    public @Nullable PeSection findSectionAt(long rva) {
        for (PeSection section : sections) {
            if (section.contains(rva)) {
                return section;
            }
        }
        return null;
    }

    /** Returns the raw bytes of {@code section}, without padding. */
    public ByteSource getContents(PeSection section) {
        return sliceFile(section.name(), section.fileSize() == 0 ? 0 : section.rawOffset(), section.fileSize());
    }

    /**
     * Returns the bytes from {@code rva} to the end of its section's file data, or null if {@code rva} has no file
     * data.
     */
    public @Nullable ByteSource findBytesFrom(long rva) {
        PeSection section = findSectionAt(rva);
        long skipped = section == null ? 0 : rva - section.rva();
        return section == null || skipped >= section.fileSize()
                ? null
                : sliceFile(
                        "RVA 0x" + Long.toHexString(rva), section.rawOffset() + skipped, section.fileSize() - skipped);
    }

    /** Returns the {@code size} bytes at {@code rva}. A table references them, so their absence is an input error. */
    public ByteSource requireBytesAt(long rva, long size, String description) {
        ByteSource rest = size == 0 ? ByteSource.empty(path + ": " + description) : findBytesFrom(rva);
        if (rest == null) {
            throw new BadInputException(
                    path + ": " + description, "RVA 0x" + Long.toHexString(rva) + " is in no section");
        }
        return rest.slice(path + ": " + description, 0, size);
    }

    /** The number of data directory entries in the optional header. */
    public int directoryCount() {
        return (int) Math.min(IMAGE_NUMBEROF_DIRECTORY_ENTRIES, readHeaderField(NUMBER_OF_RVA_AND_SIZES));
    }

    /** Returns the directory with an {@code IMAGE_DIRECTORY_ENTRY_} index. An absent directory has size 0. */
    public Directory getDirectory(int index) {
        int at = DATA_DIRECTORIES + 8 * index;
        return index < directoryCount() && readHeaderField(at) != 0
                ? new Directory(readHeaderField(at), readHeaderField(at + 4))
                : new Directory(0, 0);
    }

    /** The bytes of a directory, such as the function table of {@code IMAGE_DIRECTORY_ENTRY_EXCEPTION}. */
    public ByteSource getDirectoryContents(int index) {
        Directory directory = getDirectory(index);
        return requireBytesAt(directory.rva(), directory.size(), "data directory " + index);
    }

    /** Returns the PDB reference in the debug directory, or null. */
    public @Nullable PdbReference readPdbReference() {
        Cursor in = getDirectoryContents(IMAGE_DIRECTORY_ENTRY_DEBUG).cursor();
        while (in.remaining() >= DEBUG_ENTRY_SIZE) {
            int type = in.skip(12).i32();
            long size = in.u32();
            long offset = in.skip(4).u32();
            if (type == IMAGE_DEBUG_TYPE_CODEVIEW) {
                ByteSource record = sliceFile("CodeView record", offset, size);
                // With /debug:dwarf, lld-link reserves the record and leaves it zero-filled.
                return record.cursor().i32() == 0 ? null : PdbReference.read(record.cursor());
            }
        }
        return null;
    }

    /** The COFF symbol table and the string table that follows it. Microsoft's linker writes neither. */
    public ByteSource getSymbolTable() {
        long start = readHeaderField(POINTER_TO_SYMBOL_TABLE);
        return sliceFile(
                "symbol table",
                start,
                start == 0 ? 0 : getSymbolRecordsSize() + getStringTable().size());
    }

    long getSymbolRecordsSize() {
        return readHeaderField(POINTER_TO_SYMBOL_TABLE + 4) * IMAGE_SIZEOF_SYMBOL;
    }

    ByteSource getStringTable() {
        long start = readHeaderField(POINTER_TO_SYMBOL_TABLE) + getSymbolRecordsSize();
        return sliceFile(
                "string table",
                start,
                Math.max(4, sliceFile("string table", start, 4).cursor().u32()));
    }

    /** Reads the function and data symbols of the COFF symbol table, followed by the exports. */
    public List<PeSymbol> readSymbols() {
        return PeSymbolReader.readAll(this);
    }

    /** The symbols of the COFF symbol table alone. A separate debug file has that table, but no export table. */
    public List<PeSymbol> readCoffSymbols() {
        return PeSymbolReader.readSymbolTable(this);
    }

    private ByteSource sliceFile(String name, long offset, long size) {
        return bytes().slice(path + ": " + name, offset, size);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
