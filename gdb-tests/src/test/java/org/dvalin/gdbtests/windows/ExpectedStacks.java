package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.writer.codeview.InlineSites;

/** Addresses, and the expected inline stack at each. */
final class ExpectedStacks {
    private final List<Long> addresses = new ArrayList<>();
    private final List<List<ReportedFrame>> chains = new ArrayList<>();

    ExpectedStacks add(long address, List<ReportedFrame> chain) {
        addresses.add(address);
        chains.add(chain);
        return this;
    }

    ExpectedStacks add(long address, ReportedFrame... chain) {
        return add(address, List.of(chain));
    }

    /** Returns every {@code step}th address, for a reader that is slow on large modules. */
    ExpectedStacks sampleEvery(int step) {
        ExpectedStacks sample = new ExpectedStacks();
        for (int i = 0; i < addresses.size(); i += step) {
            sample.add(addresses.get(i), chains.get(i));
        }
        return sample;
    }

    void assertReportedBy(ExternalPdbReader reader, Path image, InlineSites layout) throws IOException {
        assertReportedBy(reader, image, layout, (expected, actual) -> expected.equals(actual));
    }

    void assertReportedBy(
            ExternalPdbReader reader,
            Path image,
            InlineSites layout,
            BiPredicate<List<ReportedFrame>, List<ReportedFrame>> matcher)
            throws IOException {
        assertThat(addresses).isNotEmpty();
        List<List<ReportedFrame>> actual = reader.readFrames(image, addresses);
        List<String> mismatches = new ArrayList<>();
        for (int i = 0; i < actual.size(); i++) {
            List<ReportedFrame> expected =
                    layout == InlineSites.FLAT ? ExternalPdbReader.flatten(chains.get(i)) : chains.get(i);
            if (!matcher.test(expected, actual.get(i))) {
                mismatches.add("%n%#x: %s%n         not %s".formatted(addresses.get(i), actual.get(i), expected));
            }
        }
        assertThat(mismatches.stream().limit(5))
                .as("%s is wrong at %d of %d addresses", reader, mismatches.size(), actual.size())
                .isEmpty();
    }
}
