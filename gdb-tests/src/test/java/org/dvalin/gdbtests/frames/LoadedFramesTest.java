package org.dvalin.gdbtests.frames;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.frames.NativeUnwinder;
import org.dvalin.testing.frames.PerfUnwindStats;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoadedFramesTest {
    private static final String[] STRIP_TOOLS = {"strip", "llvm-strip-19", "eu-strip"};

    @ParameterizedTest
    @EnumSource
    void cCodeUnwindsJavaFramesOfStrippedImage(NativeUnwinder walker) {
        assertThat(walker.reachesRoot(stripImage("strip", Sample.HELLO.getImage())))
                .isFalse();
        for (String tool : STRIP_TOOLS) {
            assertThat(walker.reachesRoot(stripImage(tool, Sample.HELLO.getRewrittenImage())))
                    .as(tool)
                    .isTrue();
        }
    }

    @Test
    void perfUnwindsSamplesToRoot() {
        Path image = stripImage("strip", Sample.HELLO.getRewrittenImage());
        PerfUnwindStats roots = PerfUnwindStats.of(
                image, 2000, image, "-Xmn1m", "x ".repeat(60_000).split(" "));
        assertThat(roots.sampleCount()).isGreaterThan(20);
        assertThat(roots.getCompleteRatio()).isGreaterThanOrEqualTo(0.98);
    }

    @Test
    void sharedLibraryUnwinds() {
        Path library = rewriteImage(link("libhello.so", "-shared", "-Wl,-Bsymbolic"));
        Path launcher = TempFiles.createPath("launcher");
        // The library has the program's main function.
        Tool.of("gcc", "-o", launcher, "-L" + library.getParent(), "-lhello").runForOutput();
        for (String tool : STRIP_TOOLS) {
            Path directory = stripImage(tool, library).getParent();
            Path script = TempFiles.write(
                    "run", "#!/bin/sh\nLD_LIBRARY_PATH='%s' exec '%s'\n".formatted(directory, launcher));
            assertThat(script.toFile().setExecutable(true)).isTrue();
            assertThat(NativeUnwinder.BACKTRACE.reachesRoot(script)).as(tool).isTrue();
        }
    }

    @Test
    void extendsFullProgramHeaderTableAndKeepsCxxExceptions() throws IOException {
        Path linked = link("hello", Project.resolveResource("frames/throwing.cpp"), "-lstdc++", "-fuse-ld=gold");
        Path image = rewriteImage(linked);
        assertThat(countLoadSegments(image)).isEqualTo(countLoadSegments(linked) + 1);
        for (String tool : STRIP_TOOLS) {
            Path stripped = stripImage(tool, image);
            assertThat(Tool.of(stripped).run().orThrow().err()).as(tool).contains("caught in C++");
            assertThat(NativeUnwinder.LIBUNWIND.reachesRoot(stripped)).as(tool).isTrue();
        }
        assertThat(rewriteImage(image)).hasSameBinaryContentAs(image);
    }

    @Test
    void rejectsBinaryWithoutSpaceForProgramHeader() {
        Path script = TempFiles.write("code-first.ld", "SECTIONS { . = SIZEOF_HEADERS; .text : { *(.text*) } }");
        Path library = TempFiles.createPath("library.so");
        Tool.of(
                        "gcc",
                        "-shared",
                        "-fPIC",
                        "-T",
                        script,
                        "-Wl,--build-id=none,-z,noseparate-code",
                        "-o",
                        library,
                        Project.resolveResource("layouts/main.c"),
                        Project.resolveResource("layouts/relay.s"))
                .runForOutput();
        Path output = TempFiles.createPath("out");
        CommandResult result = Dvalin.run("emit", LinkLayout.MODEL, "--attach", library, "-o", output);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("program header table", "--no-eh-frame");
        assertThat(output.getParent()).isEmptyDirectory();
    }

    @Test
    void noEhFrameDoesNotModifyLoadableSegments() throws IOException {
        try (ElfFile before = ElfFile.open(Sample.HELLO.getImage());
                ElfFile after = ElfFile.open(Sample.HELLO.getRewrittenImage("--no-eh-frame"))) {
            assertThat(after.segments()).isEqualTo(before.segments());
            ProgramHeader last = before.segments().stream()
                    .filter(segment -> segment.type() == Elf.PT_LOAD)
                    .reduce((first, second) -> second)
                    .orElseThrow();
            int end = (int) (last.offset() + last.fileSize());
            // Skip the ELF header, because e_shoff changes.
            int start = ElfFile.HEADER_SIZE;
            byte[] old = Files.readAllBytes(before.path());
            assertThat(Arrays.mismatch(old, start, end, Files.readAllBytes(after.path()), start, end))
                    .isNegative();
        }
    }

    @Test
    void splitPairGetsUnwindDataAndSymbolsForPerf() {
        Path app = link("app", "-Wl,-x");
        Tool.of("objcopy", "--only-keep-debug", app, app + ".debug").runForOutput();
        Tool.of("objcopy", "--strip-all", "--add-gnu-debuglink=" + app + ".debug", app)
                .runForOutput();
        assertThat(Tool.of("nm", app + ".debug").runForOutput()).doesNotContain("5Hello4main");

        Path output = Dvalin.rewrite(app);
        assertThat(Tool.of("nm", output + ".debug").runForOutput()).contains("5Hello4main");
        assertThat(Tool.of("nm", output).runForOutput()).doesNotContain("5Hello4main");
        assertThat(Tool.of("nm", Dvalin.rewrite(app, "--symbols")).runForOutput())
                .contains("5Hello4main");
        assertThat(NativeUnwinder.BACKTRACE.reachesRoot(output)).isTrue();
        RecordedProfile recording = RecordedProfile.of(
                2000, "--all-user", output, "x ".repeat(60_000).split(" "));
        assertThat(recording.createScriptCommand("-F", "ip,sym").runForOutput())
                .containsPattern("java\\.lang\\.\\w+::\\w+");
        Tool.of("eu-unstrip", "-o", TempFiles.createPath("joined"), output, output + ".debug")
                .runForOutput();
    }

    private static Path link(String name, Object... options) {
        Path output = TempFiles.createPath(name);
        Tool.of(
                        Project.resolvePath("gdb-tests/native-image/build-image"),
                        "--link",
                        Sample.HELLO.getObjectFile(),
                        output,
                        options)
                .runForOutput();
        return output;
    }

    private static Path rewriteImage(Path image) {
        Path output = TempFiles.createPath(image.getFileName().toString());
        Dvalin.run("rewrite", image, "-o", output).orThrow();
        return output;
    }

    private static Path stripImage(String tool, Path image) {
        Path output = TempFiles.createPath(image.getFileName().toString());
        Tool.of(tool, "-o", output, image).runForOutput();
        return output;
    }

    private static long countLoadSegments(Path image) throws IOException {
        try (ElfFile file = ElfFile.open(image)) {
            return file.segments().stream()
                    .filter(segment -> segment.type() == Elf.PT_LOAD)
                    .count();
        }
    }
}
