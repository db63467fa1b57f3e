package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.inspect.stats.Stats;
import org.dvalin.inspect.stats.StatsJson;
import org.dvalin.inspect.stats.StatsText;
import org.dvalin.model.Architecture;

final class StatsCommand extends Subcommand {
    private static final int DEFAULT_TEXT_ROWS = 10;

    private final Value<Path> file = syntax.addFileParameter("FILE", IMAGE_DESCRIPTION);
    private final Value<Integer> top = syntax.addOption(
            "--top",
            "N",
            Integer.class,
            "List the N largest packages, classes and inlined methods. By default 10, and in JSON all.");
    private final Value<Boolean> json = syntax.addFlag("--json", "Print the statistics as JSON.");
    private final Value<Architecture> slice = addSliceOption();

    StatsCommand() {
        super("Show the size breakdown of debug info, and the savings of each inline depth limit.");
    }

    @Override
    public Integer call() throws IOException {
        if (top.orElse(0) < 0) {
            throw createUsageError("--top must be >= 0, got " + top.get());
        }
        Stats stats = Stats.of(file.get(), slice.orNull(), createWorkers());
        if (json.get()) {
            StatsJson.write(stats, top.orElse(Integer.MAX_VALUE), new JsonEscapingWriter(out()));
        } else {
            print(StatsText.formatLines(stats, top.orElse(DEFAULT_TEXT_ROWS)));
        }
        return 0;
    }
}
