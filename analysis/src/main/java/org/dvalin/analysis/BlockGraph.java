package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** The basic blocks of a method with their predecessors, and the work list of a search over them. */
final class BlockGraph {
    final BasicBlocks blocks;
    private int[] firstPredecessors = new int[0];
    private int[] predecessors = new int[0];

    private final IntArrayList pending = new IntArrayList();
    /** By search state: the number of the search that last reached it. */
    private int[] visits = new int[0];

    private int searchNumber;

    BlockGraph(ControlFlow flow) {
        blocks = new BasicBlocks(flow);
    }

    /** Builds the graph of the method that was traced last. */
    void build() {
        blocks.build();
        int blockCount = blocks.count();
        int edgeCount = blocks.firstEdge(blockCount);
        if (firstPredecessors.length <= blockCount) {
            firstPredecessors = new int[2 * blockCount + 1];
            visits = new int[2 * firstPredecessors.length];
        }
        if (predecessors.length < edgeCount) {
            predecessors = new int[2 * edgeCount];
        }
        Arrays.fill(firstPredecessors, 0, blockCount + 1, 0);
        for (int edge = 0; edge < edgeCount; edge++) {
            firstPredecessors[blocks.target(edge)]++;
        }
        for (int block = 0; block < blockCount; block++) {
            firstPredecessors[block + 1] += firstPredecessors[block];
        }
        for (int block = 0; block < blockCount; block++) {
            for (int edge = blocks.firstEdge(block); edge < blocks.firstEdge(block + 1); edge++) {
                predecessors[--firstPredecessors[blocks.target(edge)]] = block;
            }
        }
    }

    /** A block's predecessors are numbered from this up to the next block's first. */
    int firstPredecessor(int block) {
        return firstPredecessors[block];
    }

    int predecessor(int index) {
        return predecessors[index];
    }

    /** Whether the block is the method's entry or an exception handler. */
    boolean isEntry(int block) {
        return block == 0 || firstPredecessors[block] == firstPredecessors[block + 1];
    }

    /** Starts a search. It visits each block at most twice: once with the flag set and once without. */
    void beginSearch() {
        searchNumber++;
        pending.clear();
    }

    void pushPredecessors(int block, boolean flag) {
        for (int index = firstPredecessors[block]; index < firstPredecessors[block + 1]; index++) {
            push(predecessors[index], flag);
        }
    }

    void pushSuccessors(int block) {
        for (int edge = blocks.firstEdge(block); edge < blocks.firstEdge(block + 1); edge++) {
            push(blocks.target(edge), false);
        }
    }

    private void push(int block, boolean flag) {
        int state = block << 1 | (flag ? 1 : 0);
        if (visits[state] != searchNumber) {
            visits[state] = searchNumber;
            pending.add(state);
        }
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    /** The flag of the block that {@link #popBlock} returns next. */
    boolean peekFlag() {
        return (pending.topInt() & 1) != 0;
    }

    int popBlock() {
        return pending.popInt() >> 1;
    }
}
