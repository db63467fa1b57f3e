package org.dvalin.inspect.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.dvalin.formats.BadInputException;
import org.jspecify.annotations.Nullable;

/** Counts the findings of one task. Tasks are merged in order, so examples do not depend on thread scheduling. */
final class FindingCollector {
    private static final Check[] CHECKS = Check.values();

    private final long[] counts = new long[CHECKS.length];
    private final @Nullable String[] examples = new String[CHECKS.length];
    private final long[] correctionCounts = new long[Correction.values().length];

    void countCorrection(Correction correction) {
        correctionCounts[correction.ordinal()]++;
    }

    /** The number of accepted differences of each kind that has any. */
    Map<Correction, Long> getCorrections() {
        Map<Correction, Long> corrections = new EnumMap<>(Correction.class);
        for (Correction correction : Correction.values()) {
            if (correctionCounts[correction.ordinal()] != 0) {
                corrections.put(correction, correctionCounts[correction.ordinal()]);
            }
        }
        return corrections;
    }

    void report(Check check, Supplier<String> example) {
        report(check, 1, example);
    }

    void report(Check check, long count, Supplier<String> example) {
        if (counts[check.ordinal()] == 0) {
            examples[check.ordinal()] = example.get();
        }
        counts[check.ordinal()] += count;
    }

    /** Runs {@code step}, and reports a {@link BadInputException} as {@link Check#UNREADABLE}. */
    void runCatching(Runnable step) {
        try {
            step.run();
        } catch (BadInputException e) {
            report(Check.UNREADABLE, () -> String.valueOf(e.getMessage()));
        }
    }

    boolean has(Check check) {
        return counts[check.ordinal()] != 0;
    }

    void add(FindingCollector later) {
        Arrays.setAll(correctionCounts, index -> correctionCounts[index] + later.correctionCounts[index]);
        for (Finding finding : later.toList()) {
            report(finding.check(), finding.count(), finding::example);
        }
    }

    List<Finding> toList() {
        List<Finding> found = new ArrayList<>();
        for (Check check : CHECKS) {
            String example = examples[check.ordinal()];
            if (example != null) {
                found.add(new Finding(check, counts[check.ordinal()], example));
            }
        }
        return found;
    }

    static String formatHex(long number) {
        return "0x" + Long.toHexString(number);
    }
}
