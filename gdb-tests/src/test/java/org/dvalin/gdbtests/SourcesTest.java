package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
    private static final Path SAMPLES = Project.resolvePath("gdb-tests/native-image/samples");

    @TempDir
    Path directory;

    @Test
    void gdbListsCollectedSourcesAtMappedPrefix() throws IOException {
        Path jar = directory.resolve("hello-sources.jar");
        Tool.of(Project.findJdk25().resolve("bin/jar"), "cf", jar, "-C", SAMPLES, "Hello.java")
                .runForOutput();
        Path moved = directory.resolve("other machine");
        Path jdk = Project.findJdk25().resolve("lib/src.zip");

        CommandResult collected =
                Dvalin.run("sources", HELLO.getImage(), jar, jdk, "-o", moved).orThrow();
        Path image = Dvalin.rewrite(HELLO.getImage(), "--prefix-map", HELLO.getSourceDirectory() + "=" + moved);

        assertThat(collected.out())
                .contains("com/oracle/svm/core/JavaMainWrapper.java\n")
                .doesNotContain("java/util/ArrayList.java");
        assertThat(moved.resolve("javax/swing")).doesNotExist();
        Transcript session =
                Gdb.SYSTEM.run(image, "list Hello.java:9,9", "info source", "list 'java.util.ArrayList::size'");
        assertThat(session.getOutput("list Hello.java:9,9")).contains("return x * x + 1;");
        assertThat(session.getOutput("info source")).contains("Located in " + moved.resolve("Hello.java"));
        assertThat(session.getOutput("list 'java.util.ArrayList::size'")).contains("return size;");
        assertThat(Files.mismatch(Dvalin.rewrite(image), image)).isEqualTo(-1);
    }

    @Test
    void firstSearchPathWinsAndExistingOutputIsPreserved() throws IOException {
        Path first = Files.createDirectory(directory.resolve("first"));
        Files.writeString(first.resolve("Hello.java"), "first");
        Path output = directory.resolve("out");

        Dvalin.run("sources", HELLO.getImage(), first, SAMPLES, "-o", output).orThrow();
        Dvalin.run("sources", HELLO.getImage(), SAMPLES, "-o", output).orThrow();

        assertThat(output.resolve("Hello.java")).hasContent("first");
    }

    @Test
    void ignoresPathThatEscapesOutputDirectory() throws IOException {
        Path searchPath = Files.createDirectories(directory.resolve("in/place"));
        Files.writeString(searchPath.resolveSibling("Outside.java"), "outside");
        String root = HELLO.getSourceDirectory().toString();
        Path image = Dvalin.rewrite(HELLO.getImage(), "--prefix-map", root + "/Hello.java=../Outside.java");

        CommandResult result = Dvalin.run("sources", image, searchPath, "-o", directory.resolve("out"))
                .orThrow();

        assertThat(result.out()).contains("../Outside.java");
        assertThat(directory.resolve("Outside.java")).doesNotExist();
    }

    @Test
    void invalidArchiveErrorNamesSearchPath() throws IOException {
        Path text = Files.writeString(directory.resolve("notes.jar"), "no archive");
        CommandResult result = Dvalin.run("sources", HELLO.getImage(), text, "-o", directory.resolve("out"));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).isEqualTo("dvalin: " + text + ": not a directory, a jar or a zip file\n");
        assertThat(directory.resolve("out")).doesNotExist();
    }
}
