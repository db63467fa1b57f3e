package org.dvalin.unwind.pdb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.pe.PdbReference;
import org.dvalin.formats.pe.PeFile;
import org.jspecify.annotations.Nullable;

/** Finds the PDB of an image: in its directory, in the given directories or symbol stores, then at the recorded path. */
public final class PdbLocator {
    private PdbLocator() {}

    /** Opens the PDB that matches {@code image}, or returns null. {@code warnings} receives why a named one is not used. */
    public static @Nullable PdbSymbolizer find(PeFile image, List<Path> directories, Consumer<String> warnings)
            throws IOException {
        PdbReference reference = image.readPdbReference();
        // GNU ld writes a reference with no path, to serve as a build id.
        if (reference == null || reference.path().isEmpty()) {
            return null;
        }
        for (Path path : findCandidates(reference, image.path(), directories)) {
            PdbSymbolizer candidate = PdbSymbolizer.open(path);
            if (candidate.guid().equals(reference.guid())) {
                return candidate;
            }
            candidate.close();
            warnings.accept(path + ": ignored, because its GUID does not match " + image.path());
        }
        warnings.accept(image.path() + ": its debug file " + reference.path() + " was not found");
        return null;
    }

    /** Opens the PDB that matches {@code image}, or throws a {@link BadInputException} with the reason why there is none. */
    public static PdbSymbolizer require(PeFile image) throws IOException {
        List<String> reasons = new ArrayList<>();
        PdbSymbolizer pdb = find(image, List.of(), reasons::add);
        if (pdb == null) {
            throw new BadInputException(
                    image.path(),
                    reasons.isEmpty()
                            ? "names no PDB; dvalin rewrite writes one for a native image, and dvalin pdb from DWARF"
                            : "has no matching PDB: " + reasons.get(0));
        }
        return pdb;
    }

    /** Wine maps drive Z: to the host's root. Two leading slashes would form a UNC path to another machine. */
    public static String convertWindowsPath(String windowsPath) {
        return windowsPath.replace('\\', '/').replaceFirst("^([Zz]:)?/+", "/");
    }

    private static Set<Path> findCandidates(PdbReference reference, Path image, List<Path> directories) {
        String name = reference.getFileName();
        // A symbol store writes the first three fields of the GUID as numbers.
        String guid = reference.guid().replaceFirst("(..)(..)(..)(..)(..)(..)(..)(..)", "$4$3$2$1$6$5$8$7");
        String key = (guid + Integer.toHexString(reference.age())).toUpperCase(Locale.ROOT);
        Set<Path> found = new LinkedHashSet<>();
        addIfExists(image.resolveSibling(""), name, found);
        for (Path directory : directories) {
            addIfExists(directory, name, found);
            addIfExists(directory, name + "/" + key + "/" + name, found);
        }
        addIfExists(Path.of(""), convertWindowsPath(reference.path()), found);
        return found;
    }

    /** Adds {@code relative}, resolved against {@code directory}, to {@code found} if it is a regular file. */
    public static void addIfExists(Path directory, String relative, Set<Path> found) {
        try {
            Path path = directory.resolve(relative).normalize();
            if (Files.isRegularFile(path)) {
                found.add(path);
            }
        } catch (InvalidPathException e) {
            // The name is not a valid path on this system.
        }
    }
}
