package org.dvalin.reader.pe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.reader.elf.DebugLink;
import org.jspecify.annotations.Nullable;

/** Follows the {@code .gnu_debuglink} that objcopy gives a Windows image whose DWARF it moved to a separate file. */
public final class PeDebugFile {
    private PeDebugFile() {}

    /**
     * Opens the separate debug file of an image.
     *
     * @param image an executable or DLL
     * @param directories searched after the image's own directory
     * @return the debug file, which the caller must close, or null if the image has DWARF of its own or no link
     * @throws BadInputException if the linked file is missing or has another checksum
     * @throws IOException if a candidate cannot be read
     */
    public static @Nullable PeFile open(PeFile image, List<Path> directories) throws IOException {
        PeSection section = image.findSection(DebugLink.SECTION);
        if (section == null || image.findSection(".debug_info") != null || image.findSection(".zdebug_info") != null) {
            return null;
        }
        DebugLink link = DebugLink.decode(image.getContents(section));
        List<Path> candidates = new ArrayList<>(link.findCandidates(image.path()));
        directories.forEach(directory -> candidates.add(directory.resolve(link.fileName())));
        candidates.removeIf(candidate -> !Files.isRegularFile(candidate));
        for (Path candidate : candidates) {
            try (InputFile file = InputFile.open(candidate)) {
                if (DebugLink.computeChecksum(file.bytes()) == link.checksum()) {
                    return PeFile.open(candidate);
                }
            }
        }
        throw candidates.isEmpty()
                ? new BadInputException(image.path(), "its debug info is in " + link.fileName() + ", which is missing")
                : new BadInputException(candidates.get(0), "is not the debug file of " + image.path());
    }
}
