package org.dvalin.reader.elf;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.reader.dwarf.DwarfFile;
import org.jspecify.annotations.Nullable;

/** An open linked binary and the file that contains its debug info. Thread-safe. */
public final class DebugFiles implements Closeable {
    /** Where distributions install debug files. */
    public static final Path SYSTEM_DIRECTORY = Path.of("/usr/lib/debug");

    private final List<ElfFile> opened = new ArrayList<>();
    private final ElfFile binary;
    private final ElfFile debugFile;
    private final DwarfFile dwarf;

    private DebugFiles(Path path, DebugFileSearch search, Consumer<String> warnings) throws IOException {
        try {
            binary = registerForClose(ElfFile.open(path));
            if (binary.type() != Elf.ET_EXEC && binary.type() != Elf.ET_DYN) {
                throw new BadInputException(path, "not a linked executable or shared library");
            }
            debugFile = hasDwarf(binary) ? binary : openDebugFile(search, warnings);
            dwarf = DwarfFile.of(debugFile, new ExternalDwarfFiles(this, search.getAllDirectories(), warnings));
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private DebugFiles(ElfFile file) {
        binary = debugFile = registerForClose(file);
        dwarf = new DwarfFile(ByteSource::empty);
    }

    /**
     * Wraps an open binary of which only the symbols are usable, such as one that is in memory or has corrupt DWARF.
     */
    public static DebugFiles ofSymbolsOnly(ElfFile binary) {
        return new DebugFiles(binary);
    }

    /**
     * Opens a binary. If it has no DWARF, a separate debug file is searched by build id and by debug link.
     *
     * @param directories searched before {@link #SYSTEM_DIRECTORY}
     * @param warnings receives a line for a debug file that is missing or belongs to another build
     */
    public static DebugFiles open(Path binary, List<Path> directories, Consumer<String> warnings) throws IOException {
        return open(binary, new DebugFileSearch(directories, List.of()), warnings);
    }

    /**
     * Opens a binary. If it has no DWARF, its separate debug file is used, or else its {@code .gnu_debugdata}.
     *
     * @param binary an executable, shared library or debug file
     * @param search the search path for the debug file
     * @param warnings receives a line for a debug file that is missing, corrupt or of another build
     * @return the open files, which the caller must close
     * @throws IOException if a file cannot be read
     */
    public static DebugFiles open(Path binary, DebugFileSearch search, Consumer<String> warnings) throws IOException {
        return new DebugFiles(binary, search, warnings);
    }

    /** Returns whether {@code file} has a {@code .debug_info} section, compressed or not. */
    public static boolean hasDwarf(ElfFile file) {
        return file.findSection(DebugSection.INFO.sectionName()) != null || file.findSection(".zdebug_info") != null;
    }

    /** Returns whether {@code file} embeds a compressed debug file in {@code .gnu_debugdata}. */
    public static boolean hasMiniDebugInfo(ElfFile file) {
        return file.findSection(MiniDebugInfo.SECTION) != null;
    }

    private ElfFile openDebugFile(DebugFileSearch search, Consumer<String> warnings) throws IOException {
        Path separate = search.findDebugFile(binary, warnings);
        ElfFile file = separate != null ? ElfFile.open(separate) : MiniDebugInfo.read(binary, warnings);
        return file == null ? binary : registerForClose(file);
    }

    static List<Path> getBuildIdPaths(@Nullable String id, List<Path> directories) {
        List<Path> paths = new ArrayList<>();
        if (id != null && id.length() > 2) {
            for (Path directory : directories) {
                paths.add(directory.resolve(".build-id/" + id.substring(0, 2) + "/" + id.substring(2) + ".debug"));
            }
        }
        return paths;
    }

    /** Registers {@code file} to be closed by {@link #close}. */
    synchronized ElfFile registerForClose(ElfFile file) {
        opened.add(file);
        return file;
    }

    public ElfFile binary() {
        return binary;
    }

    /** The file with the debug sections, which is the binary itself unless a separate or embedded one was found. */
    public ElfFile debugFile() {
        return debugFile;
    }

    /** The DWARF, which has no units if none was found. */
    public DwarfFile dwarf() {
        return dwarf;
    }

    @Override
    public synchronized void close() throws IOException {
        for (ElfFile file : opened) {
            file.close();
        }
    }
}
