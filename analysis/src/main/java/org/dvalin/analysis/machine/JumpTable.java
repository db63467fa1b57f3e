package org.dvalin.analysis.machine;

/**
 * A jump table inside a method.
 *
 * @param jumpEnd the end of the indirect jump that dispatches through the table
 * @param targetOffset the offset in an entry of the 32-bit distance from {@code start} to the target
 * @param limit the maximum number of entries that the index can reach
 */
public record JumpTable(int jumpEnd, int start, int entrySize, int targetOffset, int limit) {}
