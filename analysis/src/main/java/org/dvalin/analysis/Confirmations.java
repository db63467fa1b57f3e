package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * Decides where a variable is known not to have been assigned. Assignments leave no trace in optimized code: the new
 * value goes to any register, and the old one may stay. But if an infopoint records a variable in a storage that still
 * holds its previous value, then it had that value on all paths from the previous infopoints.
 *
 * <p>A <em>segment</em> is the part of a basic block during which one variable's bindings have the same origin. It starts
 * at a record, whose index is its number, or at the start of the block.
 */
final class Confirmations {
    static final int NONE = -1;

    private int segmentCount;
    private int recordCount;
    /** By record: the segment whose value it records again, or {@link #NONE}. */
    private int[] confirmedSegments = new int[0];
    /** By segment that starts with a block: the list of the segments that flow into it. */
    private int[] firstLinks = new int[0];

    private boolean[] confirmed = new boolean[0];
    /** Pairs of a segment and the index of the next pair. */
    private final IntArrayList links = new IntArrayList();

    private final IntArrayList pending = new IntArrayList();

    void reset(int newRecordCount) {
        segmentCount = recordCount = newRecordCount;
        if (firstLinks.length <= recordCount) {
            firstLinks = new int[2 * recordCount + 1];
        }
        if (confirmedSegments.length < recordCount) {
            confirmedSegments = new int[2 * recordCount];
        }
        Arrays.fill(firstLinks, 0, recordCount, NONE);
        Arrays.fill(confirmedSegments, 0, recordCount, NONE);
        links.clear();
    }

    int getSegmentCount() {
        return segmentCount;
    }

    /** Adds a segment that starts with a block, and returns its number. */
    int addSegment() {
        if (segmentCount == firstLinks.length) {
            firstLinks = Arrays.copyOf(firstLinks, 2 * segmentCount);
        }
        firstLinks[segmentCount] = NONE;
        return segmentCount++;
    }

    void addPredecessor(int segment, int predecessor) {
        if (firstLinks[segment] == NONE || links.getInt(firstLinks[segment]) != predecessor) {
            links.add(predecessor);
            links.add(firstLinks[segment]);
            firstLinks[segment] = links.size() - 2;
        }
    }

    /** Replaces what an earlier iteration of the data flow found for {@code record}. */
    void setConfirmedSegment(int record, int segment) {
        confirmedSegments[record] = segment;
    }

    /** Propagates the confirmations backward, once the data flow has converged. */
    void propagate() {
        if (confirmed.length < segmentCount) {
            confirmed = new boolean[2 * segmentCount];
        }
        Arrays.fill(confirmed, 0, segmentCount, false);
        for (int record = 0; record < recordCount; record++) {
            confirm(confirmedSegments[record]);
        }
        while (!pending.isEmpty()) {
            for (int link = firstLinks[pending.popInt()]; link != NONE; link = links.getInt(link + 1)) {
                confirm(links.getInt(link));
            }
        }
    }

    private void confirm(int segment) {
        if (segment != NONE && !confirmed[segment]) {
            confirmed[segment] = true;
            if (segment >= recordCount) {
                pending.add(segment);
            }
        }
    }

    boolean isConfirmed(int segment) {
        return confirmed[segment];
    }
}
