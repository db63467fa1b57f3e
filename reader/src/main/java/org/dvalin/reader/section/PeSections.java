package org.dvalin.reader.section;

import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;

/** Reads the DWARF sections of a PE image, and decompresses those that Go compresses. */
public final class PeSections {

    private PeSections() {}

    /** The content of a section such as {@code .debug_info}, which is empty if there is none. */
    public static ByteSource readSection(PeFile image, String name) {
        PeSection uncompressed = image.findSection(name);
        if (uncompressed != null) {
            return image.getContents(uncompressed);
        }
        PeSection compressed = image.findSection(".z" + name.substring(1));
        return compressed == null
                ? ByteSource.empty(image.path() + ": " + name)
                : ElfSections.decompressGnu(image.getContents(compressed));
    }
}
