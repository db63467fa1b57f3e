package org.dvalin.formats.object;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/**
 * A linked executable or shared library, in any object format. Addresses are the virtual addresses that the file was
 * linked for, so those of a PE image include its image base. Safe for many threads.
 */
public interface ObjectFile extends Closeable {
    /** The object format of a file. */
    enum Format {
        ELF,
        PE,
        MACH_O
    }

    /**
     * A section header.
     *
     * @param size the size in memory, of which the file holds the first {@code fileSize} bytes at {@code fileOffset}
     */
    record Section(String name, long address, long size, long fileOffset, long fileSize, boolean isExecutable) {}

    /** A range of the file that the loader maps at {@code address}. */
    record Segment(long address, long fileOffset, long fileSize, boolean isExecutable) {
        /** Returns whether the file holds all {@code size} bytes at {@code start} in this segment. */
        public boolean contains(long start, long size) {
            long offset = start - address;
            return offset >= 0 && size >= 0 && fileSize >= size && offset <= fileSize - size;
        }
    }

    /**
     * A defined function or data symbol.
     *
     * @param size 0 if the format does not record it
     */
    record Symbol(String name, long address, long size, boolean isGlobal) {}

    /**
     * Opens a file and detects its format.
     *
     * @param path the file
     * @return the open file, which the caller closes
     * @throws BadInputException if the format is unsupported or the headers are corrupt
     * @throws IOException if the file cannot be read
     */
    static ObjectFile open(Path path) throws IOException {
        return open(path, null);
    }

    /**
     * Opens a file as {@link #open(Path)} does.
     *
     * @param slice the slice to select from a universal Mach-O binary; ignored for other files
     */
    static ObjectFile open(Path path, @Nullable Architecture slice) throws IOException {
        try (InputFile file = InputFile.open(path)) {
            if (ElfFile.isElf(file.bytes())) {
                return of(ElfFile.open(path));
            }
            if (PeFile.isPe(file.bytes())) {
                return of(PeFile.open(path));
            }
            if (MachOFile.isMachO(file.bytes())) {
                return new MachOObjectFile(MachOFile.open(path, slice));
            }
            throw new BadInputException(path, "not an ELF, PE or Mach-O file");
        }
    }

    /** Returns a view of {@code file}. Closing the view closes the file. */
    static ObjectFile of(ElfFile file) {
        return new ElfObjectFile(file);
    }

    /** Returns a view of {@code file}. Closing the view closes the file. */
    static ObjectFile of(PeFile file) {
        return new PeObjectFile(file);
    }

    /** Returns a view of {@code file}. Closing the view closes the file. */
    static ObjectFile of(MachOFile file) {
        return new MachOObjectFile(file);
    }

    Path path();

    Format format();

    /**
     * Returns the architecture of the code.
     *
     * @throws BadInputException if it is neither x86-64 nor AArch64
     */
    Architecture architecture();

    /** Returns the whole file. */
    ByteSource bytes();

    /** Returns the sections in the order of their headers. */
    List<Section> sections();

    /** Returns the loadable ranges of the file in the order of their headers. */
    List<Segment> segments();

    /** Reads the static symbol table and the exported symbols. */
    List<Symbol> symbols();

    /** Returns, in hexadecimal, the id that ties the file to its debug file, or null if it has none. */
    @Nullable
    String buildId();

    /**
     * Returns the pointer at {@code address} as it is after relocation, if the file is loaded at the address that it was
     * linked for. It is 0 if the file does not hold the address, or if the pointer refers to another library.
     */
    default long readPointer(long address) {
        ByteSource stored = getBytesAt(address, Architecture.WORD_SIZE);
        return stored == null ? 0 : stored.cursor().u64();
    }

    /** Returns the first section named {@code name}, or null. */
    default @Nullable Section findSection(String name) {
        return sections().stream()
                .filter(section -> section.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** Returns the segment that holds {@code size} bytes at {@code address}, or null if no single one does. */
    default @Nullable Segment findSegment(long address, long size) {
        for (Segment segment : segments()) {
            if (segment.contains(address, size)) {
                return segment;
            }
        }
        return null;
    }

    /** Returns the {@code size} unrelocated bytes at {@code address}, or null if no single segment holds them. */
    default @Nullable ByteSource getBytesAt(long address, long size) {
        Segment segment = findSegment(address, size);
        if (segment == null) {
            return null;
        }
        String name = path() + ": address 0x" + Long.toHexString(address);
        return bytes().slice(name, segment.fileOffset() + address - segment.address(), size);
    }
}
