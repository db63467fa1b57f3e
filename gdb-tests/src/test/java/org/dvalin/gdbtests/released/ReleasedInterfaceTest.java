package org.dvalin.gdbtests.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dvalin.fuzz.Seeds;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesReader;
import org.dvalin.reader.json.JsonLinesWriter;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The names that released programs and files use. Entries under {@code released/} are only ever added. */
class ReleasedInterfaceTest {
    /** Each line has a module directory, a class and its members. */
    static List<String> readApi() throws IOException {
        return Files.readAllLines(Project.resolveResource("released/api.txt"));
    }

    /** Each line has a command and its options. */
    static List<String> readOptions() throws IOException {
        return Files.readAllLines(Project.resolveResource("released/options.txt"));
    }

    private static Set<String> findAll(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String formatSignature(String name, Executable executable) {
        return Arrays.stream(executable.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(joining(",", name + "(", ")"));
    }

    @ParameterizedTest
    @MethodSource("readApi")
    void classKeepsItsModuleAndMembers(String line) throws ClassNotFoundException {
        List<String> fields = List.of(line.split(" ", -1));
        Class<?> type = Class.forName(fields.get(1));
        Path sources = Project.resolvePath(fields.get(0) + "/src/main/java");
        List<String> members = Stream.of(
                        Arrays.stream(type.getFields()).map(Field::getName),
                        Arrays.stream(type.getMethods()).map(method -> formatSignature(method.getName(), method)),
                        Arrays.stream(type.getConstructors()).map(method -> formatSignature("<init>", method)))
                .flatMap(names -> names)
                .toList();

        assertThat(Modifier.isPublic(type.getModifiers())).isTrue();
        assertThat(members).containsAll(fields.subList(2, fields.size()));
        assertThat(sources.resolve(type.getNestHost().getName().replace('.', '/') + ".java"))
                .exists();
        assertThat(sources.resolve("module-info.java")).content().contains("exports " + type.getPackageName() + ";");
    }

    @ParameterizedTest
    @MethodSource("readOptions")
    void commandKeepsItsOptionsAndTheManualListsThemAll(String line) throws IOException {
        List<String> fields = List.of(line.split(" ", -1));
        String help = Dvalin.run(fields.get(0), "--help").orThrow().out();
        Set<String> options = findAll("(?m)(?<=^ {1,6}|^  -\\w, )(--?[a-zA-Z][a-z-]*)", help);
        String manual = Files.readString(Project.resolvePath("docs/commands.md"));
        String section = manual.split("\n## " + fields.get(0) + "\n", -1)[1].split("\n## ", -1)[0];

        assertThat(options).containsAll(fields.subList(1, fields.size()));
        options.removeAll(List.of("-h", "--help", "-V", "--version", "--output"));
        assertThat(findAll("(?<![\\w-])(--?[a-z][a-z-]*)", section)).containsAll(options);
    }

    /** The model has every key of version 1. The expected file is what the first release read from it. */
    @Test
    void modelFormatVersion1LoadsCompletely() throws IOException {
        Workers workers = Workers.onAllCores();
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        JsonLinesWriter.write(
                JsonLinesReader.read(Project.resolveResource("released/version-1.jsonl"), workers),
                workers,
                out::write);

        assertThat(out.toString(UTF_8))
                .isEqualTo(Files.readString(Project.resolveResource("released/version-1-normalized.jsonl")));
    }

    @Test
    void jsonReportsKeepTheirKeys() {
        Path image = Seeds.buildGraalImage();
        String key = "\"(\\w+)\" ?:";

        assertThat(findAll(
                        key,
                        Dvalin.run("verify", image, "--against", image, "--json")
                                .out()))
                .contains("file", "against", "passed", "faults", "check", "count", "example", "breaks", "cure");
        assertThat(findAll(key, Dvalin.run("stats", image, "--json").out()))
                .contains("file", "totalBytes", "sections", "packages", "classes", "name", "bytes")
                .contains("depths", "depth", "scopes", "bytesAtLimit", "inlined", "calls", "debugBytes", "codeBytes")
                .contains("variablesOfFunctions", "variablesOfInlinedCalls")
                .contains("declared", "located", "scopeBytes", "locatedBytes");
    }
}
