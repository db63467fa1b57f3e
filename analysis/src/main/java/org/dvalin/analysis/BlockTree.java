package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** A depth-first spanning tree of a method's basic blocks. Each tree path is a path in the control flow graph. */
final class BlockTree {
    private final BasicBlocks blocks;
    private final IntArrayList path = new IntArrayList();
    private int[] preorderNumbers = new int[0];
    private int[] subtreeEnds = new int[0];
    private int[] nextEdges = new int[0];
    private int count;

    BlockTree(ControlFlow flow) {
        blocks = new BasicBlocks(flow);
    }

    void build() {
        blocks.build();
        if (preorderNumbers.length < blocks.count()) {
            preorderNumbers = new int[2 * blocks.count()];
            subtreeEnds = new int[preorderNumbers.length];
            nextEdges = new int[preorderNumbers.length];
        }
        Arrays.fill(preorderNumbers, 0, blocks.count(), -1);
        count = 0;
        for (int root = 0; root < blocks.count(); root++) {
            visitBlock(root);
            while (!path.isEmpty()) {
                int block = path.topInt();
                if (nextEdges[block] < blocks.firstEdge(block + 1)) {
                    visitBlock(blocks.target(nextEdges[block]++));
                } else {
                    subtreeEnds[path.popInt()] = count;
                }
            }
        }
    }

    private void visitBlock(int block) {
        if (preorderNumbers[block] < 0) {
            preorderNumbers[block] = count++;
            nextEdges[block] = blocks.firstEdge(block);
            path.add(block);
        }
    }

    int findBlock(int offset) {
        return blocks.findBlock(offset);
    }

    /** The block's index in preorder. */
    int preorderNumber(int block) {
        return preorderNumbers[block];
    }

    boolean isAncestor(int block, int descendant) {
        return preorderNumbers[block] <= preorderNumbers[descendant]
                && preorderNumbers[descendant] < subtreeEnds[block];
    }
}
