package org.dvalin.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.ControlCharacters;
import org.dvalin.model.ModelException;
import org.dvalin.support.WriteException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Converts each command failure to one line on standard error and an exit status. */
final class ErrorReporter implements IParameterExceptionHandler, IExecutionExceptionHandler {
    private static final int EXIT_FAILURE = 1;

    private final PrintWriter err;

    ErrorReporter(PrintWriter err) {
        this.err = err;
    }

    @Override
    public int handleParseException(ParameterException error, String[] arguments) {
        err.println("dvalin: " + ControlCharacters.replaceAll(String.valueOf(error.getMessage())));
        UnmatchedArgumentException.printSuggestions(error, err);
        err.println("Try '" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    @Override
    public int handleExecutionException(Exception error, CommandLine command, ParseResult fullParseResult) {
        return report(withFile(error, command.getParseResult()), err);
    }

    /**
     * Adds a file name to an error that lacks one: the output for a failed write, such as on a full disk, or else the
     * input.
     */
    private static Exception withFile(Exception error, ParseResult parseResult) {
        if (error instanceof ModelException && parseResult.hasMatchedPositional(0)) {
            // A model error names a class or method, but not the file that it came from.
            Exception named = new BadInputException(
                    parseResult.matchedOptionValue("--model", (Object) parseResult.matchedPositionalValue(0, null)),
                    String.valueOf(error.getMessage()));
            named.initCause(error);
            return named;
        } else if (!(error instanceof WriteException || error.getCause() instanceof WriteException)) {
            return error;
        }
        Object output = parseResult.hasMatchedOption("--in-place")
                ? parseResult.matchedOptionValue(
                        "--attach",
                        parseResult.matchedOptionValue("--include", parseResult.matchedPositionalValue(0, null)))
                : parseResult.matchedOptionValue("-o", (Object) "standard output");
        Throwable failure = error instanceof WriteException ? error : Objects.requireNonNull(error.getCause());
        return new IOException(output + ": cannot write: " + failure.getMessage(), error);
    }

    static int report(Throwable error, PrintWriter err) {
        err.println("dvalin: " + ControlCharacters.replaceAll(describe(error)));
        if (System.getenv("DVALIN_TRACE") != null) {
            error.printStackTrace(err);
        }
        return EXIT_FAILURE;
    }

    private static String describe(Throwable error) {
        // The JVM wraps this error if it occurs in a class initializer, or recurs while a file is closed.
        if (error instanceof OutOfMemoryError || error.getCause() instanceof OutOfMemoryError) {
            long gigabytes = (Runtime.getRuntime().maxMemory() >> 30) + 1;
            return "out of memory; increase the Java heap size, as in DVALIN_JAVA_OPTS=-Xmx" + 2 * gigabytes + "g";
        } else if (error instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file";
        } else if (error instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        } else if (error instanceof UncheckedIOException wrapper
                && wrapper.getCause() != null
                && wrapper.getCause().toString().equals(wrapper.getMessage())) {
            return describe(wrapper.getCause());
        } else if (error instanceof BadInputException
                || error instanceof ModelException
                || error instanceof InvalidPathException
                || error instanceof IOException
                || error instanceof UncheckedIOException) {
            return String.valueOf(error.getMessage());
        }
        return "internal error: " + error + " (set DVALIN_TRACE=1 to see where)";
    }
}
