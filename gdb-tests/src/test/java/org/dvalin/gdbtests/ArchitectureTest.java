package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dvalin.testing.Project;
import org.junit.jupiter.api.Test;

/** The source has the structure that docs/architecture.md describes. */
class ArchitectureTest {
    private static final int MAX_UNQUALIFIED_EXPORTS = 21;

    private static List<String> findAll(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<String> listModules() throws IOException {
        return findAll("<module>(.*)</module>", Files.readString(Project.resolvePath("pom.xml")));
    }

    private static List<Path> listSources(String sourceRoot) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String module : listModules()) {
            Path root = Project.resolvePath(module).resolve(sourceRoot);
            if (Files.exists(root)) {
                try (Stream<Path> files = Files.walk(root)) {
                    files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
                }
            }
        }
        return sources;
    }

    @Test
    void moduleTableListsTheDeclaredDependencies() throws IOException {
        Map<String, Set<String>> declared = new TreeMap<>();
        for (String module : listModules()) {
            String pom = Files.readString(Project.resolvePath(module + "/pom.xml"));
            String dependency =
                    "<dependency>\\s*<groupId>org.dvalin</groupId>\\s*<artifactId>dvalin-(?!hex-listing)(.*)<";
            declared.put(module, new TreeSet<>(findAll(dependency, pom)));
        }
        Map<String, Set<String>> documented = new TreeMap<>();
        for (String row :
                findAll("(?m)^\\| `(.*) \\|$", Files.readString(Project.resolvePath("docs/architecture.md")))) {
            String dependencies = row.substring(row.lastIndexOf('|'));
            documented.put(row.substring(0, row.indexOf('`')), new TreeSet<>(findAll("`(.*?)`", dependencies)));
        }

        assertThat(documented).isEqualTo(declared);
    }

    @Test
    void fewPackagesAreExportedToEveryone() throws IOException {
        List<String> exports = new ArrayList<>();
        for (Path source : listSources("src/main/java")) {
            if (source.endsWith("module-info.java")) {
                exports.addAll(findAll("exports (\\S+);", Files.readString(source)));
            }
        }

        assertThat(exports).contains("org.dvalin.model").hasSizeLessThanOrEqualTo(MAX_UNQUALIFIED_EXPORTS);
    }

    @Test
    void classNamesAreUnique() throws IOException {
        Set<String> names = new HashSet<>();
        List<String> duplicates = Stream.concat(
                        listSources("src/main/java").stream(), listSources("src/test/java").stream())
                .map(source -> source.getFileName().toString())
                .filter(name -> !name.endsWith("-info.java") && !names.add(name))
                .toList();

        // The manual of the first release shows both classes of this name.
        assertThat(duplicates).containsExactly("FrameTable.java");
    }

    @Test
    void packagesHaveNoCycles() throws IOException {
        Map<String, Set<String>> imports = new TreeMap<>();
        for (Path source : listSources("src/main/java")) {
            String text = Files.readString(source);
            for (String name : findAll("(?m)^package (.*);", text)) {
                Set<String> imported = imports.computeIfAbsent(name, key -> new TreeSet<>());
                imported.addAll(findAll("import (?:static )?(org\\.dvalin[a-z0-9_.]*)\\.[A-Z]", text));
                imported.remove(name);
            }
        }
        assertThat(imports).containsKey("org.dvalin.reader.dwarf");

        while (imports.values().removeIf(Set::isEmpty)) {
            imports.values().forEach(imported -> imported.retainAll(imports.keySet()));
        }

        assertThat(imports).as("packages in a cycle, or that depend on one").isEmpty();
    }
}
