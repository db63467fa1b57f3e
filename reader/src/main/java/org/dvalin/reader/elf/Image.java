package org.dvalin.reader.elf;

import static org.dvalin.formats.elf.Elf.ET_DYN;
import static org.dvalin.formats.elf.Elf.ET_EXEC;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.reader.metadata.RuntimeMetadata;

/**
 * A linked binary and the file that contains its debug info: the binary itself, or its sibling {@code app.debug}.
 *
 * @param binary contains the code
 * @param debug contains the DWARF
 */
public record Image(ElfFile binary, ElfFile debug) implements Closeable {
    /** The suffix that GraalVM appends to a binary's name for its debug file. */
    public static final String DEBUG_SUFFIX = ".debug";

    /** Opens a binary with embedded debug info, or a binary and its separate debug file given the path of either. */
    public static Image open(Path path) throws IOException {
        return open(path, false);
    }

    /** As {@link #open(Path)}, but also opens a native image that has no debug info, or whose debug file is missing. */
    public static Image openRecoverable(Path path) throws IOException {
        try (InputFile file = InputFile.open(path)) {
            if (PeFile.isPe(file.bytes()) || MachOFile.isMachO(file.bytes())) {
                throw new BadInputException(
                        path, "expected an ELF file; symbolize and dump also read PE and Mach-O images");
            }
        }
        return open(path, true);
    }

    private static Image open(Path path, boolean acceptsNativeImage) throws IOException {
        ElfFile file = ElfFile.open(path);
        try {
            if (file.type() != ET_EXEC && file.type() != ET_DYN) {
                throw new BadInputException(path, "not a linked executable or shared library");
            }
            if (file.isDebugOnly()) {
                return createPair(ElfFile.open(findSiblingBinary(path)), file);
            }
            if (acceptsNativeImage
                    && !hasDebugInfo(file)
                    && findDebugFiles(file).isEmpty()) {
                ObjectFile binary = ObjectFile.of(file);
                if (DebugLink.of(file) == null || RuntimeMetadata.isNativeImage(binary)) {
                    RuntimeMetadata.requireHeapSection(binary);
                    return new Image(file, file);
                }
            }
            return hasDebugInfo(file) ? new Image(file, file) : createPair(file, ElfFile.open(findDebugFile(file)));
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private static boolean hasDebugInfo(ElfFile file) {
        if (file.findSection(".zdebug_info") != null) {
            throw new BadInputException(file.path(), "has .zdebug sections; run objcopy --decompress-debug-sections");
        }
        return file.findSection(DebugSection.INFO.sectionName()) != null;
    }

    private static Path findSiblingBinary(Path debugFile) {
        Path binary = removeDebugSuffix(debugFile);
        if (binary.equals(debugFile) || !Files.isRegularFile(binary)) {
            throw new BadInputException(debugFile, "is a debug file, and its binary is not beside it; name the binary");
        }
        return binary;
    }

    /** The path of a pair's binary, given that of either file. */
    public static Path removeDebugSuffix(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.endsWith(DEBUG_SUFFIX) && !name.equals(DEBUG_SUFFIX)
                ? path.resolveSibling(name.substring(0, name.length() - DEBUG_SUFFIX.length()))
                : path;
    }

    private static List<Path> findDebugFiles(ElfFile binary) throws IOException {
        DebugLink link = DebugLink.of(binary);
        if (link == null) {
            return List.of();
        }
        List<Path> candidates = new ArrayList<>(link.findCandidates(binary.path()));
        candidates.addAll(DebugFiles.getBuildIdPaths(binary.readBuildId(), List.of(DebugFiles.SYSTEM_DIRECTORY)));
        candidates.removeIf(candidate -> !Files.isRegularFile(candidate));
        return candidates;
    }

    private static Path findDebugFile(ElfFile binary) throws IOException {
        DebugLink link = DebugLink.of(binary);
        if (link == null) {
            throw new BadInputException(binary.path(), "has no debug info; build it with -g");
        }
        List<Path> candidates = findDebugFiles(binary);
        if (candidates.isEmpty()) {
            throw new BadInputException(
                    binary.path(), "its debug info is in " + link.fileName() + ", which is missing");
        }
        // A newer build may have reused the linked name of a renamed pair. The caller validates the returned file.
        for (int i = 0; candidates.size() > 1 && i < candidates.size(); i++) {
            try (ElfFile file = ElfFile.open(candidates.get(i))) {
                if (link.matches(binary, file)) {
                    return candidates.get(i);
                }
            }
        }
        return candidates.get(0);
    }

    private static Image createPair(ElfFile binary, ElfFile debug) throws IOException {
        Image image = new Image(binary, debug);
        try {
            DebugLink link = DebugLink.of(binary);
            if (link == null || !link.matches(binary, debug)) {
                throw new BadInputException(debug.path(), "is not the debug file of " + binary.path());
            }
            if (!hasDebugInfo(debug)) {
                throw new BadInputException(debug.path(), "has no debug info; build it with -g");
            }
            return image;
        } catch (RuntimeException e) {
            image.close();
            throw e;
        }
    }

    /** Whether the debug info is in a separate file. */
    public boolean isPair() {
        return binary != debug;
    }

    @Override
    public void close() throws IOException {
        binary.close();
        debug.close();
    }
}
