package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.InputFile;
import org.dvalin.reader.elf.DebugLink;
import org.dvalin.reader.elf.Image;
import org.dvalin.support.OutputFile;

/** The output paths of a binary and its debug info, which are equal unless the output is a pair. */
record OutputPaths(Path binary, Path debug) {
    /** Derives the paths from {@code output}, and rejects them if either is an input file. */
    static OutputPaths forCopy(Image input, Path output, boolean pair) throws IOException {
        OutputPaths paths = withSiblingDebugFile(pair ? Image.removeDebugSuffix(output) : output, pair);
        for (Path target : paths.toList()) {
            InputFile.requireNotInput(target, input.binary().path());
            InputFile.requireNotInput(target, input.debug().path());
        }
        if (pair && !Image.removeDebugSuffix(output).equals(output)) {
            requireLinkedPair(paths);
        }
        return paths;
    }

    /** The name of a debug file does not authorize replacing a file that merely has the matching binary's name. */
    private static void requireLinkedPair(OutputPaths paths) throws IOException {
        if (Files.exists(paths.binary) && !linksToDebugFile(paths)) {
            throw new BadInputException(
                    paths.binary,
                    "would be replaced, but is not the binary of " + paths.debug + "; name the binary as the output");
        }
    }

    private static boolean linksToDebugFile(OutputPaths paths) throws IOException {
        try (ElfFile binary = ElfFile.open(paths.binary)) {
            DebugLink link = DebugLink.of(binary);
            return link != null && link.fileName().equals(String.valueOf(paths.debug.getFileName()));
        } catch (BadInputException e) {
            return false;
        }
    }

    /** If both input and output are pairs, the debug file retains its path. */
    static OutputPaths inPlace(Image input, boolean pair) throws IOException {
        Path binary = input.binary().path();
        return pair && input.isPair()
                ? new OutputPaths(binary, input.debug().path())
                : withSiblingDebugFile(binary, pair);
    }

    private static OutputPaths withSiblingDebugFile(Path binary, boolean pair) throws IOException {
        // gdb resolves symbolic links before it searches the binary's directory.
        Path resolved = OutputFile.resolveLink(binary);
        return new OutputPaths(
                binary, pair ? resolved.resolveSibling(resolved.getFileName() + Image.DEBUG_SUFFIX) : binary);
    }

    boolean isPair() {
        return !binary.equals(debug);
    }

    List<Path> toList() {
        return isPair() ? List.of(binary, debug) : List.of(binary);
    }
}
