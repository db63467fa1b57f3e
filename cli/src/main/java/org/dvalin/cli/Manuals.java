package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates the distribution's man page and shell completion from the command definitions. */
public final class Manuals {
    private static final String MAN_PAGE_FOOTER = """
            .SH EXIT STATUS
            0 for success, 1 for an input error, 2 for a usage error.
            .SH ENVIRONMENT
            .TP
            .B JAVA_HOME
            The Java 17 or later to run on. By default, the one on the path.
            .TP
            .B DVALIN_JAVA_OPTS
            More options for Java, such as \\-Xmx8g.
            .TP
            .B DVALIN_TRACE
            If set, a failure prints its stack trace.
            .SH SEE ALSO
            The manual in share/doc/dvalin.
            """;

    private Manuals() {}

    /** Writes both under the {@code share} directory specified by the only argument. */
    public static void main(String[] arguments) throws IOException {
        Path share = Path.of(arguments[0]);
        CommandLine commandLine = Main.createFullCommandLine();
        write(share.resolve("bash-completion/completions/dvalin"), AutoComplete.bash("dvalin", commandLine));
        write(share.resolve("man/man1/dvalin.1"), formatManPage(commandLine));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private static String formatManPage(CommandLine commandLine) {
        StringBuilder page = new StringBuilder(".TH DVALIN 1\n.SH NAME\ndvalin \\- ")
                .append(formatRoffLine(
                        commandLine.getCommandSpec().usageMessage().description()))
                .append(".SH SYNOPSIS\n.B dvalin\n.I COMMAND\n[\\fIOPTION\\fR]... [\\fIARGUMENT\\fR]...\n")
                .append(".SH COMMANDS\nEach also takes \\-\\-help and \\-\\-version.\n");
        commandLine.getSubcommands().forEach((name, command) -> appendCommand(name, command.getCommandSpec(), page));
        return page.append(MAN_PAGE_FOOTER).toString();
    }

    private static void appendCommand(String name, CommandSpec command, StringBuilder page) {
        page.append(".SS ").append(formatRoffLine("dvalin", name));
        page.append(formatRoffLine(command.usageMessage().description()));
        for (ArgSpec parameter : command.positionalParameters()) {
            appendArgument(parameter.paramLabel(), parameter, page);
        }
        for (OptionSpec option : command.options()) {
            if (!option.usageHelp() && !option.versionHelp()) {
                String value = option.arity().max() == 0 ? "" : " " + option.paramLabel();
                appendArgument(String.join(", ", option.names()) + value, option, page);
            }
        }
    }

    private static void appendArgument(String heading, ArgSpec argument, StringBuilder page) {
        if (!argument.hidden()) {
            page.append(".TP\n.B ").append(formatRoffLine(heading)).append(formatRoffLine(argument.description()));
        }
    }

    /** Descriptions are format strings. The zero-width prefix prevents a leading dot from being parsed as a request. */
    private static String formatRoffLine(String... parts) {
        String unescaped = String.format(Locale.ROOT, String.join(" ", parts), new Object[0]);
        return "\\&" + unescaped.replace("\\", "\\e").replace("-", "\\-").replace('\n', ' ') + "\n";
    }
}
