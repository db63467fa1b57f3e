package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * The instructions of a method without {@link SourceMarkers} whose source position is known, by ascending offset. With plain
 * {@code -g} these are the calls: a row merely extends from one to the next.
 *
 * <p>An anchor has a <em>site</em> for each frame of its inline stack, outermost first. Sites have the same <em>line
 * id</em> if they have the same line and the same chain of callers, whichever fragment of an inlined call they are in.
 */
final class Anchors {
    /** The line id of a site that has no line. */
    static final int NO_LINE = -1;

    enum Kind {
        /** The method's entry, or the start of a row that is no call. */
        ROW,
        CALL,
        /** The branch to a {@link RuntimeCall#FAILED_CHECK}. */
        CHECK,
        /** The branch to a {@link RuntimeCall#SLOW_PATH}. */
        SLOW_PATH
    }

    private static final Kind[] KINDS = Kind.values();
    private static final int KIND_BITS = 2;

    private final ControlFlow flow;
    private final BlockGraph graph;
    /** The offset in the upper half, and in the lower the row that has the position, and the kind. */
    private final LongArrayList anchors = new LongArrayList();

    private final IntArrayList firstInBlock = new IntArrayList();
    private Int2IntMap callsByBranch = new Int2IntOpenHashMap();
    private final BitSet failureBlocks = new BitSet();
    private final IntArrayList firstSites = new IntArrayList();
    private final IntArrayList siteLineIds = new IntArrayList();
    private final IntArrayList rowLineIds = new IntArrayList();
    /** By scope: the id of its call line, and an id that all fragments with the same chain of callers share. */
    private final IntArrayList callLineIds = new IntArrayList();

    private final IntArrayList chainIds = new IntArrayList();

    Anchors(ControlFlow flow, BlockGraph graph) {
        this.flow = flow;
        this.graph = graph;
    }

    /** Finds the anchors of {@code code}. {@code calls} classifies the call at an offset. */
    void find(CodeColumns code, IntFunction<RuntimeCall> calls) {
        Rows rows = code.rows();
        anchors.clear();
        failureBlocks.clear();
        callsByBranch = new Int2IntOpenHashMap();
        byte[] kinds = flow.kinds;
        for (int row = 0; row < rows.count(); row++) {
            int start = rows.offset(row);
            if (rows.isStatement(row) && kinds[start] != 0 && kinds[start] != ControlFlow.CALL) {
                add(start, row, Kind.ROW);
            }
            for (int offset = start, end = code.getRowEnd(row); offset < end; offset++) {
                if (kinds[offset] == ControlFlow.CALL) {
                    addCall(offset, row, calls.apply(offset));
                }
            }
        }
        anchors.unstableSort(null);
        indexByBlock();
        numberLines(code);
        listSites(code);
    }

    private void addCall(int offset, int row, RuntimeCall call) {
        if (call == RuntimeCall.NONE) {
            add(offset, row, Kind.CALL);
            return;
        }
        BasicBlocks blocks = graph.blocks;
        int block = blocks.findBlock(offset);
        if (call == RuntimeCall.UNRECORDED || !isFirstCall(block, offset)) {
            return;
        }
        failureBlocks.set(block, call == RuntimeCall.FAILED_CHECK);
        for (int index = graph.firstPredecessor(block); index < graph.firstPredecessor(block + 1); index++) {
            int branch = flow.findInstructionBefore(blocks.end(graph.predecessor(index)));
            if (flow.kinds[branch] == ControlFlow.BRANCH && !callsByBranch.containsKey(branch)) {
                callsByBranch.put(branch, offset);
                add(branch, row, call == RuntimeCall.FAILED_CHECK ? Kind.CHECK : Kind.SLOW_PATH);
            }
        }
    }

    private boolean isFirstCall(int block, int call) {
        int offset = call - 1;
        while (offset >= graph.blocks.start(block) && flow.kinds[offset] != ControlFlow.CALL) {
            offset--;
        }
        return offset < graph.blocks.start(block);
    }

    private void add(int offset, int row, Kind kind) {
        anchors.add((long) offset << Integer.SIZE | (long) row << KIND_BITS | kind.ordinal());
    }

    private void indexByBlock() {
        firstInBlock.clear();
        for (int block = 0, anchor = 0; block < graph.blocks.count(); block++) {
            while (anchor < count() && offset(anchor) < graph.blocks.start(block)) {
                anchor++;
            }
            firstInBlock.add(anchor);
        }
        firstInBlock.add(count());
    }

