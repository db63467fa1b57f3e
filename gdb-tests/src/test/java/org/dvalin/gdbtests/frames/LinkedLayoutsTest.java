package org.dvalin.gdbtests.frames;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfNote;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each linker's output gets loaded unwind tables, which survive the tools that edit binaries. */
class LinkedLayoutsTest {
    private static final List<String> STRIP_TOOLS = List.of("strip", "llvm-strip-19", "eu-strip");
    /** Stops in the first method of {@code closure-musl}, after its prologue. */
    private static final List<String> CLOSURE_STEPS =
            List.of("break *0x100c940", "run --version", "set $expected = *(long *) $sp", "stepi 12");

    @ParameterizedTest
    @EnumSource
    void runsAndUnwindsAfterStripAndPatchelf(LinkLayout layout) throws IOException {
        Path linked = layout.link();
        Path attached = LinkLayout.attach(LinkLayout.MODEL, linked);

        assertThat(Files.size(attached) - Files.size(linked))
                .as("growth with a .bss of 32 MiB")
                .isLessThan(100_000);
        assertThat(LinkLayout.attach(LinkLayout.MODEL, attached)).hasSameBinaryContentAs(attached);
        assertRuns(layout, attached);
        for (String tool : STRIP_TOOLS) {
            // llvm-strip rejects the .rela.plt of any static glibc link that still has its symbol table.
            Path input = layout == LinkLayout.GNU_STATIC && tool.startsWith("llvm")
                    ? LinkLayout.strip("strip", attached)
                    : attached;
            Path stripped = LinkLayout.strip(tool, input);
            assertHeaders(stripped);
            assertRuns(layout, stripped);
            if (!layout.isDynamic()) {
                assertThat(canGdbFindCaller(stripped)).as(tool).isTrue();
            }
        }
        assertHeaders(attached);
        if (Tool.of("eu-elflint", "--gnu-ld", linked).run().status() == 0) {
            Tool.of("eu-elflint", "--gnu-ld", attached).runForOutput();
        }
        if (layout.isDynamic()) {
            for (String directory : List.of("/opt/lib", "/opt/" + "long".repeat(2000))) {
                Tool.of("patchelf", "--add-rpath", directory, attached).runForOutput();
                assertRuns(layout, attached);
            }
        }
    }

    @Test
    void unusedProgramHeadersSufficeWhereTheTableCannotGrow() {
        Path script = TempFiles.write("code-first.ld", """
                PHDRS { all PT_LOAD FILEHDR PHDRS; dynamic PT_DYNAMIC; tls PT_TLS; first PT_NULL; second PT_NULL; }
                SECTIONS {
                  . = SIZEOF_HEADERS;
                  .text : { *(.text*) } :all
                  .rela.dyn : { *(.rela.data* .rela.*_array .rela.got) }
                  .rela.plt : { *(.rela.plt) }
                  .dynamic : { *(.dynamic) } :all :dynamic
                  .tdata : { *(.tdata) } :all :tls
                  .data : { *(.data*) } :all
                }
                """);

        assertRuns(
                LinkLayout.GNU_LIBRARY, LinkLayout.attach(LinkLayout.MODEL, LinkLayout.GNU_LIBRARY.link("-T", script)));
    }

