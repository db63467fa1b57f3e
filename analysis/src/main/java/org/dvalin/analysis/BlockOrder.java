package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** A method's basic blocks in reverse postorder, and its loop headers. A call that does not return has no successor. */
final class BlockOrder {
    private static final byte UNVISITED = 0;
    private static final byte ON_PATH = 1;
    private static final byte FINISHED = 2;

    final BasicBlocks blocks;
    private final Operations operations;
    private final IntArrayList path = new IntArrayList();
    private int[] order = new int[0];
    private int[] edgeEnds = new int[0];
    private int[] nextEdges = new int[0];
    private byte[] states = new byte[0];
    private boolean[] loopHeaders = new boolean[0];
    private boolean[] roots = new boolean[0];

    BlockOrder(ControlFlow flow, Operations operations) {
        blocks = new BasicBlocks(flow);
        this.operations = operations;
    }

    void build() {
        blocks.build();
        int count = blocks.count();
        if (order.length < count) {
            order = new int[2 * count];
            edgeEnds = new int[2 * count];
            nextEdges = new int[2 * count];
            states = new byte[2 * count];
            loopHeaders = new boolean[2 * count];
            roots = new boolean[2 * count];
        }
        Arrays.fill(states, 0, count, UNVISITED);
        Arrays.fill(loopHeaders, 0, count, false);
        Arrays.fill(roots, 0, count, true);
        for (int block = 0; block < count; block++) {
            nextEdges[block] = blocks.firstEdge(block);
            edgeEnds[block] = blocks.firstEdge(operations.endsInNoReturnCall(blocks.end(block)) ? block : block + 1);
            for (int edge = nextEdges[block]; edge < edgeEnds[block]; edge++) {
                roots[blocks.target(edge)] = false;
            }
        }
        roots[0] = true;
        int unplaced = count;
        for (int block = 0; block < count; block++) {
            unplaced = roots[block] ? search(block, unplaced) : unplaced;
        }
        // An exception handler that is also a loop header has a predecessor, but no root leads to it.
        for (int block = 0; unplaced > 0; block++) {
            roots[block] |= states[block] == UNVISITED;
            unplaced = states[block] == UNVISITED ? search(block, unplaced) : unplaced;
        }
    }

    private int search(int root, int unplaced) {
        int position = unplaced;
        states[root] = ON_PATH;
        path.add(root);
        while (!path.isEmpty()) {
            int block = path.topInt();
            if (nextEdges[block] == edgeEnds[block]) {
                states[block] = FINISHED;
                order[--position] = path.popInt();
                continue;
            }
            int target = blocks.target(nextEdges[block]++);
            if (states[target] == UNVISITED) {
                states[target] = ON_PATH;
                path.add(target);
            } else if (states[target] == ON_PATH) {
                loopHeaders[target] = true;
            }
        }
        return position;
    }

    int getBlock(int position) {
        return order[position];
    }

    /** A block's edges are numbered from {@link BasicBlocks#firstEdge} up to this. */
    int getEdgeEnd(int block) {
        return edgeEnds[block];
    }

    /** Whether the block is the method's entry or an exception handler. */
    boolean isRoot(int block) {
        return roots[block];
    }

    boolean isLoopHeader(int block) {
        return loopHeaders[block];
    }
}
