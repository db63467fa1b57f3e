package org.dvalin.unwind;

/**
 * The cumulative statistics of a {@link DwarfWalker}.
 *
 * @param byFramePointer steps at addresses where the frame pointer was verified
 * @param byTables steps that used a cached packed rule
 * @param byGeneralRules steps that used a rule that cannot be packed, such as a signal frame's
 * @param withoutTables steps that followed the frame pointer because no tables cover the address
 * @param misses cache misses, each of which looked up and verified an address
 * @param generations cache resets caused by a different address space
 */
public record WalkCounts(
        long byFramePointer, long byTables, long byGeneralRules, long withoutTables, long misses, long generations) {}
