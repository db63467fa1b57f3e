package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipOutputStream;
import org.dvalin.fuzz.Seeds;
import org.dvalin.model.Target;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After any failure, each writing command leaves existing files unchanged and creates no new ones. */
class OutputSafetyTest {
    @TempDir
    Path directory;

    /** A command line without its output option, and all of its input files. */
    record WritingCommand(String name, List<Object> arguments, List<Path> inputs) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<WritingCommand> createWritingCommands() throws IOException {
        Path pair = TempFiles.createPath("app");
        Dvalin.run("rewrite", Seeds.buildGraalImage(), "-o", pair, "--split-debug")
                .orThrow();
        Path debug = pair.resolveSibling("app.debug");
        Path model = TempFiles.write(
                "model.jsonl", Dvalin.run("dump", pair).orThrow().out());
        Path relocatable = Seeds.writeModel(Target.LINUX_X86_64);
        Path jar = TempFiles.createPath("classes.jar");
        new ZipOutputStream(Files.newOutputStream(jar)).close();
        Path windows = Seeds.buildPe();
        Path core = Seeds.dumpCore(pair);
        Path forWindows = Seeds.writeModel(Target.WINDOWS_X86_64);
        Path code = Seeds.assembleCode(Target.WINDOWS_X86_64);
        return List.of(
                new WritingCommand("rewrite", List.of("rewrite", pair, "--class-path", jar), List.of(pair, debug, jar)),
                new WritingCommand(
                        "emit", List.of("emit", relocatable, "--class-path", jar), List.of(relocatable, jar)),
                new WritingCommand("attach", List.of("emit", model, "--attach", pair), List.of(model, pair, debug)),
                new WritingCommand("coff", List.of("emit", forWindows, "--include", code), List.of(forWindows, code)),
                new WritingCommand("pdb", List.of("pdb", windows), List.of(windows)),
                new WritingCommand("stacks", List.of("stacks", core, "--format", "html"), List.of(core, pair, debug)));
    }

    @ParameterizedTest
    @MethodSource("createWritingCommands")
    void writeFailurePreservesOldOutput(WritingCommand command) throws IOException {
        Path output = Files.writeString(directory.resolve("out.exe"), "old");
        Map<Path, Integer> before = hashFiles(directory);

        CommandResult result = runInShell("ulimit -f 1; exec \"$@\"", command.arguments(), "-o", output);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains(output + ": cannot write: File too large");
        assertThat(hashFiles(directory)).isEqualTo(before);
    }

    @ParameterizedTest
    @MethodSource("createWritingCommands")
    void noInputIsReplacedThroughAnyLink(WritingCommand command) throws IOException {
        for (Path input : command.inputs()) {
            Path inputDirectory = input.resolveSibling("");
            Path symbolic = Files.createSymbolicLink(inputDirectory.resolve("symbolic"), input);
            Path hard = Files.createLink(inputDirectory.resolve("hard"), input);
            Map<Path, Integer> before = hashFiles(inputDirectory);
            for (Path output : List.of(input, symbolic, hard)) {
                CommandResult result = Dvalin.run(command.arguments(), "-o", output);

                assertThat(result.status()).as("%s", result).isNotZero();
                assertThat(result.err()).containsPattern("is (the|an) (input|model)");
                assertThat(hashFiles(inputDirectory)).isEqualTo(before);
            }
            Files.delete(symbolic);
            Files.delete(hard);
        }
    }

    @Test
    void modelOnStandardInputIsNotReplaced() throws IOException {
        Path model = Seeds.writeModel(Target.LINUX_X86_64);
        String before = Files.readString(model);

        CommandResult result =
                Dvalin.createProcess("emit", "-", "-o", model).input(model).run();

        assertThat(result.err()).contains("is the model");
        assertThat(model).hasContent(before);
    }

    @Test
    void standardOutputWriteErrorFailsCommand() {
        Path image = Seeds.buildGraalImage();
        for (List<?> arguments : List.of(List.of("dump", image), List.of("symbolize", image, "0x401000"))) {
            CommandResult result = runInShell("exec \"$@\" >/dev/full", arguments);

            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).endsWith("dvalin: standard output: cannot write: No space left on device\n");
        }
    }

    @Test
    void sigtermLeavesNoTemporaryFiles() throws IOException {
        Path output = Files.writeString(directory.resolve("out"), "old");

        assertThat(signalWhileWriting("TERM", output).status()).isEqualTo(128 + 15);

        assertThat(directory.toFile().list()).containsExactly("out");
        assertThat(output).hasContent("old");
    }

    @Test
    void nextRunRemovesTemporaryFilesAfterSigkill() throws IOException {
        Path output = Files.writeString(directory.resolve("out"), "old");
        assertThat(signalWhileWriting("KILL", output).status()).isEqualTo(128 + 9);
        assertThat(output).hasContent("old");
        assertThat(directory.toFile().list()).hasSizeGreaterThan(1);

        Dvalin.run("rewrite", Seeds.buildGraalImage(), "-o", output).orThrow();

        assertThat(directory.toFile().list()).containsExactly("out");
    }

    @Test
    void outOfMemoryOnAnyThreadSuggestsHeapOption() {
        Path image = Sample.HELLO_FULL.getImage();
        Function<String, Tool> rewrite = threads ->
                Dvalin.withHeap("12m", "rewrite", image, "-o", directory.resolve("out"), "--threads", threads);
        for (Tool tool : List.of(rewrite.apply("1"), rewrite.apply("8"), Dvalin.withHeap("12m", "dump", image))) {
            CommandResult result = tool.run();

            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).hasLineCount(1).contains("out of memory", "DVALIN_JAVA_OPTS=-Xmx");
            assertThat(directory).isEmptyDirectory();
        }
    }

    private CommandResult signalWhileWriting(String signal, Path output) {
        String script =
                "\"$@\" & until compgen -G '%s/.dvalin-*' || ! kill -0 $!; do sleep 0.01; done; kill -%s $!; wait $!";
        return runInShell(script.formatted(directory, signal), "rewrite", Sample.HELLO_FULL.getImage(), "-o", output);
    }

    private static CommandResult runInShell(String script, Object... arguments) {
        return Dvalin.createProcess(arguments).runUnder("bash", "-c", script, "bash");
    }

    private static Map<Path, Integer> hashFiles(Path directory) throws IOException {
        Map<Path, Integer> hashes = new TreeMap<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return hashes;
    }
}
