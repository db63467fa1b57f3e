package org.dvalin.gdbtests.stacks;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.testing.windows.Wine;

/** One run of {@code windows.c} under Wine. */
final class WindowsThreads {
    /** A constant, so that using it does not run the program. */
    static final String SYSTEM_DIRECTORY = "/usr/lib/x86_64-linux-gnu/wine/x86_64-windows";

    static final Path SYSTEM_LIBRARIES = Path.of(SYSTEM_DIRECTORY);
    static final Path PROGRAM = TempFiles.createPath("threads.exe");
    static final Path DUMP = PROGRAM.resolveSibling("threads.dmp");
    static final List<String> OUTPUT = buildAndRunProgram();

    private WindowsThreads() {}

    private static List<String> buildAndRunProgram() {
        Path directory = PROGRAM.getParent();
        WindowsToolchain.createClangCommand(
                        "-O2",
                        "-g",
                        "-gcodeview",
                        "-mno-stack-arg-probe",
                        "-fno-builtin",
                        "-fno-optimize-sibling-calls",
                        "-c",
                        Project.resolveResource("stacks/windows.c"),
                        Project.resolveResource("stacks/frames.s"),
                        Project.resolveResource("stacks/plain.s"))
                .inDirectory(directory)
                .runForOutput();
        Tool.of("lld-link-19", "/dll", "/noentry", "/export:plain_spin", "/export:plain_call", "plain.o")
                .inDirectory(directory)
                .runForOutput();
        WindowsToolchain.createLinkerCommand(
                        PROGRAM,
                        "/debug",
                        "windows.o",
                        "frames.o",
                        "plain.lib",
                        "/usr/x86_64-w64-mingw32/lib/libdbghelp.a")
                .inDirectory(directory)
                .runForOutput();
        return Wine.createCommand(PROGRAM)
                .inDirectory(directory)
                .runForOutput()
                .lines()
                .toList();
    }
}
