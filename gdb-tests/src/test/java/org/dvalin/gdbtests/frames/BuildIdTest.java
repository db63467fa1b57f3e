package org.dvalin.gdbtests.frames;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BuildIdTest {
    @ParameterizedTest
    @EnumSource(names = {"GNU_PIE", "LLD_PIE", "MUSL_STATIC"})
    void buildIdDependsOnlyOnLoadedContent(LinkLayout layout) throws IOException {
        Path linked = layout.link();
        String original = readBuildId(linked);

        String id = readBuildId(LinkLayout.attach(LinkLayout.MODEL, linked));

        assertThat(id).isNotEqualTo(original).hasSize(original.isEmpty() ? 40 : original.length());
        assertThat(readBuildId(LinkLayout.attach(LinkLayout.MODEL, linked, "--lines-only")))
                .isEqualTo(id);
        assertThat(readBuildId(LinkLayout.attach(writeWrongModel(), linked))).isNotIn(id, original);
        assertThat(readBuildId(LinkLayout.attach(LinkLayout.MODEL, linked, "--keep-build-id")))
                .isEqualTo(original);
        assertThat(readBuildId(LinkLayout.attach(LinkLayout.MODEL, linked, "--no-eh-frame")))
                .isEqualTo(original);
    }

    @Test
    void binariesWithoutAnIdThatDifferInOneDataByteGetDifferentIds() throws IOException {
        Path linked = LinkLayout.MUSL_STATIC.link();
        Path other = TempFiles.createPath("app");
        Tool.of("sed", "s/%d %d/%d_%d/", linked).outputTo(other).run().orThrow();
        assertThat(Files.size(other)).isEqualTo(Files.size(linked));

        assertThat(readBuildId(LinkLayout.attach(LinkLayout.MODEL, other)))
                .isNotEqualTo(readBuildId(LinkLayout.attach(LinkLayout.MODEL, linked)));
    }

    @ParameterizedTest
    @EnumSource(names = {"GNU_PIE", "MUSL_STATIC_HUGE_PAGES"})
    void stacksReadsCoreOfEarlierBuildWithLatestBinary(LinkLayout layout) throws IOException {
        Path linked = layout.link();
        Path first = LinkLayout.attach(writeWrongModel(), linked);
        Path latest = LinkLayout.attach(LinkLayout.MODEL, first);
        Path stripped = LinkLayout.strip("llvm-strip-19", latest);

        for (Path generation : new Path[] {linked, first, latest}) {
            Path core = writeCore(generation);

            assertThat(Dvalin.run("stacks", core, "--binary", latest).orThrow().out())
                    .containsPattern("(?s)Relay.java:4.*\\bmain\\b");
            assertThat(Dvalin.run("stacks", core, "--binary", stripped)
                            .orThrow()
                            .err())
                    .doesNotContain("not found");
        }
    }

    @Test
    void symbolizePairsABinaryWithTheDebugFileOfItsOriginalOrOfItsRewrite() throws IOException {
        Path attached = LinkLayout.attach(LinkLayout.MODEL, LinkLayout.GNU_PIE.link(), "--no-eh-frame");
        String address = "0x" + Tool.of("nm", attached).runForOutput().replaceAll("(?s).*?(\\w+) T relay.*", "$1");
        Path original = Dvalin.rewrite(attached, "--split-debug", "--no-eh-frame");
        Path rewritten = Dvalin.rewrite(attached, "--split-debug");
        assertThat(readBuildId(rewritten)).isNotEqualTo(readBuildId(original));
        Path saved = Files.move(Path.of(original + ".debug"), TempFiles.createPath("saved"));
        Files.move(Path.of(rewritten + ".debug"), Path.of(original + ".debug"));
        Files.move(saved, Path.of(rewritten + ".debug"));

        for (Path binary : new Path[] {original, rewritten}) {
            assertThat(Dvalin.run("symbolize", binary, address).orThrow().out()).contains("Relay.java:4");
        }
    }

    @Test
    void gdbFindsANewDebugFileForAShippedBinaryByItsId() throws IOException {
        Path built = LinkLayout.attach(LinkLayout.MODEL, LinkLayout.GNU_PIE.link(), "--no-eh-frame");
        Path shipped = LinkLayout.strip("strip", built);
        String id = readBuildId(shipped);
        Path store = TempFiles.createDirectory();
        Path directory = Files.createDirectories(store.resolve(".build-id/" + id.substring(0, 2)));

        Path rewritten = Dvalin.rewrite(built, "--no-eh-frame", "--split-debug");
        Files.move(Path.of(rewritten + ".debug"), directory.resolve(id.substring(2) + ".debug"));

        assertThat(Tool.of(
                                "gdb",
                                "-nx",
                                "-batch",
                                "-iex",
                                "set debug-file-directory " + store,
                                shipped,
                                "-ex",
                                "info line Relay.java:4")
                        .runForOutput())
                .startsWith("Line 4 of");
    }

    private static Path writeWrongModel() throws IOException {
        return TempFiles.write("wrong.jsonl", Files.readString(LinkLayout.MODEL).replace(":40}", ":56}"));
    }

    /** The core of a copy that is then deleted, so that only a file with a matching id can be used. */
    private static Path writeCore(Path binary) throws IOException {
        Path copy = Files.copy(binary, TempFiles.createPath("deployed"), StandardCopyOption.COPY_ATTRIBUTES);
        Path core = TempFiles.createPath("core");
        Tool.of("gdb", "-nx", "-batch", copy, "-ex", "run trap", "-ex", "gcore " + core)
                .runForOutput();
        Files.delete(copy);
        return core;
    }

    /** Empty if there is none. */
    private static String readBuildId(Path binary) {
        return Tool.of("readelf", "-n", binary)
                .runForOutput()
                .lines()
                .filter(line -> line.contains("Build ID: "))
                .map(line -> line.substring(line.indexOf(": ") + 2))
                .findFirst()
                .orElse("");
    }
}
