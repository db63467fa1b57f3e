package org.dvalin.reader.elf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/** The content of {@code .gnu_debuglink}: the name and checksum of the file that holds a binary's debug info. */
public record DebugLink(String fileName, int checksum) {
    public static final String SECTION = Elf.GNU_DEBUGLINK;

    public static @Nullable DebugLink of(ElfFile binary) {
        SectionHeader section = binary.findSection(SECTION);
        return section == null ? null : decode(binary.getContents(section));
    }

    /**
     * Parses the section's {@code content}, which has the same layout in ELF and PE (gdb manual, "Separate Debug
     * Files").
     */
    public static DebugLink decode(ByteSource content) {
        Cursor in = content.cursor();
        String name = in.string();
        return new DebugLink(name, in.skip(Math.floorMod(-in.position(), 4)).i32());
    }

    public static int computeChecksum(ByteSource file) {
        CRC32 crc = new CRC32();
        byte[] chunk = new byte[1 << 18];
        for (long offset = 0; offset < file.size(); offset += chunk.length) {
            int length = (int) Math.min(chunk.length, file.size() - offset);
            file.read(offset, chunk, 0, length);
            crc.update(chunk, 0, length);
        }
        return (int) crc.getValue();
    }

    public ByteSource encode() {
        return new ByteSink().string(fileName).align(4).u32(checksum).asSource(SECTION);
    }

    /** The first of {@link #findCandidates}, or null if there is none. */
    public @Nullable Path findFirstCandidate(Path binary) throws IOException {
        return findCandidates(binary).stream().findFirst().orElse(null);
    }

    /**
     * Lists the existing files that may be the linked one. gdb's search order comes first: next to the binary, in
     * {@code .debug} and under the system directory. {@code BINARY.debug} follows, for a pair that was renamed.
     *
     * @param binary the file that has this link
     * @return the candidates, whose content has not been checked
     * @throws IOException if {@code binary} does not exist
     */
    public List<Path> findCandidates(Path binary) throws IOException {
        Path real = binary.toRealPath();
        List<Path> candidates = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        try {
            for (Path candidate : List.of(
                    binary.resolveSibling(fileName),
                    real.resolveSibling(fileName),
                    real.resolveSibling(".debug").resolve(fileName),
                    resolveInSystemDirectory(real.resolveSibling(fileName)),
                    binary.resolveSibling(binary.getFileName() + Image.DEBUG_SUFFIX),
                    real.resolveSibling(real.getFileName() + Image.DEBUG_SUFFIX))) {
                if (Files.isRegularFile(candidate)
                        && !Files.isSameFile(candidate, real)
                        && seen.add(candidate.toRealPath())) {
                    candidates.add(candidate);
                }
            }
        } catch (InvalidPathException e) {
            throw new BadInputException(binary + ": " + SECTION, "not a file name here: " + fileName);
        }
        return candidates;
    }

    /** Appends only the names of {@code file}, since a Windows drive letter is not valid inside a path. */
    private static Path resolveInSystemDirectory(Path file) {
        Path result = DebugFiles.SYSTEM_DIRECTORY;
        for (Path name : file) {
            result = result.resolve(name.toString());
        }
        return result;
    }

    /** Whether a debug file was made from this binary: by build id where both have one, else by checksum. */
    public boolean matches(ElfFile binary, ElfFile debugFile) {
        String id = binary.readBuildId();
        return id != null && debugFile.readBuildId() != null
                ? id.equals(debugFile.readBuildId())
                : checksum == computeChecksum(debugFile.bytes());
    }
}
