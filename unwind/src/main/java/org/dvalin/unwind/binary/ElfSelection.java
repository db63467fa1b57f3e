package org.dvalin.unwind.binary;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.reader.elf.DebugFileSearch;
import org.dvalin.reader.elf.DebugFiles;

/**
 * The best of several ELF files of one build, such as a stripped binary, its unstripped copy and its debug file.
 *
 * @param binary the file to read code and unwind tables from
 * @param search includes the files of that build that have debug info but no code
 */
record ElfSelection(Path binary, DebugFileSearch search) {
    /** What a file provides, in ascending order of preference. */
    private enum Content {
        NO_CODE,
        CODE,
        MINI_DEBUG_INFO,
        SYMBOLS,
        DWARF
    }

    /** Of equally good {@code matches}, which must not be empty, the first is selected. */
    static ElfSelection of(List<Path> matches, List<Path> debugDirectories) throws IOException {
        List<Path> debugFiles = new ArrayList<>();
        for (Path path : matches) {
            try (ElfFile file = ElfFile.open(path)) {
                if (file.isDebugOnly() && DebugFiles.hasDwarf(file)) {
                    debugFiles.add(path);
                }
            }
        }
        DebugFileSearch search = new DebugFileSearch(debugDirectories, debugFiles);
        Path best = matches.get(0);
        Content bestContent = Content.NO_CODE;
        for (int i = 0; matches.size() > 1 && i < matches.size() && bestContent != Content.DWARF; i++) {
            Content content = classifyFile(matches.get(i), search);
            if (content.compareTo(bestContent) > 0) {
                best = matches.get(i);
                bestContent = content;
            }
        }
        return new ElfSelection(best, search);
    }

    private static Content classifyFile(Path path, DebugFileSearch search) {
        try (ElfFile file = ElfFile.open(path)) {
            if (file.isDebugOnly()) {
                return Content.NO_CODE;
            } else if (DebugFiles.hasDwarf(file) || search.findDebugFile(file, warning -> {}) != null) {
                return Content.DWARF;
            } else if (file.findSection(".symtab") != null) {
                return Content.SYMBOLS;
            }
            return DebugFiles.hasMiniDebugInfo(file) ? Content.MINI_DEBUG_INFO : Content.CODE;
        } catch (BadInputException | IOException | UncheckedIOException e) {
            // Only the search for its debug file failed. That is reported if this file is selected.
            return Content.CODE;
        }
    }
}
