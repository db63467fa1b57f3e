package org.dvalin.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;

/**
 * A valid file, and the byte ranges in it that are mutated while the rest keeps its offsets. Inserting a byte into a
 * binary would invalidate the offsets in its headers, so the section readers would never be reached. The fuzzer
 * therefore receives the parts joined by a separator, and each is written back at its original offset.
 */
public final class SeedFile {
    private static final String SEPARATOR = "<part>";
    private static final int CHUNK_SIZE = 256;

    private record Part(int start, int end) {}

    private final Path path;
    private final byte[] original;
    private final List<Part> parts = new ArrayList<>();

    private SeedFile(Path path) throws IOException {
        this.path = path;
        original = Files.readAllBytes(path);
    }

    static SeedFile ofWholeFile(Path path) throws IOException {
        SeedFile seed = new SeedFile(path);
        seed.parts.add(new Part(0, seed.original.length));
        return seed;
    }

    /** Selects every chunk that is not padding. */
    static SeedFile ofChunks(Path path) throws IOException {
        SeedFile seed = new SeedFile(path);
        for (int start = 0; start < seed.original.length; start += CHUNK_SIZE) {
            int end = Math.min(seed.original.length, start + CHUNK_SIZE);
            if (!Arrays.equals(seed.original, start, end - 1, seed.original, start + 1, end)) {
                seed.parts.add(new Part(start, end));
            }
        }
        return seed;
    }

    /** The sections of an ELF file whose names match. */
    static SeedFile ofSections(Path path, String pattern) throws IOException {
        SeedFile seed = new SeedFile(path);
        try (ElfFile elf = ElfFile.open(path)) {
            elf.sections().stream()
                    .filter(section -> section.fileSize() != 0 && section.name().matches(pattern))
                    .sorted(Comparator.comparingLong(SectionHeader::offset))
                    .forEach(section -> seed.parts.add(
                            new Part((int) section.offset(), (int) (section.offset() + section.size()))));
        }
        return seed;
    }

    /** The file header, program headers and section headers of an ELF file, which come first and last in it. */
    static SeedFile ofHeaders(Path path) throws IOException {
        SeedFile seed = new SeedFile(path);
        try (ElfFile elf = ElfFile.open(path)) {
            seed.parts.add(new Part(0, 2 * CHUNK_SIZE));
            seed.parts.add(
                    new Part(seed.original.length - elf.sections().size() * SectionHeader.SIZE, seed.original.length));
        }
        return seed;
    }

    public Path path() {
        return path;
    }

    /** Returns the original parts, joined by separators. */
    public byte[] getContent() {
        return parts.stream()
                .map(part -> new String(original, part.start, part.end - part.start, ISO_8859_1))
                .collect(Collectors.joining(SEPARATOR))
                .getBytes(ISO_8859_1);
    }

    /**
     * Replaces the parts with those in {@code content}. If it has fewer parts, the file is truncated after the last.
     */
    void write(byte[] content) throws IOException {
        String[] newParts = new String(content, ISO_8859_1).split(SEPARATOR, parts.size());
        ByteSink file = new ByteSink(original.length);
        for (int i = 0; i < newParts.length; i++) {
            Part part = parts.get(i);
            file.bytes(original, file.size(), part.start - file.size()).bytes(newParts[i].getBytes(ISO_8859_1));
            boolean endsFile =
                    i + 1 == newParts.length && (newParts.length < parts.size() || part.end == original.length);
            if (endsFile) {
                replaceWith(file);
                return;
            }
            file.truncate(part.end);
        }
        replaceWith(file.bytes(original, file.size(), original.length - file.size()));
    }

    void restore() throws IOException {
        replaceWith(new ByteSink(original.length).bytes(original));
    }

    /** Overwrites in place, because truncating to zero and rewriting forces a flush to disk. */
    private void replaceWith(ByteSink bytes) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            bytes.writeTo(file);
            file.truncate(bytes.size());
        }
    }
}
