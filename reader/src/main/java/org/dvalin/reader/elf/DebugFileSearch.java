package org.dvalin.reader.elf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.dvalin.formats.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/**
 * The search path for separate debug files.
 *
 * @param directories searched by build id and by debug link, before {@link DebugFiles#SYSTEM_DIRECTORY}
 * @param debugFiles tried first; each is used only for a binary of its own build
 */
public record DebugFileSearch(List<Path> directories, List<Path> debugFiles) {
    List<Path> getAllDirectories() {
        List<Path> all = new ArrayList<>(directories);
        all.add(DebugFiles.SYSTEM_DIRECTORY);
        return all;
    }

    /**
     * Finds the separate debug file of a binary.
     *
     * @param binary an executable or shared library
     * @param warnings receives a line for a debug file that is missing or belongs to another build
     * @return the first matching file, or null if there is none
     * @throws IOException if a candidate cannot be read
     */
    public @Nullable Path findDebugFile(ElfFile binary, Consumer<String> warnings) throws IOException {
        List<String> buildIds = binary.readAllBuildIds();
        DebugLink link = DebugLink.of(binary);
        Set<Path> candidates = new LinkedHashSet<>(debugFiles);
        candidates.addAll(DebugFiles.getBuildIdPaths(binary.readBuildId(), getAllDirectories()));
        if (link != null) {
            candidates.addAll(link.findCandidates(binary.path()));
            getAllDirectories().forEach(directory -> candidates.add(directory.resolve(link.fileName())));
        }
        binary.readPreviousBuildIds()
                .forEach(id -> candidates.addAll(DebugFiles.getBuildIdPaths(id, getAllDirectories())));
        candidates.removeIf(candidate -> !Files.isRegularFile(candidate));
        for (Path candidate : candidates) {
            try (ElfFile file = ElfFile.open(candidate)) {
                if (!Collections.disjoint(buildIds, file.readAllBuildIds())
                        || (link != null && link.matches(binary, file))) {
                    return candidate;
                }
            }
            warnings.accept(candidate + ": ignored, as it belongs to another build than " + binary.path());
        }
        if (link != null && candidates.isEmpty()) {
            warnings.accept(binary.path() + ": its debug file " + link.fileName() + " was not found");
        }
        return null;
    }
}
