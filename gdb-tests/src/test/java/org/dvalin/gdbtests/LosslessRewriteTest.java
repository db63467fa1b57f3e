package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;
import static org.dvalin.testing.Sample.HELLO_FULL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Comparison;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.InlineStacks;
import org.dvalin.testing.SectionSizes;
import org.dvalin.testing.Tool;
import org.dvalin.testing.VariableLocations;
import org.junit.jupiter.api.Test;

/** LLVM's tools compare the samples with their rewritten copies. The benchmarks do the same on the large images. */
class LosslessRewriteTest {
    @Test
    void everyLineTableAddressKeepsItsInlineStack() {
        assertNoDifferences(InlineStacks.compare(
                CodeAddresses.ofLineTable(HELLO.getImage()), HELLO.getImage(), HELLO.getRewrittenImage()));
    }

    @Test
    void deepInlineStacksAreKept() {
        CodeAddresses addresses = CodeAddresses.ofLineTable(HELLO_FULL.getImage(), 30_000);
        assertNoDifferences(InlineStacks.compare(addresses, HELLO_FULL.getImage(), HELLO_FULL.getRewrittenImage()));
    }

    @Test
    void everyVariableKeepsItsRecordedLocations() {
        assertNoDifferences(VariableLocations.compare(HELLO.getImage(), HELLO.getRewrittenImage()));
    }

    @Test
    void comparisonDetectsLostFrames() {
        Path shallow = HELLO_FULL.getRewrittenImage("--max-inline-depth", "0");
        CodeAddresses addresses = CodeAddresses.sampleText(HELLO_FULL.getImage(), 100);
        assertThat(InlineStacks.compare(addresses, HELLO_FULL.getImage(), shallow)
                        .differenceCount())
                .isPositive();
    }

    private static void assertNoDifferences(Comparison comparison) {
        assertThat(comparison.comparedCount()).isGreaterThan(10_000);
        assertThat(comparison.differenceCount()).as("%s", comparison).isZero();
    }

    @Test
    void llvmVerifierReportsNoErrors() {
        assertThat(Tool.of("llvm-dwarfdump-19", "--verify", HELLO_FULL.getRewrittenImage())
                        .runForOutput())
                .endsWith("No errors.\n");
    }

    @Test
    void programOutputIsUnchanged() {
        assertThat(Tool.of(HELLO_FULL.getRewrittenImage(), "one").runForOutput())
                .isEqualTo(Tool.of(HELLO_FULL.getImage(), "one").runForOutput());
    }

    @Test
    void preservesCodeDataOtherSectionsAndPermissions() throws IOException {
        try (ElfFile before = ElfFile.open(HELLO.getImage());
                ElfFile after = ElfFile.open(HELLO.getRewrittenImage())) {
            assertThat(after.readPreviousBuildIds()).containsExactly(before.readBuildId());
            for (SectionHeader section : before.sections()) {
                boolean rebuilt =
                        section.name().matches("\\.(debug_.*|eh_frame.*|note.gnu.build-id|symtab|strtab|shstrtab)");
                if (!rebuilt && section.fileSize() != 0) {
                    SectionHeader copied = Objects.requireNonNull(after.findSection(section.name()), section.name());
                    assertThat(copied.address()).as(section.name()).isEqualTo(section.address());
                    assertThat(Arrays.mismatch(
                                    after.getContents(copied).toArray(),
                                    before.getContents(section).toArray()))
                            .as(section.name())
                            .isEqualTo(-1);
                }
            }
        }
        assertThat(Files.getPosixFilePermissions(HELLO.getRewrittenImage()))
                .isEqualTo(Files.getPosixFilePermissions(HELLO.getImage()));
    }

    @Test
    void debugSectionsShrinkByHalf() throws IOException {
        assertThat(SectionSizes.sumDebugSections(HELLO_FULL.getRewrittenImage()))
                .isLessThan(SectionSizes.sumDebugSections(HELLO_FULL.getImage()) / 2);
    }

    @Test
    void outputIsIndependentOfThreadCount() throws IOException {
        for (int threads : new int[] {1, 2, 8}) {
            assertThat(Files.mismatch(
                            Dvalin.rewrite(HELLO.getImage(), "--threads", threads), HELLO.getRewrittenImage()))
                    .isEqualTo(-1);
        }
    }

    @Test
    void rewriteIsIdempotent() throws IOException {
        assertThat(Files.mismatch(Dvalin.rewrite(HELLO_FULL.getRewrittenImage()), HELLO_FULL.getRewrittenImage()))
                .isEqualTo(-1);
    }
}
