package org.dvalin.cli;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.cli.CommandSyntax.Value;

/** The options of the commands that search for a stripped binary's debug file. */
final class DebugFileOptions {
    private final Value<List<Path>> directories;

    DebugFileOptions(CommandSyntax syntax) {
        directories = syntax.addRepeatedOption(
                "--debug-file-directory",
                "DIR",
                Path.class,
                "Also search DIR for a separate debug file, by name or under .build-id. May be repeated.");
    }

    List<Path> getDirectories() {
        return directories.orElse(List.of());
    }
}
