package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.inspect.verify.Verifier;
import org.dvalin.inspect.verify.VerifyReport;

final class VerifyCommand extends Subcommand {
    private final Value<Path> file = syntax.addFileParameter("FILE", IMAGE_DESCRIPTION);
    private final Value<Path> original = syntax.addOption(
            "--against",
            "ORIGINAL",
            Path.class,
            "Also compare stacks, lines and variables at every address, and all types, with this file.");
    private final Value<Boolean> json = syntax.addFlag("--json", "Print the report as JSON.");

    VerifyCommand() {
        super("Check debug and unwind info, and exit with 1 if it has errors.");
    }

    @Override
    public Integer call() throws IOException {
        VerifyReport report = new Verifier(createWorkers()).verify(file.get(), original.orNull());
        if (json.get()) {
            report.writeJson(new JsonEscapingWriter(out()));
        } else {
            print(report.lines());
        }
        return report.passed() ? 0 : 1;
    }
}
