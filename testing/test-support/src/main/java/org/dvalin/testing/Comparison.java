package org.dvalin.testing;

import java.util.ArrayList;
import java.util.List;

/** Counts the comparisons and differences between two files, and keeps the first few differences. */
public final class Comparison {
    private static final int MAX_EXAMPLES = 5;

    private final List<String> examples = new ArrayList<>();
    private long comparedCount;
    private long differenceCount;

    void add(Object location, Object before, Object after) {
        comparedCount++;
        if (!before.equals(after) && differenceCount++ < MAX_EXAMPLES) {
            examples.add(location + ": " + before + " became " + after);
        }
    }

    public long comparedCount() {
        return comparedCount;
    }

    public long differenceCount() {
        return differenceCount;
    }

    @Override
    public String toString() {
        return differenceCount + " of " + comparedCount + " differ\n" + String.join("\n", examples);
    }
}
