package org.dvalin.gdbtests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;
import static org.dvalin.testing.Sample.HELLO_FULL;
import static org.dvalin.testing.Sample.HELLO_VALUES;
import static org.dvalin.testing.Sample.ORACLE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.frame.FrameImporter;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.Attachment;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.values.ValueOracle;
import org.dvalin.testing.values.ValueOracle.Report;
import org.dvalin.testing.values.ValueOracle.Verdict;
import org.junit.jupiter.api.Test;

/** Variable locations agree with the machine code. {@code scripts/benchmark values} has more programs and builds. */
class VariableValuesTest {
    @Test
    void gdbShowsOnlyValuesThatHotSpotHas() {
        ValueOracle oracle = new ValueOracle(ORACLE, "ledger", 1);
        assertThat(oracle.check(Gdb.SYSTEM, ORACLE.getImage(), 1000).select(Verdict.WRONG))
                .as("GraalVM's own debug info")
                .isNotEmpty();
        for (Gdb gdb : Gdb.listInstalled()) {
            Report after = oracle.check(gdb, ORACLE.getRewrittenImage(), Integer.MAX_VALUE);
            assertThat(after.select(Verdict.WRONG)).as("%s", gdb).isEmpty();
            assertThat(after.collectionCount()).isPositive();
            assertThat(after.count(Verdict.RIGHT)).isGreaterThan(7 * after.stepCount());
        }
    }

    @Test
    void verifyReportsGraalVmsRangesAndAcceptsTheirCorrection() {
        assertThat(Dvalin.run("verify", HELLO.getImage()).out()).contains("variable-location (");
        assertThat(Dvalin.run("verify", HELLO.getRewrittenImage(), "--against", HELLO.getImage())
                        .orThrow()
                        .out())
                .containsPattern("corrected variable \\([\\d,]{6,}\\)");
    }

    @Test
    void verifyFindsARecordedLocationThatChanged() throws IOException {
        ElfPatch patch = new ElfPatch(Files.copy(HELLO.getRewrittenImage(), TempFiles.createPath("changed")));
        // A list that starts with an argument in rdi: DW_LLE_offset_pair 0, any end, one byte of DW_OP_reg5.
        ByteBuffer lists = patch.getSectionBytes(".debug_loclists");
        int changedCount = 0;
        for (int at = 0; at + 5 < lists.limit(); at++) {
            if (lists.getShort(at) == 0x0004 && lists.get(at + 2) > 0 && lists.getShort(at + 3) == 0x5501) {
                lists.put(at + 4, (byte) 0x53);
                changedCount++;
            }
        }
        assertThat(changedCount).isPositive();
        assertThat(Dvalin.run("verify", patch.save(), "--against", HELLO.getImage())
                        .out())
                .contains("changed-variable (");
    }

    @Test
    void rewriteCorrectsAFileOfTheFirstRevision() throws IOException {
        Path old = writeFirstRevision(HELLO.getImage());
        assertThat(Dvalin.run("verify", old).out()).contains("variable-location (");
        assertThat(Dvalin.run("verify", Dvalin.rewrite(old), "--against", old).out())
                .contains("corrected variable (")
                .doesNotContain("variable-location", "changed-variable");
    }

    @Test
    void summaryCountsTheRangesAndNamesTheMissingBuildOptions() {
        String markers = "-H:+SourceLevelDebug";
        String mappings = "-H:+TrackNodeSourcePosition -H:+DebugCodeInfoUseSourceMappings";
        assertThat(summarize(HELLO.getImage()))
                .containsPattern("; [\\d,]{6,} variable ranges corrected;")
                .contains(markers, mappings);
        assertThat(summarize(HELLO_VALUES.getImage())).contains(mappings).doesNotContain(markers);
        assertThat(summarize(HELLO_FULL.getImage())).doesNotContain("-H:");
    }

    private static String summarize(Path image) {
        return Dvalin.run("rewrite", image, "-o", TempFiles.createPath("rewritten"))
                .orThrow()
                .err();
    }

    /** The first revision copied GraalVM's locations, and had no revision in its producer string. */
    private static Path writeFirstRevision(Path input) throws IOException {
        Path output = TempFiles.createPath("first-revision");
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
        try (Image image = Image.open(input)) {
            program.refineCode(
                    new FrameImporter(program.target().architecture(), FrameSection.ofDebugFrame(image.debug())));
            ModelReader.read(DwarfFile.of(image.debug()), program, Workers.onAllCores());
        }
        Emitter.withDefaults().emit(program.build(), Attachment.to(input, output));
        ElfPatch patch = new ElfPatch(output);
        ByteBuffer strings = patch.getSectionBytes(".debug_str");
        strings.put(ISO_8859_1.decode(strings.duplicate()).toString().indexOf(Dwarf.REVISION), (byte) 0);
        return patch.save();
    }
}
