package org.dvalin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;

/** The {@code dvalin} command. It exits with 0 for success, 1 for an input error and 2 for a usage error. */
public final class Main {
    private static final String DESCRIPTION = "Writes and rewrites debug info for ahead-of-time compiled programs.";
    private static final List<String> COMMANDS =
            List.of("rewrite", "verify", "stats", "symbolize", "stacks", "sources", "printers", "emit", "dump", "pdb");

    private Main() {}

    private static Subcommand createCommand(String name) {
        return switch (name) {
            case "rewrite" -> new RewriteCommand();
            case "verify" -> new VerifyCommand();
            case "stats" -> new StatsCommand();
            case "symbolize" -> new SymbolizeCommand();
            case "stacks" -> new StacksCommand();
            case "sources" -> new SourcesCommand();
            case "printers" -> new PrintersCommand();
            case "emit" -> new EmitCommand();
            case "dump" -> new DumpCommand();
            case "pdb" -> new PdbCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }

    public static void main(String[] arguments) {
        if (startsWithSubcommand(arguments)) {
            new WarmUp(arguments[0]).start();
        }
        StandardOutput results = new StandardOutput();
        PrintWriter out = new PrintWriter(new OutputStreamWriter(results, UTF_8));
        PrintWriter err =
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8), true);
        System.exit(results.computeExitStatus(run(out, err, arguments), err));
    }

    /** Runs a command line and returns its exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        // Initializing commands is slow relative to a short run, so only the requested one is loaded.
        boolean hasSubcommand = startsWithSubcommand(arguments);
        CommandLine commandLine = hasSubcommand
                ? new CommandLine(createCommand(arguments[0]).syntax.spec()).setCommandName("dvalin " + arguments[0])
                : createFullCommandLine();
        commandLine
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
        ErrorReporter errorReporter = new ErrorReporter(err);
        commandLine.setParameterExceptionHandler(errorReporter).setExecutionExceptionHandler(errorReporter);
        try {
            return commandLine.execute(Arrays.copyOfRange(arguments, hasSubcommand ? 1 : 0, arguments.length));
        } catch (Error e) {
            return ErrorReporter.report(e, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static boolean startsWithSubcommand(String[] arguments) {
        return arguments.length > 0 && COMMANDS.contains(arguments[0]);
    }

    static CommandLine createFullCommandLine() {
        CommandLine commandLine = new CommandLine(
                new CommandSyntax(new Main(), DESCRIPTION).spec().name("dvalin"));
        COMMANDS.forEach(name ->
                commandLine.addSubcommand(name, createCommand(name).syntax.spec()));
        return commandLine;
    }
}
