package org.dvalin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command line to run. A missing program or an exceeded timeout throws. */
public final class Tool {
    private final List<String> commandLine;
    private final ProcessBuilder process = new ProcessBuilder();
    private Duration timeout = Duration.ofMinutes(2);
    private @Nullable Path outputFile;

    private Tool(List<String> commandLine) {
        this.commandLine = commandLine;
        input(Path.of("/dev/null"));
        // Debuggers would otherwise query the user's debuginfod servers for each system library.
        env("DEBUGINFOD_URLS", "").env("LC_ALL", "C.UTF-8");
    }

    /**
     * Creates a command from a program and its arguments. Arrays and collections are flattened; other values are
     * converted to strings.
     */
    public static Tool of(Object... commandLine) {
        return new Tool(flatten(commandLine));
    }

    static List<String> flatten(Object... commandLine) {
        List<String> flat = new ArrayList<>();
        for (Object argument : commandLine) {
            if (argument instanceof Collection<?> nested) {
                flat.addAll(flatten(nested.toArray()));
            } else if (argument instanceof Object[] nested) {
                flat.addAll(flatten(nested));
            } else {
                flat.add(argument.toString());
            }
        }
        return flat;
    }

    public Tool inDirectory(Path directory) {
        process.directory(directory.toFile());
        return this;
    }

    public Tool env(String name, Object value) {
        process.environment().put(name, value.toString());
        return this;
    }

    public Tool input(Path file) {
        process.redirectInput(file.toFile());
        return this;
    }

    public Tool input(String text) {
        return input(TempFiles.write("input", text));
    }

    /** Redirects standard output to {@code file}, for output too large for memory. */
    public Tool outputTo(Path file) {
        outputFile = file;
        return this;
    }

    /** Makes standard error part of standard output, in the order written. */
    public Tool mergingErrors() {
        process.redirectErrorStream(true);
        return this;
    }

    public Tool timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs the program, whatever status it exits with. */
    public CommandResult run() {
        return runUnder();
    }

    /** Runs the program, which must exit with 0, and returns its standard output. */
    public String runForOutput() {
        return run().orThrow().out();
    }

    /** Runs the program, which must exit with 0, and streams the lines of its standard output from a file. */
    @SuppressWarnings("StreamResourceLeak") // The caller closes it.
    public Stream<String> runForLines() {
        Path file = TempFiles.createPath("lines");
        timeout(Duration.ofMinutes(30)).outputTo(file).run().orThrow();
        try {
            Stream<String> lines = Files.lines(file);
            Files.delete(file);
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs the program as the argument of another, such as {@code time}. */
    public CommandResult runUnder(Object... wrapper) {
        Path out = TempFiles.createPath("out");
        Path err = TempFiles.createPath("err");
        process.command(flatten(wrapper, commandLine));
        process.redirectOutput((outputFile == null ? out : outputFile).toFile()).redirectError(err.toFile());
        try {
            Process running = process.start();
            boolean finished = running.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (!finished) {
                running.descendants().forEach(ProcessHandle::destroyForcibly);
                running.destroyForcibly().waitFor();
            }
            CommandResult result =
                    new CommandResult(toString(), running.exitValue(), readAndDelete(out), readAndDelete(err));
            if (!finished) {
                throw new IllegalStateException("timed out after " + timeout.toSeconds() + " s: " + result);
            }
            return result;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot run " + commandLine.get(0) + "; scripts/setup installs the tools", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted: " + this, e);
        }
    }

    private static String readAndDelete(Path file) throws IOException {
        String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        Files.deleteIfExists(file);
        return text;
    }

    @Override
    public String toString() {
        return String.join(" ", commandLine);
    }
}
