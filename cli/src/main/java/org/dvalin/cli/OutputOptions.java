package org.dvalin.cli;

import java.nio.file.Path;
import org.dvalin.cli.CommandSyntax.Value;
import org.jspecify.annotations.Nullable;

/** The options of the commands that write a modified copy of their input. */
final class OutputOptions {
    private final Value<Path> output;
    private final Value<Boolean> inPlace;

    OutputOptions(CommandSyntax syntax) {
        output = syntax.addOption("-o --output", "OUT", Path.class, "The file to write.");
        inPlace = syntax.addFlag("--in-place", "Replace the binary or object instead.");
    }

    /** The file to write, or null if the input is to be replaced. */
    @Nullable
    Path getOutput(Subcommand command) {
        if (inPlace.get() == output.isPresent()) {
            throw command.createUsageError("specify either -o OUT or --in-place");
        }
        return output.isPresent() ? requireFileName(output.get(), command) : null;
    }

    static boolean isStandardStream(Path path) {
        return path.toString().equals("-");
    }

    /** Rejects {@code -}, for an output that needs random access or is more than one file. */
    static Path requireFileName(Path output, Subcommand command) {
        if (isStandardStream(output)) {
            throw command.createUsageError(
                    "-o -: this command cannot write to standard output; for a file named -, use ./-");
        }
        return output;
    }
}
