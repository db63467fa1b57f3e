package org.dvalin.testing;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;

/** Measures section sizes in an ELF file. */
public final class SectionSizes {
    private SectionSizes() {}

    /** The bytes of the {@code .debug_*} sections, as stored. */
    public static long sumDebugSections(Path file) throws IOException {
        return sumSections(file, ".debug_");
    }

    /** The bytes of the sections whose names start with a prefix, as stored. */
    public static long sumSections(Path file, String prefix) throws IOException {
        try (ElfFile elf = ElfFile.open(file)) {
            return elf.sections().stream()
                    .filter(section -> section.name().startsWith(prefix))
                    .mapToLong(SectionHeader::fileSize)
                    .sum();
        }
    }
}