    private void numberLines(CodeColumns code) {
        Scopes scopes = code.scopes();
        Rows rows = code.rows();
        Long2IntMap ids = new Long2IntOpenHashMap(2 * scopes.count() + rows.count());
        callLineIds.size(scopes.count());
        chainIds.size(scopes.count());
        chainIds.set(Scopes.ROOT, 0);
        for (int scope = 1; scope < scopes.count(); scope++) {
            int lineId = intern(ids, chainIds.getInt(scopes.parent(scope)), scopes.callLine(scope));
            int calleeId = intern(ids, lineId, scopes.method(scope).id());
            callLineIds.set(scope, scopes.callLine(scope) == 0 ? NO_LINE : lineId);
            chainIds.set(scope, intern(ids, calleeId, scopes.discriminator(scope)));
        }
        rowLineIds.size(rows.count());
        for (int row = 0; row < rows.count(); row++) {
            int line = rows.line(row);
            rowLineIds.set(row, line == 0 ? NO_LINE : intern(ids, chainIds.getInt(rows.scope(row)), line));
        }
    }

    /** Numbers the nodes of a trie, whose root is 0. */
    private static int intern(Long2IntMap ids, int parentId, int value) {
        int newId = ids.size() + 1;
        int oldId = ids.putIfAbsent((long) parentId << Integer.SIZE | value, newId);
        return oldId != 0 ? oldId : newId;
    }

    private void listSites(CodeColumns code) {
        Scopes scopes = code.scopes();
        firstSites.clear();
        siteLineIds.clear();
        for (int anchor = 0; anchor < count(); anchor++) {
            int first = siteLineIds.size();
            int scope = code.rows().scope(row(anchor));
            firstSites.add(first);
            siteLineIds.size(first + scopes.depth(scope) + 1);
            siteLineIds.set(first + scopes.depth(scope), rowLineIds.getInt(row(anchor)));
            for (; scope != Scopes.ROOT; scope = scopes.parent(scope)) {
                siteLineIds.set(first + scopes.depth(scope) - 1, callLineIds.getInt(scope));
            }
        }
        firstSites.add(siteLineIds.size());
    }

    int count() {
        return anchors.size();
    }

    int offset(int anchor) {
        return (int) (anchors.getLong(anchor) >>> Integer.SIZE);
    }

    /** The row that has the anchor's position. For a branch, it is the row of the call that the branch leads to. */
    int row(int anchor) {
        return (int) anchors.getLong(anchor) >>> KIND_BITS;
    }

    /** The offset of the call that has the anchor's position, or {@link Scopes#NONE} for a {@link Kind#ROW}. */
    int findCall(int anchor) {
        return switch (kind(anchor)) {
            case ROW -> Scopes.NONE;
            case CALL -> offset(anchor);
            case CHECK, SLOW_PATH -> callsByBranch.get(offset(anchor));
        };
    }

    Kind kind(int anchor) {
        return KINDS[(int) anchors.getLong(anchor) & (1 << KIND_BITS) - 1];
    }

    /** A block's anchors are numbered from this up to the next block's first. */
    int firstInBlock(int block) {
        return firstInBlock.getInt(block);
    }

    /** Whether the block only throws for a failed check. */
    boolean isFailureBlock(int block) {
        return failureBlocks.get(block);
    }

    int siteCount() {
        return siteLineIds.size();
    }

    int site(int anchor, int depth) {
        return firstSites.getInt(anchor) + depth;
    }

    /** The inline depth of the anchor's innermost frame. */
    int depth(int anchor) {
        return firstSites.getInt(anchor + 1) - firstSites.getInt(anchor) - 1;
    }

    /** The line id of the anchor's frame at {@code depth}, or {@link #NO_LINE}. */
    int lineId(int anchor, int depth) {
        return depth > depth(anchor) ? NO_LINE : siteLineIds.getInt(site(anchor, depth));
    }

    int rowLineId(int row) {
        return rowLineIds.getInt(row);
    }

    /** An id that anchors share if their whole inline stacks are equal. */
    int stackId(CodeColumns code, int anchor) {
        int lineId = rowLineId(row(anchor));
        return lineId != NO_LINE ? lineId : chainIds.getInt(code.rows().scope(row(anchor)));
    }
}