    @Test
    void gdbDoesNotFindTheCallerWithoutTheTables() {
        assertThat(canGdbFindCaller(LinkLayout.strip("strip", LinkLayout.MUSL_STATIC.link())))
                .isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"GNU_PIE", "GNU_PIE_WITHOUT_ID", "GNU_FIXED_WITHOUT_ID", "GOLD_LIBRARY", "LLD_PIE"})
    void dropsTheOldDwarfOfAPatchedBinary(LinkLayout layout) throws IOException {
        Path model = TempFiles.write(
                "secret.jsonl", Files.readString(LinkLayout.MODEL).replace("Relay", "Confidential"));
        Path patched = LinkLayout.attach(model, layout.link(), "--no-eh-frame");
        Tool.of("patchelf", "--add-rpath", "/opt/lib", patched).runForOutput();
        assertThat(Tool.of("strings", "-a", patched).runForOutput()).contains("Confidential");

        Path replaced = LinkLayout.attach(LinkLayout.MODEL, patched);
        Path split = Dvalin.rewrite(replaced, "--split-debug");

        assertThat(Tool.of("strings", "-a", replaced).runForOutput()).doesNotContain("Confidential");
        assertThat(Tool.of("strings", "-a", split).runForOutput()).doesNotContain("Relay.java");
        assertRuns(layout, replaced);
        assertRuns(layout, split);
    }

    @ParameterizedTest
    @EnumSource(names = {"GNU_PIE_WITHOUT_ID", "LLD_PIE", "MUSL_STATIC"})
    void splitDebugFileMatchesRewrittenBinary(LinkLayout layout) throws IOException {
        Path app = LinkLayout.attach(LinkLayout.MODEL, layout.link(), "--no-eh-frame");
        Tool.of("objcopy", "--only-keep-debug", app, app + ".debug").runForOutput();
        Tool.of("objcopy", "--strip-all", "--add-gnu-debuglink=" + app + ".debug", app)
                .runForOutput();

        Path output = Dvalin.rewrite(app);

        Path joined = TempFiles.createPath("app");
        Tool.of("eu-unstrip", "-o", joined, output, output + ".debug").runForOutput();
        assertThat(Tool.of("gdb", "-nx", "-batch", output, "-ex", "info line Relay.java:4")
                        .mergingErrors()
                        .runForOutput())
                .startsWith("Line 4 of");
        assertRuns(layout, output);
        assertRuns(layout, Dvalin.rewrite(app, "--join-debug"));
        assertThat(Path.of(Dvalin.rewrite(output) + ".debug")).hasSameBinaryContentAs(Path.of(output + ".debug"));
    }

    @ParameterizedTest
    @EnumSource(names = {"GNU_PIE", "GOLD_PIE", "MUSL_STATIC"})
    void correctedModelReplacesUnwindTables(LinkLayout layout) throws IOException {
        Path linked = layout.link();
        String model = Files.readString(LinkLayout.MODEL);
        for (String wrong : List.of(model.replace(":40}", ":56}"), model.replace("\"size\":24", "\"size\":25"))) {
            Path stale = LinkLayout.attach(TempFiles.write("wrong.jsonl", wrong), linked, "--keep-build-id");

            Path corrected = LinkLayout.attach(LinkLayout.MODEL, stale, "--keep-build-id");

            assertThat(corrected)
                    .hasSameBinaryContentAs(LinkLayout.attach(LinkLayout.MODEL, linked, "--keep-build-id"));
            assertRuns(layout, corrected);
        }
    }

    @Test
    void replacesTablesThatVersion010AppendedToTheWritableSegment() throws IOException {
        Path wrong = TempFiles.write(
                "wrong.jsonl", Files.readString(LinkLayout.MODEL).replace(":40}", ":56}"));
        Path stale = LinkLayout.attach(
                wrong, LinkLayout.MUSL_STATIC.link("-DBSS_SIZE=30000", "-Wl,--omagic,--build-id"), "--keep-build-id");
        mergeLastTwoLoads(stale);

        Path corrected = LinkLayout.attach(LinkLayout.MODEL, stale);

        assertHeaders(corrected);
        assertRuns(LinkLayout.MUSL_STATIC, corrected);
        assertThat(canGdbFindCaller(LinkLayout.strip("strip", corrected))).isTrue();
        assertThat(Files.size(corrected)).isLessThan(Files.size(stale) + 4096);
        assertThat(Tool.of("readelf", "-SW", corrected).runForOutput()).containsOnlyOnce(".eh_frame.linked");
    }

    private static void mergeLastTwoLoads(Path binary) throws IOException {
        List<ProgramHeader> segments;
        try (ElfFile file = ElfFile.open(binary)) {
            segments = new ArrayList<>(file.segments());
        }
        int index = segments.stream().map(ProgramHeader::type).toList().lastIndexOf(Elf.PT_LOAD);
        ProgramHeader tables = segments.set(index, new ProgramHeader(Elf.PT_NULL, 0, 0, 0, 0, 0, 0, 0));
        ProgramHeader data = segments.get(index - 1);
        long size = tables.address() + tables.memorySize() - data.address();
        assertThat(tables.address() - tables.offset()).isEqualTo(data.address() - data.offset());
        segments.set(index - 1, data.withSizes(size, size));
        ByteSink table = new ByteSink();
        segments.forEach(segment -> segment.write(table));
        try (FileChannel out = FileChannel.open(binary, StandardOpenOption.WRITE)) {
            table.writeTo(out.position(ElfFile.HEADER_SIZE));
        }
    }

    @Test
    void staticGraalVmImageRunsAndUnwinds() throws IOException {
        Path image = Path.of(Tool.of(Project.resolvePath("gdb-tests/native-image/fetch-image"), "closure-musl")
                .runForOutput()
                .strip());
        Path script = TempFiles.write("sum.js", "alert(20 + 22);");
        Path attached = LinkLayout.attach(Project.resolveResource("layouts/closure-musl.jsonl"), image);

        assertThat(canGdbFindCaller(image, CLOSURE_STEPS)).isFalse();
        for (String tool : STRIP_TOOLS) {
            Path stripped = LinkLayout.strip(tool, attached);
            assertHeaders(stripped);
            assertThat(Tool.of(stripped, script).runForOutput()).as(tool).isEqualTo("alert(42);\n");
            assertThat(canGdbFindCaller(stripped, CLOSURE_STEPS)).as(tool).isTrue();
        }
    }

    private static void assertHeaders(Path binary) throws IOException {
        try (ElfFile file = ElfFile.open(binary)) {
            List<ProgramHeader> loads = file.segments().stream()
                    .filter(segment -> segment.type() == Elf.PT_LOAD)
                    .toList();
            // Linux before 5.18 assumes that the first segment maps the program headers.
            assertThat(loads.get(0).offset()).isZero();
            assertThat(loads.get(0).fileSize())
                    .isGreaterThanOrEqualTo(
                            file.programHeaderOffset() + (long) file.segments().size() * ProgramHeader.SIZE);
            long index = file.segments().stream()
                    .filter(segment -> segment.type() == Elf.PT_GNU_EH_FRAME)
                    .findFirst()
                    .orElseThrow()
                    .address();
            assertThat(loads)
                    .filteredOn(load -> load.containsAddress(index))
                    .extracting(ProgramHeader::flags)
                    .containsExactly(Elf.PF_R);
            assertThat(ElfNote.findBuildId(file.bytes().slice("first page", 0, 4096), file.segments()))
                    .as("the build id that a core file has")
                    .isNotNull()
                    .isEqualTo(file.readBuildId());
        }
    }

    private static void assertRuns(LinkLayout layout, Path binary) {
        Path program = binary;
        if (layout.isLibrary()) {
            program = TempFiles.createPath("launcher");
            Tool.of("gcc", "-o", program, binary).runForOutput();
        }
        assertThat(Tool.of(program).runForOutput()).isEqualTo("42 0\n");
    }

    private static boolean canGdbFindCaller(Path binary) {
        return canGdbFindCaller(binary, List.of("run trap", "set $expected = $rdi"));
    }

    /** {@code commands} must stop in a function and set {@code $expected} to its return address. */
    private static boolean canGdbFindCaller(Path binary, List<String> commands) {
        List<List<String>> options =
                commands.stream().map(command -> List.of("-ex", command)).toList();
        String output = Tool.of("gdb", "-nx", "-batch", binary, options, "-ex", "up", "-ex", "print $pc == $expected")
                .runForOutput();
        assertThat(output).containsPattern("\\$1 = [01]");
        return output.contains("$1 = 1");
    }
}
