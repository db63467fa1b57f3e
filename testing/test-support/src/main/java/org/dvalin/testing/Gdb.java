package org.dvalin.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One installed gdb. Versions read DWARF very differently, so most tests run on {@link #listInstalled()}. */
public record Gdb(String program) {
    /** The distribution's gdb, which is 13 on Debian 12. */
    public static final Gdb SYSTEM = new Gdb("gdb");

    /** The system's gdb, and the gdb 18 that {@code DVALIN_GDB18} names or {@code scripts/setup} installed. */
    public static List<Gdb> listInstalled() {
        String configuredPath = System.getenv("DVALIN_GDB18");
        if (configuredPath != null) {
            return List.of(SYSTEM, new Gdb(configuredPath));
        }
        Path installed = Path.of(System.getenv("HOME"), ".cache/dvalin/gdb18/bin/gdb");
        if (!Files.exists(installed)) {
            throw new IllegalStateException(installed + " is missing; run scripts/setup, or set DVALIN_GDB18");
        }
        return List.of(SYSTEM, new Gdb(installed.toString()));
    }

    /**
     * Runs commands on a file. One that fails does not stop the rest. Commands of several lines go in a file, as in
     * {@code "source " + TempFiles.write("steps.py", text)}.
     */
    public Transcript run(Path file, String... commands) {
        return run(List.of(file), commands);
    }

    /** Runs commands in a gdb that is started with these arguments, such as an image and its core. */
    public Transcript run(List<?> arguments, String... commands) {
        CommandResult result = createCommand(arguments, commands).run();
        // A failure of the last command gives 1; anything else is a crash.
        if (result.status() != 1) {
            result.orThrow();
        }
        return new Transcript(List.of(commands), result.out());
    }

    /** Returns the command line that {@link #run} executes, for customizing or timing. */
    public Tool createCommand(List<?> arguments, String... commands) {
        List<String> script = new ArrayList<>();
        for (String command : commands) {
            script.addAll(List.of("-ex", "echo " + Transcript.SEPARATOR, "-ex", command));
        }
        return Tool.of(program, "-nx", "-batch", script, arguments).mergingErrors();
    }

    /** The major version, such as 13. */
    public int getMajorVersion() {
        String banner =
                Tool.of(program, "--version").runForOutput().lines().findFirst().orElseThrow();
        return Integer.parseInt(banner.replaceAll(".* (\\d+)\\.\\S*$", "$1"));
    }

    @Override
    public String toString() {
        return "gdb " + getMajorVersion();
    }
}
