package org.dvalin.cli;

import java.util.List;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.writer.codeview.InlineSites;

/** The options of the commands that write CodeView. */
final class CodeViewOptions {
    private final Value<InlineSites> inlineSites;

    CodeViewOptions(CommandSyntax syntax) {
        inlineSites = syntax.addOption(
                "--inline-sites",
                "flat|nested",
                InlineSites.class,
                "CodeView inline sites: only the innermost inlined method at each address (the default),"
                        + " or all inlined frames.");
    }

    InlineSites getInlineSites() {
        return inlineSites.orElse(InlineSites.FLAT);
    }

    static void reportOmissions(List<String> omissions, Subcommand command) {
        omissions.forEach(line -> command.printStatus("not converted: " + line));
    }
}
