package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.inspect.sources.SourceGatherer;

final class SourcesCommand extends Subcommand {
    private final Value<Path> image = syntax.addFileParameter("IMAGE", IMAGE_DESCRIPTION);
    private final Value<List<Path>> searchPath = syntax.addVariadicParameter(
            1, "PATH", Path.class, "A source directory, a source jar or a JDK's src.zip. They are searched in order.");
    private final Value<Path> output = syntax.addRequiredOption(
            "-o --output", "DIR", Path.class, "The output directory. Existing files are not overwritten.");

    SourcesCommand() {
        super("Gather the source files that an image references, and list those that were not found.");
    }

    @Override
    public Integer call() throws IOException {
        Path directory = OutputOptions.requireFileName(output.get(), this);
        SourceGatherer.Summary summary = SourceGatherer.gather(image.get(), searchPath.get(), directory);
        print(summary.missing());
        String counts = String.format(
                Locale.ROOT,
                ": %,d source files, %,d not found",
                summary.gathered().size(),
                summary.missing().size());
        printStatus(output.get() + counts);
        return 0;
    }
}
