package org.dvalin.reader.elf;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Reads the xz-compressed debug file that RPM builds embed in a stripped binary (gdb's manual, "MiniDebugInfo"). */
final class MiniDebugInfo {
    static final String SECTION = ".gnu_debugdata";

    /** Symbol tables compress by a factor of about ten. */
    private static final int MAX_EXPANSION = 256;
    /** The decoder allocates the dictionary size that the stream declares. {@code xz -9} needs 65 MiB. */
    private static final int MAX_DECODER_KIB = 80 << 10;

    private MiniDebugInfo() {}

    /** Returns the embedded file, or null if it is absent. One that is corrupt is reported and ignored. */
    static @Nullable ElfFile read(ElfFile binary, Consumer<String> warnings) {
        SectionHeader section = binary.findSection(SECTION);
        try {
            return section == null ? null : ElfFile.of(binary.path(), decompress(binary.getContents(section)));
        } catch (BadInputException | IOException e) {
            String cause = e.getMessage() == null ? "truncated" : e.getMessage();
            warnings.accept(binary.path() + ": " + SECTION + " is ignored: " + cause);
            return null;
        }
    }

    private static ByteSource decompress(ByteSource compressed) throws IOException {
        int maxSize = (int) Math.min(ByteSource.MAX_ARRAY_LENGTH, MAX_EXPANSION * compressed.size());
        try (InputStream in = new XZInputStream(new ByteArrayInputStream(compressed.toArray()), MAX_DECODER_KIB)) {
            byte[] bytes = in.readNBytes(maxSize);
            if (in.read() >= 0) {
                throw new IOException("expands past the limit of " + maxSize + " bytes");
            }
            return ByteSource.of(compressed.name(), bytes);
        }
    }
}
