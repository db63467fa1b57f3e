package org.dvalin.testing;

import java.nio.file.Path;

/** A {@code perf.data} file. Its directory, which dvalin also searches, replaces the user's build id cache. */
public record RecordedProfile(Path file) {
    /** Samples {@code command} at {@code frequency} Hz. Options for perf precede the program. */
    public static RecordedProfile of(int frequency, Object... command) {
        RecordedProfile recording = new RecordedProfile(TempFiles.createPath("perf.data"));
        recording
                .createPerfCommand("record", "-e", "cpu-clock", "-F", frequency, "-o", recording.file, command)
                .runForOutput();
        return recording;
    }

    /** Returns a shell command that runs a short-lived {@code program} {@code count} times. */
    public static Object[] createLoopCommand(int count, Path program) {
        return new Object[] {"sh", "-c", "for i in $(seq " + count + "); do \"$0\" >/dev/null; done", program};
    }

    public Tool createScriptCommand(Object... options) {
        return createPerfCommand("script", "-i", file, options);
    }

    public Tool createPerfCommand(Object... arguments) {
        return Tool.of("perf", "--buildid-dir", file.resolveSibling(""), arguments);
    }
}
