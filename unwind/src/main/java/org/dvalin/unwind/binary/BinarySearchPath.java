package org.dvalin.unwind.binary;

import static org.dvalin.unwind.pdb.PdbLocator.addIfExists;
import static org.dvalin.unwind.pdb.PdbLocator.convertWindowsPath;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.capture.Mapping.Kind;

/** The search path for the files of mappings. */
final class BinarySearchPath {
    private final List<Path> files = new ArrayList<>();
    private final List<Path> directories = new ArrayList<>();
    private final List<Path> fallbacks;

    /** @param searchPaths files, and directories to search */
    BinarySearchPath(Path capture, List<Path> searchPaths) {
        searchPaths.forEach(path -> (Files.isDirectory(path) ? directories : files).add(path));
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        Path perfCache = Path.of(System.getenv().getOrDefault("PERF_BUILDID_DIR", home + "/.debug"));
        fallbacks = List.of(capture.toAbsolutePath().resolveSibling(""), perfCache, DebugFiles.SYSTEM_DIRECTORY);
    }

    List<Path> getExplicitFiles() {
        return List.copyOf(files);
    }

    /** Returns the existing candidate files for {@code mapping}, in order of preference. */
    Set<Path> findCandidates(Mapping mapping) {
        Set<Path> found = new LinkedHashSet<>();
        for (Path file : files) {
            if (mapping.identity() != null || hasName(file, mapping)) {
                found.add(file);
            }
        }
        directories.forEach(directory -> addWithin(directory, mapping, found));
        if (!mapping.path().startsWith("[")) {
            addIfExists(Path.of(""), toLocalPath(mapping), found);
        }
        fallbacks.forEach(directory -> addWithin(directory, mapping, found));
        return found;
    }

    /** The directories to search for a separate debug file, in addition to the binary's own. */
    List<Path> getDebugDirectories(Mapping mapping, List<Path> searchPaths) {
        List<Path> all = new ArrayList<>(searchPaths);
        all.addAll(directories);
        try {
            all.add(Path.of(toLocalPath(mapping)).resolveSibling(""));
        } catch (InvalidPathException e) {
            // The name is not a valid path on this system.
        }
        return all;
    }

    private static String toLocalPath(Mapping mapping) {
        return mapping.kind() == Kind.PE
                ? convertWindowsPath(mapping.path())
                : mapping.path().replaceFirst("^[/\\\\]+", "/");
    }

    static boolean hasName(Path file, Mapping mapping) {
        return String.valueOf(file.getFileName()).equalsIgnoreCase(mapping.getFileName());
    }

    private static void addWithin(Path directory, Mapping mapping, Set<Path> found) {
        String name = mapping.getFileName();
        String id = mapping.identity();
        if (mapping.kind() == Kind.PE) {
            addIfExists(directory, name, found);
            addIfExists(directory, name.toLowerCase(Locale.ROOT), found);
            addIfExists(directory, name + "/" + id + "/" + name, found);
            return;
        }
        if (mapping.kind() != Kind.KERNEL) {
            addIfExists(directory, "./" + mapping.path(), found);
            addIfExists(directory, name, found);
        }
        if (id != null && id.length() > 2) {
            String byId = ".build-id/" + id.substring(0, 2) + "/" + id.substring(2);
            for (String suffix :
                    mapping.kind() == Kind.KERNEL ? List.of("/kallsyms") : List.of("", "/elf", "/vdso", "/debug")) {
                addIfExists(directory, byId + suffix, found);
            }
        }
    }
}
