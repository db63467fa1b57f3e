package org.dvalin.inspect.sources;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.reader.elf.Image;
import org.dvalin.support.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Copies the source files that an image's Java units reference into one directory, for a debugger on another machine.
 *
 * <pre>{@code
 * SourceGatherer.gather(Path.of("app"), List.of(Path.of("src/main/java"), srcZip), Path.of("app-sources"));
 * }</pre>
 */
public final class SourceGatherer {
    /** The file names from the debug info, sorted. */
    public record Summary(List<String> gathered, List<String> missing) {}

    private SourceGatherer() {}

    /**
     * Copies each file from the first search path entry that contains it. Existing output files are not overwritten.
     *
     * @param searchPath directories, source jars or a JDK's {@code src.zip}
     */
    public static Summary gather(Path image, List<Path> searchPath, Path outputDirectory) throws IOException {
        List<String> gathered = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        try (SourceSearchPath sources = new SourceSearchPath()) {
            for (Path entry : searchPath) {
                sources.add(entry);
            }
            // Read everything before writing, so that a corrupt archive leaves no partial output.
            Map<Path, byte[]> files = new LinkedHashMap<>();
            for (String name : readSourceNames(image)) {
                Path relative = toSafeRelativePath(name);
                boolean present = relative != null && Files.exists(outputDirectory.resolve(relative));
                byte[] content = relative == null || present ? null : sources.read(relative);
                if (content != null) {
                    files.put(outputDirectory.resolve(relative), content);
                }
                (present || content != null ? gathered : missing).add(name);
            }
            if (Files.exists(outputDirectory) && !Files.isDirectory(outputDirectory)) {
                throw new BadInputException(outputDirectory, "not a directory");
            }
            Files.createDirectories(outputDirectory);
            Set<Path> directories = new HashSet<>();
            for (Map.Entry<Path, byte[]> file : files.entrySet()) {
                Path directory = file.getKey().toAbsolutePath().resolveSibling("");
                if (directories.add(directory)) {
                    OutputFile.deleteAbandonedFiles(Files.createDirectories(directory));
                }
                write(file.getKey(), file.getValue());
            }
        }
        return new Summary(List.copyOf(gathered), List.copyOf(missing));
    }

    private static SortedSet<String> readSourceNames(Path path) throws IOException {
        SortedSet<String> names = new TreeSet<>();
        // The attributes that identify a Java unit may be in the dwz supplementary file.
        try (Image image = Image.open(path);
                DebugFiles files = DebugFiles.open(image.debug().path(), List.of(), missing -> {})) {
            DwarfFile dwarf = files.dwarf();
            DieCursor die = new DieCursor(dwarf);
            AddressRanges ranges = new AddressRanges();
            for (DwarfUnit unit : dwarf.units()) {
                // A unit without code, such as an array's, may list its class name instead of a file.
                ranges.read(die.openUnit(unit));
                LineHeader header =
                        Producer.of(unit.getRoot()).isJava() && ranges.count() > 0 ? LineHeader.of(die) : null;
                for (int index = 1; header != null && index < header.fileCount(); index++) {
                    String name = header.getFile(index);
                    if (name != null) {
                        names.add(name);
                    }
                }
            }
        }
        return names;
    }

    /** Returns the path relative to the output directory, or null if {@code name} would escape it. */
    private static @Nullable Path toSafeRelativePath(String name) {
        try {
            Path relative = Path.of(name.replaceFirst("^/+", "")).normalize();
            return relative.startsWith("..") || relative.isAbsolute() ? null : relative;
        } catch (InvalidPathException e) {
            return null;
        }
    }

    private static void write(Path target, byte[] content) throws IOException {
        try (OutputFile file = OutputFile.createWithoutCleanup(target)) {
            ByteSource.of(target.toString(), content).writeTo(file.channel());
            file.commit();
        }
    }
}
