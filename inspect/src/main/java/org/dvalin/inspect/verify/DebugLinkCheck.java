package org.dvalin.inspect.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.reader.elf.DebugLink;
import org.dvalin.reader.elf.Image;

/** Checks that gdb accepts the debug file of a pair (the gdb manual, "Debugging Information in Separate Files"). */
final class DebugLinkCheck {
    private DebugLinkCheck() {}

    static void run(Image image, FindingCollector findings) throws IOException {
        DebugLink link = image.isPair() ? DebugLink.of(image.binary()) : null;
        // gdb verifies no CRC for a file that it finds by build id.
        if (link == null || image.debug().path().startsWith(DebugFiles.SYSTEM_DIRECTORY.resolve(".build-id"))) {
            return;
        }
        Path linked = link.findFirstCandidate(image.binary().path());
        if (linked == null
                || !linked.endsWith(link.fileName())
                || !Files.isSameFile(linked, image.debug().path())) {
            findings.report(
                    Check.DEBUG_LINK,
                    () -> "the link names " + link.fileName() + ", and the debug file is "
                            + image.debug().path());
            return;
        }
        int actual = DebugLink.computeChecksum(image.debug().bytes());
        if (actual != link.checksum()) {
            findings.report(
                    Check.DEBUG_LINK,
                    () -> String.format("the link has CRC 0x%08x, and %s has 0x%08x", link.checksum(), linked, actual));
        }
    }
}
