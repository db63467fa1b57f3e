package org.dvalin.writer.codeview.records;

/** The numbers of live ranges and statics that CodeView cannot represent, and of names that were truncated. */
public record OmissionCounts(long liveRanges, int statics, int shortenedNames) {}
