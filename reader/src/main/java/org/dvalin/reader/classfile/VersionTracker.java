package org.dvalin.reader.classfile;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Counts the verdicts for each class path entry. A program contains only the members that it uses, so a class of
 * another version can match by chance; the entry's other classes then reveal the mismatch. Thread-safe.
 */
final class VersionTracker {
    private static final class Counts {
        int confirmed;
        int conflicting;

        /** An isolated conflict is a stale file, or a class that the compiler substituted. */
        boolean isOtherVersion() {
            return conflicting > 1 && 10L * conflicting > confirmed + conflicting;
        }
    }

    private final Map<Path, Counts> countsByEntry = new HashMap<>();
    private int skippedCount;

    synchronized void addVerdict(Path entry, ClassFileMatch.Verdict verdict) {
        Counts counts = countsByEntry.computeIfAbsent(entry, key -> new Counts());
        counts.confirmed += verdict == ClassFileMatch.Verdict.CONFIRMED ? 1 : 0;
        counts.conflicting += verdict == ClassFileMatch.Verdict.CONFLICTING ? 1 : 0;
    }

    synchronized void addSkipped() {
        skippedCount++;
    }

    synchronized int getSkippedCount() {
        return skippedCount;
    }

    /** The entries in which several classes, and more than a tenth of those compared, conflict with the program. */
    synchronized Set<Path> findMismatchedEntries() {
        return countsByEntry.entrySet().stream()
                .filter(entry -> entry.getValue().isOtherVersion())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
