package org.dvalin.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What the repair of variable locations found in a program. Safe for many threads. */
public final class LocationStatistics {
    private final AtomicLong correctedRangeCount = new AtomicLong();
    private final AtomicInteger methodCount = new AtomicInteger();
    private final AtomicInteger markedMethodCount = new AtomicInteger();
    private final AtomicInteger mappedMethodCount = new AtomicInteger();

    LocationStatistics() {}

    void addCorrectedRanges(int count) {
        correctedRangeCount.addAndGet(count);
    }

    void addMethod(boolean hasMarkers, boolean hasSourceMappings) {
        methodCount.incrementAndGet();
        markedMethodCount.addAndGet(hasMarkers ? 1 : 0);
        mappedMethodCount.addAndGet(hasSourceMappings ? 1 : 0);
    }

    /**
     * Counts the corrections.
     *
     * @return the number of given live ranges that had an instruction at which the code does not prove the location
     */
    public long getCorrectedRangeCount() {
        return correctedRangeCount.get();
    }

    /**
     * Lists the options of the image builder that would add debug info.
     *
     * @return those for the variables of each line and for the line of each instruction, if the program lacks them
     */
    public List<String> findMissingBuildOptions() {
        List<String> options = new ArrayList<>();
        // With -H:SourceLevelDebugFilter, the user has chosen the few methods that have markers.
        if (methodCount.get() > 0 && markedMethodCount.get() == 0) {
            options.add("-H:+SourceLevelDebug");
        }
        if (mappedMethodCount.get() < methodCount.get() / 10) {
            options.addAll(List.of("-H:+TrackNodeSourcePosition", "-H:+DebugCodeInfoUseSourceMappings"));
        }
        return options;
    }
}
