package org.dvalin.testing.frames;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** The unwinders that C code called from Java can use. */
public enum NativeUnwinder {
    BACKTRACE("backtrace"),
    LIBUNWIND("libunwind"),
    EU_STACK("eu-stack");

    private static final Path LIBRARY = buildLibrary();

    private final String unwinderName;

    NativeUnwinder(String unwinderName) {
        this.unwinderName = unwinderName;
    }

    private static Path buildLibrary() {
        Path library = TempFiles.createPath("libwalk.so");
        Path source = Project.resolvePath("testing/test-support/src/main/resources/frames/walk_at_write.c");
        Tool.of("gcc", "-O1", "-shared", "-fPIC", "-o", library, source, "-lunwind")
                .runForOutput();
        return library;
    }

    /** A line for each frame that is on the stack when the program first writes to its standard output. */
    public List<String> captureFrames(Path program) {
        String output = Tool.of(program)
                .env("LD_PRELOAD", LIBRARY)
                .env("WALKER", unwinderName)
                .runForOutput();
        return output.lines().filter(line -> line.startsWith("#")).toList();
    }

    /** Whether the walk gets through the Java frames to the C library's start-up code. */
    public boolean reachesRoot(Path program) {
        return captureFrames(program).stream().anyMatch(frame -> frame.contains("__libc_start_main"));
    }

    @Override
    public String toString() {
        return unwinderName;
    }
}
