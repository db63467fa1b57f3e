package org.dvalin.analysis;

import java.util.Arrays;

/**
 * Finds the stack slots that are live after each call. Those are the ones in the call's reference map, which the garbage
 * collector updates when it moves an object. As in the compiler, an infopoint's record counts as a use.
 *
 * <p>Uses in exception handlers are not seen, which only makes the result smaller.
 */
final class SlotLiveness {
    private final Operations operations;
    private final RecordedLocations records;
    private final BlockOrder order;
    /** By block, as {@linkplain Storage#getWordBit masks of words}. */
    private long[] liveAtEntry = new long[0];
    /** By instruction, and defined for calls only. */
    private long[] liveAfterCall = new long[0];

    SlotLiveness(Operations operations, RecordedLocations records, BlockOrder order) {
        this.operations = operations;
        this.records = records;
        this.order = order;
    }

    void solve() {
        BasicBlocks blocks = order.blocks;
        if (liveAtEntry.length < blocks.count()) {
            liveAtEntry = new long[2 * blocks.count()];
        }
        if (liveAfterCall.length < operations.count) {
            liveAfterCall = new long[operations.offsets.length];
        }
        Arrays.fill(liveAtEntry, 0, blocks.count(), 0);
        boolean changed;
        do {
            changed = false;
            for (int position = blocks.count() - 1; position >= 0; position--) {
                int block = order.getBlock(position);
                long live = 0;
                for (int edge = blocks.firstEdge(block); edge < order.getEdgeEnd(block); edge++) {
                    live |= liveAtEntry[blocks.target(edge)];
                }
                live = runBackward(
                        operations.indexes[blocks.start(block)], operations.indexes[blocks.end(block)], live);
                changed |= live != liveAtEntry[block] && order.isLoopHeader(block);
                liveAtEntry[block] = live;
            }
        } while (changed);
    }

    private long runBackward(int first, int end, long liveAtExit) {
        long live = liveAtExit;
        for (int index = end - 1; index >= first; index--) {
            byte kind = operations.kinds[index];
            if (kind >= Operations.CALL) {
                live = kind == Operations.CALL ? live : 0;
                liveAfterCall[index] = live;
            } else if (operations.writeSizes[index] != 0) {
                live &= ~getWrittenWords(operations.writtenSlots[index], operations.writeSizes[index]);
            }
            if (operations.readSlots[index] != Storage.NONE) {
                live |= Storage.getWordBit(operations.readSlots[index]);
            }
            for (int record = records.firstRecords[index];
                    record != RecordedLocations.NONE;
                    record = records.nextRecords[record]) {
                live |= Storage.getWordBit(records.recordStorages[record]);
            }
        }
        return live;
    }

    private static long getWrittenWords(int slot, int size) {
        return size > Long.BYTES ? -1 : Storage.getWordBit(slot) | Storage.getWordBit(slot + size - 1);
    }

    boolean isLiveAfterCall(int instruction, int slot) {
        return (liveAfterCall[instruction] & Storage.getWordBit(slot)) != 0;
    }
}
