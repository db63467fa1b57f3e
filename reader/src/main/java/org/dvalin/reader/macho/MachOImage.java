package org.dvalin.reader.macho;

import static org.dvalin.formats.macho.MachO.MH_DSYM;
import static org.dvalin.formats.macho.MachO.MH_OBJECT;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.macho.DsymPaths;
import org.dvalin.formats.macho.MachO;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.Target;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.frame.FrameSection;
import org.jspecify.annotations.Nullable;

/**
 * A linked Mach-O file or a dSYM, and the file that contains its DWARF.
 *
 * @param file the file that was named
 * @param debug the dSYM with the UUID of {@code file}, or else {@code file} itself
 */
public record MachOImage(MachOFile file, MachOFile debug) implements Closeable {

    /** Returns whether {@code path} is a Mach-O file or a dSYM bundle. */
    public static boolean isMachO(Path path) throws IOException {
        if (Files.isDirectory(path.resolve(DsymPaths.DWARF_DIRECTORY))) {
            return true;
        }
        try (InputFile file = InputFile.open(path)) {
            return MachOFile.isMachO(file.bytes());
        }
    }

    /**
     * Opens a binary with its sibling dSYM, a dSYM bundle, or the DWARF file of one.
     *
     * @param slice the slice to select from a universal file; may be null if it has only one
     * @param warnings receives a message if the sibling dSYM is from another build, and so is ignored
     */
    public static MachOImage open(Path path, @Nullable Architecture slice, Consumer<String> warnings)
            throws IOException {
        MachOFile file = MachOFile.open(resolveBundle(path), slice);
        try {
            if (file.header().fileType() == MH_OBJECT) {
                throw new BadInputException(path, "not a linked executable or shared library");
            }
            MachOFile dsym = file.header().fileType() == MH_DSYM ? null : openSiblingDsym(file, warnings);
            return new MachOImage(file, dsym != null ? dsym : file);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Opens a file as {@link #open} does, and rejects it if it has no DWARF. */
    public static MachOImage openWithDwarf(Path path, @Nullable Architecture slice) throws IOException {
        MachOImage image = open(path, slice, warning -> {
            throw new BadInputException(path, warning);
        });
        if (image.readSection(DebugSection.INFO.sectionName()).isEmpty()) {
            image.close();
            throw new BadInputException(path, "has no dSYM with debug info; dvalin rewrite writes one");
        }
        return image;
    }

    /** Returns the DWARF file if {@code path} is a bundle, and otherwise {@code path}. */
    public static Path resolveBundle(Path path) throws IOException {
        Path directory = path.resolve(DsymPaths.DWARF_DIRECTORY);
        if (!Files.isDirectory(directory)) {
            return path;
        }
        try (Stream<Path> entries = Files.list(directory)) {
            // Finder leaves hidden files in directories.
            List<Path> files = entries.filter(
                            entry -> !String.valueOf(entry.getFileName()).startsWith("."))
                    .toList();
            if (files.size() != 1) {
                throw new BadInputException(directory, "contains " + files.size() + " files, expected 1");
            }
            return files.get(0);
        }
    }

    private static @Nullable MachOFile openSiblingDsym(MachOFile binary, Consumer<String> warnings) throws IOException {
        DsymPaths paths = DsymPaths.ofBinary(binary.path());
        if (!Files.isDirectory(paths.bundle().resolve(DsymPaths.DWARF_DIRECTORY))) {
            return null;
        }
        // The DWARF file of a renamed bundle retains its name.
        try (Stream<Path> entries = Files.list(paths.bundle().resolve(DsymPaths.DWARF_DIRECTORY))) {
            for (Path candidate : entries.sorted().toList()) {
                if (Files.isRegularFile(candidate)
                        && isMachO(candidate)
                        && MachOFile.listArchitectures(candidate).contains(binary.architecture())) {
                    MachOFile dsym = MachOFile.open(candidate, binary.architecture());
                    if (binary.uuid() != null && Objects.equals(binary.uuid(), dsym.uuid())) {
                        return dsym;
                    }
                    dsym.close();
                }
            }
        }
        warnings.accept(paths.bundle() + " does not have the binary's UUID, so it is from another build");
        return null;
    }

    /** Returns lldb's script in the dSYM of {@code path}, which is as for {@link #open}, or null if it has none. */
    public static @Nullable Path findScript(Path path) throws IOException {
        Architecture slice = MachOFile.listArchitectures(resolveBundle(path)).get(0);
        try (MachOImage image = openWithDwarf(path, slice)) {
            Path dwarfFile = image.debug.path().toAbsolutePath();
            // The path ends with Contents/Resources/DWARF and the file's name.
            Path bundle = dwarfFile.resolve("../../../..").normalize();
            Path script = new DsymPaths(bundle, String.valueOf(dwarfFile.getFileName())).getScript();
            return Files.isRegularFile(script) ? script : null;
        }
    }

    /** Returns whether the file that was named is a dSYM, which has no code or data. */
    public boolean isDebugOnly() {
        return file.header().fileType() == MH_DSYM;
    }

    public Target getTarget() {
        return file.architecture() == Architecture.X86_64 ? Target.MACOS_X86_64 : Target.MACOS_AARCH64;
    }

    /** Returns a debug section by its ELF name, such as {@code .debug_info}; empty if it is absent. */
    public ByteSource readSection(String elfName) {
        String name = MachO.toSectionName(elfName);
        return debug.sections().stream()
                .filter(section -> section.name().equals(name))
                .findFirst()
                .map(section -> debug.bytes().slice(debug.path() + ": " + name, section.fileOffset(), section.size()))
                .orElse(ByteSource.empty(debug.path() + ": " + name));
    }

    /** Returns the sections of the {@code __DWARF} segment. */
    public List<MachOFile.SectionEntry> listDebugSections() {
        return debug.sections().stream()
                .filter(section ->
                        section.name().startsWith("__debug_") || section.name().startsWith("__apple_"))
                .toList();
    }

    public DwarfFile readDwarf() {
        return new DwarfFile(this::readSection);
    }

    public FrameSection readDebugFrame() {
        return FrameSection.ofDebugFrame(
                readSection(DebugSection.FRAME.sectionName()).loadIntoMemory());
    }

    public CodeBounds getCodeBounds() {
        List<MachOFile.SectionEntry> code = file.sections().stream()
                .filter(MachOFile.SectionEntry::isExecutable)
                .toList();
        long start = code.stream().mapToLong(section -> section.address()).min().orElse(0);
        long end = code.stream()
                .mapToLong(section -> section.address() + section.size())
                .max()
                .orElse(0);
        return end == 0 ? CodeBounds.ANY : new CodeBounds(start, end);
    }

    @Override
    public void close() throws IOException {
        try (debug) {
            file.close();
        }
    }
}
