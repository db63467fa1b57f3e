package org.dvalin.gdbtests.stacks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;

/** Core files written by gdb, because the location of kernel core dumps depends on the system configuration. */
final class CoreFixtures {
    static final String LOAD_BACKTRACES_SCRIPT = "source " + Project.resolveResource("stacks/backtraces.py");

    /** The threads of {@code threads.c}, at the first instruction of {@code all_parked}. */
    static final class ThreadsCore {
        static final Path PROGRAM = compileThreads("-O2");
        static final Path CORE = TempFiles.createPath("core");
        static final String GDB_BACKTRACES =
                runUntilParked(PROGRAM, "gcore " + CORE, "backtraces").getOutput("backtraces");

        private ThreadsCore() {}
    }

    private CoreFixtures() {}

    static Path compileThreads(String optimization) {
        Path program = TempFiles.createPath("threads");
        Path source = Project.resolveResource("stacks/threads.c");
        Tool.of("gcc", optimization, "-g", "-pthread", "-Wl,-z,lazy,--build-id", source, "-o", program)
                .runForOutput();
        return program;
    }

    static Transcript runUntilParked(Path program, String... commands) {
        List<String> allCommands = new ArrayList<>(
                List.of(LOAD_BACKTRACES_SCRIPT, "handle SIGSEGV nostop noprint", "break *all_parked", "run"));
        allCommands.addAll(List.of(commands));
        return Gdb.SYSTEM.run(program, allCommands.toArray(String[]::new));
    }
}
