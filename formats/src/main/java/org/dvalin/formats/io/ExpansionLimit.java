package org.dvalin.formats.io;

import java.util.HashSet;
import java.util.Set;
import org.dvalin.formats.BadInputException;

/**
 * Bounds the expansion of an input in which many small entries reference one long string, list or table. Each reference
 * is counted once, however often it is read. Thread-safe.
 */
public final class ExpansionLimit {
    /** Data up to this length is not counted, which excludes nearly everything in a real file. */
    static final int MAX_UNCOUNTED_LENGTH = 1024;

    private static final int MAX_EXPANSION_FACTOR = 16;

    private final ByteSource shared;
    private final long maxTotal;
    private final Set<Long> counted = new HashSet<>();
    private long total;

    public ExpansionLimit(ByteSource shared) {
        this(shared, 0);
    }

    /**
     * Creates a limit for {@code shared}.
     *
     * @param referrersSize the total size of the entries outside {@code shared} that reference it
     */
    public ExpansionLimit(ByteSource shared, long referrersSize) {
        this.shared = shared;
        maxTotal = MAX_EXPANSION_FACTOR * (shared.size() + referrersSize);
    }

    /** Whether a reference to {@code length} bytes is counted. */
    public static boolean isCounted(long length) {
        return length > MAX_UNCOUNTED_LENGTH;
    }

    /**
     * Counts a reference to {@code length} bytes. {@code referrer} is the unique offset or index of the referencing
     * entry.
     */
    public void recordReference(long referrer, long length) {
        if (isCounted(length)) {
            add(referrer, length);
        }
    }

    private synchronized void add(long referrer, long length) {
        total += counted.add(referrer) ? length : 0;
        if (total > maxTotal) {
            // Which reference exceeds the limit depends on thread scheduling, so the message names none.
            throw new BadInputException(
                    shared,
                    "shared references expand it past the limit of " + MAX_EXPANSION_FACTOR + " times its size");
        }
    }
}
