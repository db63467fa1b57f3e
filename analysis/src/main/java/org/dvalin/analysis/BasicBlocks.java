package org.dvalin.analysis;

import java.util.Arrays;
import java.util.BitSet;

/** The basic blocks of a {@link ControlFlow}, numbered by offset, and their edges. A call does not end a block. */
final class BasicBlocks {
    private final ControlFlow flow;
    private final BitSet boundaries = new BitSet();
    private int count;
    private int[] starts = new int[0];
    private int[] ends = new int[0];
    private int[] firstEdges = new int[1];
    private int[] edges = new int[0];
    private int[] blocksByStart = new int[0];

    BasicBlocks(ControlFlow flow) {
        this.flow = flow;
    }

    /** Partitions the most recently traced method into basic blocks. */
    void build() {
        boundaries.clear();
        boundaries.or(flow.targets);
        boundaries.set(flow.size);
        for (int i = 0; i < flow.jumpCount; i++) {
            boundaries.set(jumpEnd(i));
        }
        for (int i = 0; i < flow.runEnds.size(); i++) {
            boundaries.set(flow.runEnds.getInt(i));
        }
        ensureCapacity(boundaries.cardinality());
        count = 0;
        for (int start = 0, end; start < flow.size; start = end) {
            end = boundaries.nextSetBit(start + 1);
            if (flow.kinds[start] != 0) {
                blocksByStart[start] = count;
                starts[count] = start;
                ends[count++] = end;
            }
        }
        linkEdges();
    }

    private void ensureCapacity(int blocks) {
        if (starts.length < blocks) {
            starts = new int[2 * blocks];
            ends = new int[2 * blocks];
            firstEdges = new int[2 * blocks + 1];
        }
        if (edges.length < blocks + flow.jumpCount) {
            edges = new int[2 * (blocks + flow.jumpCount)];
        }
        if (blocksByStart.length < flow.size) {
            blocksByStart = new int[flow.kinds.length];
        }
    }

    private void linkEdges() {
        Arrays.sort(flow.jumps, 0, flow.jumpCount);
        int edge = 0;
        for (int block = 0, jump = 0; block < count; block++) {
            int end = ends[block];
            int last = flow.kinds[flow.findInstructionBefore(end)];
            if (flow.kinds[end] != 0 && last != ControlFlow.RETURN && last != ControlFlow.NO_FALL_THROUGH) {
                edges[edge++] = block + 1;
            }
            for (; jump < flow.jumpCount && jumpEnd(jump) <= end; jump++) {
                edges[edge++] = blocksByStart[(int) flow.jumps[jump]];
            }
            firstEdges[block + 1] = edge;
        }
    }

    private int jumpEnd(int jump) {
        return (int) (flow.jumps[jump] >>> Integer.SIZE);
    }

    int count() {
        return count;
    }

    int start(int block) {
        return starts[block];
    }

    int end(int block) {
        return ends[block];
    }

    /** Returns the last block that starts at or before {@code offset}. */
    int findBlock(int offset) {
        int found = Arrays.binarySearch(starts, 0, count, offset);
        return found >= 0 ? found : -found - 2;
    }

    /** The index of a block's first edge. Its edges end at the next block's first edge. */
    int firstEdge(int block) {
        return firstEdges[block];
    }

    int target(int edge) {
        return edges[edge];
    }
}
