package org.dvalin.reader.elf;

import java.io.IOException;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.reader.dwarf.Producer;

/** The supplementary file to which {@code dwz -m} moves data that binaries share, such as producer strings. */
public final class DwzSupplementaryFile {
    private DwzSupplementaryFile() {}

    public static boolean isUsedBy(Image image) {
        return image.debug().findSection(".gnu_debugaltlink") != null
                || image.debug().findSection(".debug_sup") != null;
    }

    /** Without their producer string, Java units would be treated as non-Java units, to which no option applies. */
    public static void rejectJavaUnits(Image image) throws IOException {
        if (!isUsedBy(image)) {
            return;
        }
        try (DebugFiles files = DebugFiles.open(image.debug().path(), List.of(), missing -> {})) {
            if (files.dwarf().units().stream()
                    .anyMatch(unit -> Producer.of(unit.getRoot()).isJava())) {
                throw new BadInputException(
                        image.debug().path(),
                        "dwz has moved part of its Java units to a shared file; run dvalin before dwz");
            }
        }
    }
}
