package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.dvalin.fuzz.Seeds;
import org.dvalin.model.Target;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files a command replaces, and which of their attributes it keeps. */
class OutputPathTest {
    /** A user namespace gives any user the privilege to set capabilities on their own files. */
    private static final List<String> AS_ROOT = List.of("unshare", "--map-root-user");

    @TempDir
    Path directory;

    private Path app;

    @BeforeEach
    void copyImage() throws IOException {
        app = Files.copy(Seeds.buildGraalImage(), directory.resolve("app"));
    }

    private static boolean isRoot() {
        return Tool.of("id", "-u").runForOutput().strip().equals("0");
    }

    private static String describeAttributes(Path file) {
        return Tool.of("stat", "-c", "%a %u:%g", file).runForOutput()
                + Tool.of("getfattr", "--absolute-names", "-d", "-m", "-", file)
                        .runForOutput()
                        .lines()
                        .sorted()
                        .toList();
    }

    @Test
    void inPlaceKeepsOwnerModeCapabilitiesAndAccessControlList() {
        List<String> privileged = isRoot() ? List.of("env") : AS_ROOT;
        if (isRoot()) {
            Tool.of("chown", "4321:4322", app).runForOutput();
        }
        Tool.of("setfattr", "-n", "user.origin", "-v", "build", app).runForOutput();
        Tool.of("setfacl", "-m", "u:" + System.getProperty("user.name") + ":rx", app)
                .runForOutput();
        Tool.of("chmod", "2750", app).runForOutput();
        Tool.of(privileged, "/sbin/setcap", "cap_net_bind_service=ep", app).runForOutput();
        String expected = describeAttributes(app);
        assertThat(expected).contains("2750", "user.origin", "security.capability", "system.posix_acl_access");

        Dvalin.createProcess("rewrite", "--in-place", "--split-debug", app)
                .runUnder(privileged)
                .orThrow();

        assertThat(describeAttributes(app)).isEqualTo(expected);
        assertThat(Tool.of("stat", "-c", "%u:%g", directory.resolve("app.debug"))
                        .runForOutput())
                .isEqualTo(Tool.of("stat", "-c", "%u:%g", app).runForOutput());
    }

    @Test
    void inPlaceFailsBeforeWritingIfCapabilitiesCannotBeKept() throws IOException {
        Tool.of(isRoot() ? List.of("env") : AS_ROOT, "/sbin/setcap", "cap_net_bind_service=ep", app)
                .runForOutput();
        byte[] expected = Files.readAllBytes(app);

        CommandResult result = Dvalin.createProcess("rewrite", "--in-place", app)
                .runUnder(isRoot() ? List.of("setpriv", "--bounding-set=-setfcap") : List.of("env"));

        assertThat(result.err()).hasLineCount(1).contains(app + ": cannot preserve the capabilities");
        assertThat(app).hasBinaryContent(expected);
        assertThat(directory.toFile().list()).containsExactly("app");
    }

    @Test
    void debugFileIsSiblingOfSymlinkTarget() throws IOException {
        Path link = Files.createSymbolicLink(
                Files.createDirectory(directory.resolve("bin")).resolve("run"), app);

        Dvalin.run("rewrite", "--in-place", "--split-debug", link).orThrow();

        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("bin", "app", "app.debug");
        assertThat(Tool.of("gdb", "-nx", "-batch", "-ex", "info sources", link).runForOutput())
                .contains(".java");
    }

    @Test
    void debugFileNameDoesNotReplaceAnUnrelatedBinary() throws IOException {
        Path unrelated = Files.writeString(directory.resolve("out"), "notes");
        List<Object> command = List.of("rewrite", app, "--split-debug", "-o", directory.resolve("out.debug"));

        assertThat(Dvalin.run(command).err()).contains(unrelated + ": would be replaced");
        assertThat(unrelated).hasContent("notes");

        Files.delete(unrelated);
        Dvalin.run(command).orThrow();
        assertThat(Dvalin.run(command).status())
                .as("a second run replaces its own pair")
                .isZero();
    }

    @Test
    void dashIsStandardOutputOrRejected() {
        for (List<Object> command : List.of(List.<Object>of("rewrite", app), List.<Object>of("sources", app, "."))) {
            CommandResult result = Dvalin.run(command, "-o", "-");

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("cannot write to standard output");
        }
        assertThat(Dvalin.run("stacks", Seeds.dumpCore(app), "-o", "-").out()).startsWith("thread ");
    }

    @Test
    void emitRejectsOptionsOfOtherOutputs() throws IOException {
        Path output = directory.resolve("out.o");
        Path model = Seeds.writeModel(Target.LINUX_X86_64);
        for (String option :
                List.of("--no-eh-frame", "--origin=a", "--inline-sites=flat", "--skip-undescribable-frames")) {
            assertThat(Dvalin.run("emit", model, option, "-o", output).err())
                    .contains(option.replaceFirst("=.*", "") + " applies only to");
        }
        assertThat(Dvalin.run("emit", Seeds.writeModel(Target.WINDOWS_X86_64), "--discardable-size=1", "-o", output)
                        .err())
                .contains("--discardable-size applies only to an ELF object");
        assertThat(output).doesNotExist();
    }

    @Test
    void failedReadNamesTheInput() {
        CommandResult result = Dvalin.createProcess("emit", "-", "-o", directory.resolve("out.o"))
                .runUnder("bash", "-c", "exec \"$@\" </", "bash");

        assertThat(result.err()).isEqualTo("dvalin: standard input: cannot read: Is a directory\n");
    }

    @Test
    void concurrentRunsOnOneOutputAllSucceed() {
        Path output = directory.resolve("out");

        List<CommandResult> results = IntStream.range(0, 6)
                .parallel()
                .mapToObj(run -> Dvalin.createProcess("rewrite", app, "--split-debug", "-o", output)
                        .run())
                .toList();

        assertThat(results).allSatisfy(CommandResult::orThrow);
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("app", "out", "out.debug");
    }
}
