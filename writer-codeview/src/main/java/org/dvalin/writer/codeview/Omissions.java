package org.dvalin.writer.codeview;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.writer.codeview.records.OmissionCounts;

/**
 * Counts of model elements that CodeView cannot represent.
 *
 * @param liveRanges live ranges in which a variable is a constant or a computed value; it appears as optimized out
 * @param statics static fields with a register-relative or computed location; their class still declares them
 * @param shortenedNames names too long for a record, which are truncated and suffixed with a digest of the full name
 */
public record Omissions(long liveRanges, int statics, int shortenedNames) {
    static Omissions of(OmissionCounts counts) {
        return new Omissions(counts.liveRanges(), counts.statics(), counts.shortenedNames());
    }

    /**
     * Formats the counts for display.
     *
     * @return one line per nonzero count
     */
    public List<String> messages() {
        List<String> lines = new ArrayList<>();
        if (liveRanges != 0) {
            lines.add("live ranges of constant or computed values, shown as optimized out: " + liveRanges);
        }
        if (statics != 0) {
            lines.add("statics without a fixed address, left without a value: " + statics);
        }
        if (shortenedNames != 0) {
            lines.add("names too long for a CodeView record, shortened: " + shortenedNames);
        }
        return lines;
    }
}
