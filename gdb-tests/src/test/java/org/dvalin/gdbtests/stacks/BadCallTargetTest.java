package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.testing.windows.Wine;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Stack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A thread that called through a bad pointer has an empty innermost frame, and all of its callers. */
class BadCallTargetTest {
    private static final Path SOURCE = Project.resolveResource("stacks/bad-call.c");

    private static void assertAllCallersFound(Stack stack) {
        assertThat(CaptureContents.getFrameNames(stack)).containsSequence("call_target", "call_outer", "main");
        assertThat(stack.end()).isEqualTo(WalkEnd.ROOT_REACHED);
    }

    /** With frame pointers, following that chain from the bad address would skip the direct caller. */
    @ParameterizedTest
    @CsvSource({"0,-O2", "12345678,-O2", "12345678,-O0", "constant,-O2", "heap,-O0"})
    void coreHasAllCallers(String target, String optimization) {
        Path program = TempFiles.createPath("bad-call");
        Tool.of("gcc", "-g", optimization, SOURCE, "-o", program).runForOutput();
        Path atFault = TempFiles.createPath("core");
        Path inHandler = TempFiles.createPath("core");
        Gdb.SYSTEM.run(program, "run " + target, "gcore " + atFault, "continue", "gcore " + inHandler);
        assertAllCallersFound(CaptureContents.readCapture(atFault).stacks().get(0));
        Stack handler = CaptureContents.readCapture(inHandler).stacks().get(0);
        assertThat(CaptureContents.getFrameNames(handler)).startsWith("handle_fault");
        assertAllCallersFound(handler);
    }

    @Test
    void minidumpHasAllCallers() {
        Path program = TempFiles.createPath("bad-call.exe");
        Tool.of(WindowsToolchain.GCC, "-g", "-O2", SOURCE, "-Wl,--nxcompat", "-ldbghelp", "-o", program)
                .runForOutput();
        // The names come from a separate debug file.
        Path debugFile = program.resolveSibling("bad-call.debug");
        Tool.of("x86_64-w64-mingw32-objcopy", "--only-keep-debug", program, debugFile)
                .runForOutput();
        Tool.of("x86_64-w64-mingw32-objcopy", "--strip-all", "--add-gnu-debuglink=" + debugFile, program)
                .runForOutput();
        for (String target : List.of("12345678", "heap")) {
            Path directory = TempFiles.createDirectory();
            Wine.createCommand(program, target).inDirectory(directory).runForOutput();
            CaptureContents capture = CaptureContents.readCapture(
                    directory.resolve("bad-call.dmp"), Path.of(WindowsThreads.SYSTEM_DIRECTORY));
            assertAllCallersFound(capture.stacks().get(0));
        }
    }
}
