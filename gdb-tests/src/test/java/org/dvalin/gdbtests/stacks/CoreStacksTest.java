package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dvalin.gdbtests.stacks.CoreFixtures.ThreadsCore;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Stack;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CoreStacksTest {
    /** Formats {@code stack} as {@code backtraces.py} does. */
    private static String formatLikeGdb(Stack stack) {
        return stack.frames().stream()
                .map(frame -> Long.toHexString(frame.address()) + (frame.isInlined() ? ":inlined" : ":real"))
                .collect(Collectors.joining(" ", "frames " + stack.threadId() + " ", ""));
    }

    private static void assertSameAsGdb(CaptureContents capture, String backtraces) {
        assertThat(capture.stacks().stream().map(CoreStacksTest::formatLikeGdb))
                .containsExactlyInAnyOrderElementsOf(backtraces
                        .lines()
                        .filter(line -> line.startsWith("frames"))
                        .toList());
        assertThat(capture.stacks()).extracting(Stack::end).containsOnly(WalkEnd.ROOT_REACHED);
    }

    private static void assertSameAsEuStack(CaptureContents capture, Path core, Path program) {
        String[] threads = Tool.of("eu-stack", "-q", "--core", core, "-e", program)
                .runForOutput()
                .split("TID ", -1);
        assertThat(threads).hasSize(capture.stacks().size() + 1);
        for (String thread : List.of(threads).subList(1, threads.length)) {
            Stack stack = capture.getThreadStack(Long.parseLong(thread.substring(0, thread.indexOf(':'))));
            assertThat(CaptureContents.getAddresses(stack))
                    .isEqualTo(thread.lines()
                            .skip(1)
                            .map(line -> Long.decode(line.split(" +", -1)[1]))
                            .toList());
        }
    }

    @Test
    void threadsAndSignalHandlersMatchGdbAndEuStack() {
        CaptureContents capture = CaptureContents.readCapture(ThreadsCore.CORE);
        assertSameAsGdb(capture, ThreadsCore.GDB_BACKTRACES);
        assertSameAsEuStack(capture, ThreadsCore.CORE, ThreadsCore.PROGRAM);
        assertThat(capture.stacks()).hasSize(5);
        assertThat(CaptureContents.getFrameNames(capture.stacks().get(2)))
                .containsSubsequence("park", "handler", "fault", "in_handler");
    }

    @Test
    void unwindsFromPltLazyBinderAndVdso() {
        Path directory = TempFiles.createDirectory();
        List<String> commands = new ArrayList<>(List.of("set scheduler-locking on"));
        int stopCount = 0;
        for (String command : List.of(
                "stepi 5",
                "stepi",
                "stepi",
                "stepi",
                "stepi",
                "stepi",
                "tbreak _dl_fixup",
                "continue",
                "tbreak __vdso_clock_gettime",
                "continue",
                "stepi 12")) {
            commands.add(command);
            if (!command.startsWith("tbreak")) {
                commands.addAll(List.of("gcore " + directory.resolve("core" + stopCount++), "backtraces"));
            }
        }
        List<String> gdbBacktraces = CoreFixtures.runUntilParked(ThreadsCore.PROGRAM, commands.toArray(String[]::new))
                .getOutputs("backtraces");
        Set<String> binaries = new HashSet<>();
        for (int stop = 0; stop < stopCount; stop++) {
            CaptureContents capture = CaptureContents.readCapture(directory.resolve("core" + stop));
            assertSameAsGdb(capture, gdbBacktraces.get(stop));
            binaries.add(capture.stacks().get(0).frames().get(0).binary());
        }
        assertThat(binaries).contains("threads", "ld-linux-x86-64.so.2", "[vdso]");
    }

    @Test
    void nullPointerCallShowsCaller() {
        Path core = TempFiles.createPath("core");
        Transcript session = CoreFixtures.runUntilParked(
                ThreadsCore.PROGRAM, "handle SIGSEGV stop", "continue", "gcore " + core, "backtraces");
        CaptureContents capture = CaptureContents.readCapture(core);
        assertSameAsGdb(capture, session.getOutput("backtraces"));
        assertThat(capture.stacks().get(0).event()).isEqualTo("SIGSEGV");
        assertThat(CaptureContents.getFrameNames(capture.stacks().get(0)))
                .startsWith("[unknown]", "all_parked", "main");
    }

    @ParameterizedTest
    @EnumSource(names = {"HELLO_FULL", "HELLO_FP"})
    void mixedJavaAndCStackMatchesGdbBeforeAndAfterRewrite(Sample sample) {
        Path core = TempFiles.createPath("core");
        // By default the image reserves 32 GB, all of which gdb 13 would write.
        Transcript session = Gdb.SYSTEM.run(
                sample.getRewrittenImage(),
                CoreFixtures.LOAD_BACKTRACES_SCRIPT,
                "set breakpoint pending on",
                "break write if $rdi == 1",
                "run -XX:ReservedAddressSpaceSize=64m",
                "gcore " + core,
                "backtraces");
        CaptureContents rewritten = CaptureContents.readCapture(core);
        assertSameAsGdb(rewritten, session.getOutput("backtraces"));
        assertThat(CaptureContents.getFrameNames(rewritten.stacks().get(0)))
                .containsSubsequence(
                        "Java_java_io_FileOutputStream_writeBytes",
                        "java.io.PrintStream::println",
                        "Hello::main",
                        "_start");
        assertSameAsGdb(CaptureContents.readCapture(core, sample.getImage()), session.getOutput("backtraces"));
        Path stripped = sample.splitInto(TempFiles.createDirectory());
        assertSameAsGdb(CaptureContents.readCapture(core, stripped), session.getOutput("backtraces"));
        TempFiles.delete(core);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-fomit-frame-pointer", "-fno-omit-frame-pointer", "-mbranch-protection=pac-ret"})
    void unwindsAArch64SignalFrame(String option) throws IOException {
        Path program = TempFiles.createPath("arm");
        Path directory = program.getParent();
        Tool.of(
                        "clang-19",
                        "--target=aarch64-linux-gnu",
                        "-O2",
                        "-g",
                        "-fasynchronous-unwind-tables",
                        option,
                        "-nostdlib",
                        "-static",
                        "-fuse-ld=lld",
                        Project.resolveResource("stacks/aarch64.c"),
                        "-o",
                        program)
                .runForOutput();
        // gdb 13 hangs on the signal frame of QEMU's max CPU, which pointer authentication requires.
        boolean signed = option.contains("pac-ret");
        Tool.of(
                        "prlimit",
                        "--core=1000000",
                        "qemu-aarch64",
                        "-cpu",
                        signed ? "max" : "cortex-a57",
                        "-s",
                        1 << 18,
                        program)
                .inDirectory(directory)
                .run();
        Path core;
        try (Stream<Path> files = Files.list(directory)) {
            core = files.filter(file -> file.toString().endsWith(".core"))
                    .findFirst()
                    .orElseThrow();
        }
        CaptureContents capture = CaptureContents.readCapture(core);
        assertThat(CaptureContents.getFrameNames(capture.stacks().get(0)))
                .containsExactly(
                        "crash",
                        "inlined",
                        "handler",
                        "[anonymous]",
                        "interrupted",
                        "variable",
                        "large",
                        "start",
                        "_start");
        if (!signed) {
            Gdb gdb = new Gdb("gdb-multiarch");
            assertSameAsGdb(
                    capture,
                    gdb.run(List.of(program, core), CoreFixtures.LOAD_BACKTRACES_SCRIPT, "backtraces")
                            .getOutput("backtraces"));
        }
    }

    @Test
    void findsBinaryByBuildIdAndRejectsMismatch() throws IOException {
        Path program = CoreFixtures.compileThreads("-O1");
        Path core = TempFiles.createPath("core");
        CoreFixtures.runUntilParked(program, "gcore " + core);
        String expected = Dvalin.run("stacks", core).orThrow().out();
        Path moved = Files.move(program, TempFiles.createPath("renamed"));

        CommandResult missing = Dvalin.run("stacks", core).orThrow();
        assertThat(missing.err()).containsPattern("threads \\(build id \\p{XDigit}{40}\\): not found\n");
        assertThat(missing.out()).contains("?? (threads+0x").doesNotContain("all_parked");

        Files.copy(ThreadsCore.PROGRAM, program);
        CommandResult other = Dvalin.run("stacks", core).orThrow();
        assertThat(other.err()).contains(program + " does not match (build id ");
        assertThat(other.out()).isEqualTo(missing.out());

        assertThat(Dvalin.run("stacks", core, "--binary", moved).out())
                .isEqualTo(expected)
                .contains("all_parked");
        assertThat(Dvalin.run("stacks", core, "--binary", ThreadsCore.PROGRAM).err())
                .contains(ThreadsCore.PROGRAM + ": not used");
        String id = missing.err().replaceAll("(?s).*build id (..)(\\w+).*", "$1/$2");
        Path store = TempFiles.createDirectory();
        Files.createDirectories(store.resolve(".build-id/" + id).getParent());
        Files.move(moved, store.resolve(".build-id/" + id));
        assertThat(Dvalin.run("stacks", core, "--binary", store).out()).isEqualTo(expected);
    }

    @Test
    void outputNeverReplacesInput() throws IOException {
        Path link = Files.createSymbolicLink(TempFiles.createPath("link"), ThreadsCore.CORE);
        for (Path target : List.of(link, ThreadsCore.PROGRAM)) {
            byte[] before = Files.readAllBytes(target);
            CommandResult result = Dvalin.run("stacks", ThreadsCore.CORE, "-o", target);
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("is an input");
            assertThat(target).hasBinaryContent(before);
        }
    }
}
