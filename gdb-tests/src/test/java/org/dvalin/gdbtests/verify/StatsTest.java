package org.dvalin.gdbtests.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.inspect.stats.Stats;
import org.dvalin.model.work.Workers;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class StatsTest {
    private static Stats original;
    private static Stats rewritten;

    @BeforeAll
    static void computeSampleStats() throws IOException {
        original = computeStats(Sample.HELLO.getImage());
        rewritten = computeStats(Sample.HELLO_FULL.getRewrittenImage());
    }

    private static Stats computeStats(Path file) throws IOException {
        return Stats.of(file, Workers.onAllCores());
    }

    private static long sumBytes(List<Stats.Size> sizes) {
        return sizes.stream().mapToLong(Stats.Size::bytes).sum();
    }

    @Test
    void classAndPackageSizesSumToSectionSizes() {
        for (Stats stats : List.of(original, rewritten)) {
            long shared = sumBytes(stats.sections().stream()
                    .filter(section -> section.name().matches(".debug_(info|line|rnglists|loclists)"))
                    .toList());
            assertThat(sumBytes(stats.classes())).isCloseTo(shared, withinPercentage(1));
            assertThat(sumBytes(stats.packages())).isEqualTo(sumBytes(stats.classes()));
            assertThat(stats.classes()).extracting(Stats.Size::name).contains("Hello", "java.lang.String");
            assertThat(stats.packages().get(0).name()).isEqualTo("java.util");
        }
    }

    @Test
    void inlinedCallCountMatchesLlvm() {
        long calls = original.depths().stream()
                .skip(1)
                .mapToLong(Stats.Depth::scopes)
                .sum();
        assertThat(Tool.of("llvm-dwarfdump-19", "--statistics", original.file()).runForOutput())
                .contains("\"#inlined functions\": " + calls + ",");
        assertThat(original.inlined().stream().mapToLong(Stats.Inlined::calls).sum())
                .isEqualTo(calls);
    }

    @Test
    void predictsTheSizeAtADepthLimit() throws IOException {
        Stats limited = computeStats(Sample.HELLO_FULL.getRewrittenImage("--max-inline-depth", "2"));
        assertThat(rewritten.depths().get(2).bytesAtLimit()).isCloseTo(limited.totalBytes(), withinPercentage(5));
        assertThat(limited.depths()).hasSize(3);
    }

    @Test
    void locationCoverageIgnoresOmittedEmptyVariables() throws IOException {
        Stats.Variables before = computeStats(Sample.HELLO_FULL.getImage()).ofInlinedCalls();
        Stats.Variables after = rewritten.ofInlinedCalls();
        // A rewrite moves a few instructions into inlined calls, so that their lines take breakpoints.
        assertThat(after.scopeBytes()).isCloseTo(before.scopeBytes(), withinPercentage(0.1));
        assertThat(after.locatedBytes()).isBetween(before.locatedBytes(), after.scopeBytes());
    }

    @Test
    void printsTablesWithBarsOrJson() {
        assertThat(Dvalin.run("stats", original.file(), "--top", "3").orThrow().out())
                .containsPattern("#{20}  \\.debug_info\n")
                .containsPattern("#{20}  java\\.util\n")
                .contains("Inline depth", "Variables with a location", "Costliest inlined methods");
        String json = Dvalin.run("stats", "--json", original.file()).orThrow().out();
        String script = "import json, sys; s = json.load(sys.stdin); print(s['totalBytes'], len(s['classes']))";
        assertThat(Tool.of("python3", "-c", script).input(json).runForOutput())
                .isEqualTo(original.totalBytes() + " " + original.classes().size() + "\n");
    }
}
