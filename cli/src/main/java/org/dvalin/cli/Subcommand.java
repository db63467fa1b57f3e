package org.dvalin.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.dvalin.formats.ControlCharacters;
import org.dvalin.model.Architecture;
import org.dvalin.model.work.Workers;
import picocli.CommandLine.ParameterException;

/** The base class of commands. Results go to standard output, and diagnostics to standard error. */
abstract class Subcommand implements Callable<Integer> {
    static final String IMAGE_DESCRIPTION = "An executable or shared library, or either file of app and app.debug.";

    final CommandSyntax syntax;

    Subcommand(String... description) {
        syntax = new CommandSyntax(this, description);
    }

    final PrintWriter out() {
        return syntax.spec().commandLine().getOut();
    }

    final PrintWriter err() {
        return syntax.spec().commandLine().getErr();
    }

    /** Prints result lines, which may contain names from the input. */
    final void print(List<String> lines) {
        lines.forEach(line -> out().println(ControlCharacters.replaceAll(line)));
        out().flush();
    }

    /** Prints a status line to standard error. */
    final void printStatus(String summary) {
        err().println(ControlCharacters.replaceAll(summary));
    }

    /** Reports a non-fatal error. */
    final void warn(String message) {
        printStatus("dvalin: " + message);
    }

    final ParameterException createUsageError(String message) {
        return new ParameterException(syntax.spec().commandLine(), message);
    }

    /** All cores, with progress on a terminal. */
    final Workers createWorkers() {
        return new Workers(Workers.onAllCores().threads(), TerminalProgress.createIfTerminal(err()));
    }

    final CommandSyntax.Value<Architecture> addSliceOption() {
        return syntax.addOption(
                "--arch", "x86_64|aarch64", Architecture.class, "The slice to read of a universal Mach-O binary.");
    }
}
