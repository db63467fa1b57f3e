package org.dvalin.analysis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import org.dvalin.analysis.Anchors.Kind;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Location;
import org.dvalin.model.Scopes;

/**
 * Decides which sites of the {@link Anchors} start a pass over their line. A site does not if every path to it has
 * stopped on the line already. Where the code allows both readings, as in a loop that may be the caller's or the
 * callee's, the site starts a pass: an extra stop is better than a missed one.
 */
final class PassFinder {
    /** In {@link #firstCalls}: a debugger may reach the site without having stopped on its line. */
    private static final int NOT_STOPPED = -2;
    /** In {@link #firstCalls}: the pass has made no call yet. */
    private static final int NO_CALL = -1;
    /** A search that visits more blocks and anchors gives up, which at worst adds a stop. */
    private static final int MAX_SEARCH_STEPS = 512;

    private final BlockGraph graph;
    private final Anchors anchors;
    /** By site: the {@linkplain Anchors#stackId stack id} of the first call in the pass that the site is in. */
    private final IntArrayList firstCalls = new IntArrayList();

    // Sets of line ids.
    private final BitSet linesWithStop = new BitSet();
    private final BitSet linesWithCall = new BitSet();
    private final BitSet linesWithExactSite = new BitSet();

    PassFinder(BlockGraph graph, Anchors anchors) {
        this.graph = graph;
        this.anchors = anchors;
    }

    void reset() {
        firstCalls.size(anchors.siteCount());
        Arrays.fill(firstCalls.elements(), 0, firstCalls.size(), NOT_STOPPED);
        linesWithStop.clear();
        linesWithCall.clear();
        linesWithExactSite.clear();
        for (int anchor = 0; anchor < anchors.count(); anchor++) {
            for (int depth = 0; depth <= anchors.depth(anchor); depth++) {
                int lineId = anchors.lineId(anchor, depth);
                if (lineId != Anchors.NO_LINE && !isLastResort(anchor, depth)) {
                    linesWithExactSite.set(lineId);
                    if (anchors.kind(anchor) == Kind.CALL) {
                        linesWithCall.set(lineId);
                    }
                }
            }
        }
    }

    /** A slow path's position is stale, and a call line would take an instruction from a source mapping's callee. */
    private boolean isLastResort(int anchor, int depth) {
        return anchors.kind(anchor) == Kind.SLOW_PATH
                || (anchors.kind(anchor) == Kind.ROW && depth < anchors.depth(anchor));
    }

    /** Whether the site needs a statement. Call this by ascending anchor, and {@link #addStop} for each one made. */
    boolean startsPass(CodeColumns code, int anchor, int depth) {
        int lineId = anchors.lineId(anchor, depth);
        if (lineId == Anchors.NO_LINE || (isLastResort(anchor, depth) && linesWithExactSite.get(lineId))) {
            return false;
        }
        int previous = linesWithStop.get(lineId) ? findPreviousSite(anchor, depth) : Scopes.NONE;
        if (previous != Scopes.NONE && !repeatsFirstCall(code, previous, anchor, depth)) {
            int firstCall = firstCalls.getInt(anchors.site(previous, depth));
            firstCalls.set(anchors.site(anchor, depth), firstCall != NO_CALL ? firstCall : getCallId(code, anchor));
            return false;
        }
        // GraalVM records the variables at a call, which makes it a better stop than a check before it.
        return anchors.kind(anchor) != Kind.CHECK || !linesWithCall.get(lineId) || !alwaysReachesCall(anchor, depth);
    }

    void addStop(CodeColumns code, int anchor, int depth) {
        firstCalls.set(anchors.site(anchor, depth), getCallId(code, anchor));
        linesWithStop.set(anchors.lineId(anchor, depth));
    }

    boolean hasStop(int lineId) {
        return lineId != Anchors.NO_LINE && linesWithStop.get(lineId);
    }

    private int getCallId(CodeColumns code, int anchor) {
        return anchors.kind(anchor) == Kind.CALL ? anchors.stackId(code, anchor) : NO_CALL;
    }

    /**
     * The anchor before {@code anchor} in the same pass, or {@link Scopes#NONE}. Every backward path must reach a site
     * that has stopped on the line, and one of them must do so without crossing a call on another line.
     */
    private int findPreviousSite(int anchor, int depth) {
        int lineId = anchors.lineId(anchor, depth);
        int found = Scopes.NONE;
        int block = graph.blocks.findBlock(anchors.offset(anchor));
        int other = anchor - 1;
        boolean leftLine = false;
        graph.beginSearch();
        for (int step = 0; step < MAX_SEARCH_STEPS; step++) {
            if (other < anchors.firstInBlock(block)) {
                if (graph.isEntry(block)) {
                    return Scopes.NONE;
                }
                graph.pushPredecessors(block, leftLine);
            } else if (other == anchor) {
                return Scopes.NONE;
            } else if (anchors.lineId(other, depth) != lineId) {
                leftLine |= anchors.kind(other--) == Kind.CALL;
                continue;
            } else if (firstCalls.getInt(anchors.site(other, depth)) == NOT_STOPPED) {
                other--;
                continue;
            } else if (!leftLine) {
                found = Math.max(found, other);
            }
            if (!graph.hasPending()) {
                return found;
            }
            leftLine = graph.peekFlag();
            block = graph.popBlock();
            other = anchors.firstInBlock(block + 1) - 1;
        }
        return Scopes.NONE;
    }

    /** Whether the line makes its first call again, as in the next copy of an unrolled loop. */
    private boolean repeatsFirstCall(CodeColumns code, int previous, int anchor, int depth) {
        int callId = getCallId(code, anchor);
        if (callId == NO_CALL || callId != firstCalls.getInt(anchors.site(previous, depth))) {
            return false;
        }
        int scope = code.rows().scope(anchors.row(anchor));
        return callId != anchors.stackId(code, previous)
                || scope != code.rows().scope(anchors.row(previous))
                || hasChangedConstant(
                        code,
                        code.scopes().findAncestor(scope, depth),
                        anchors.offset(previous),
                        anchors.offset(anchor));
    }

    /** In an unrolled loop, the induction variable is a different constant in each copy. */
    static boolean hasChangedConstant(CodeColumns code, int scope, int firstOffset, int secondOffset) {
        for (int variable = 0;
                variable < code.scopes().method(scope).variables().size();
                variable++) {
            if (code.findLocation(scope, variable, firstOffset) instanceof Location.Constant before
                    && code.findLocation(scope, variable, secondOffset) instanceof Location.Constant after
                    && !before.equals(after)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the next call after {@code anchor} is on its line, on every path on which no check fails. */
    private boolean alwaysReachesCall(int anchor, int depth) {
        BasicBlocks blocks = graph.blocks;
        int block = blocks.findBlock(anchors.offset(anchor));
        int other = anchor + 1;
        graph.beginSearch();
        for (int step = 0; step < MAX_SEARCH_STEPS; step++) {
            if (other >= anchors.firstInBlock(block + 1)) {
                if (!anchors.isFailureBlock(block)) {
                    if (blocks.firstEdge(block) == blocks.firstEdge(block + 1)) {
                        return false;
                    }
                    graph.pushSuccessors(block);
                }
            } else if (anchors.kind(other) != Kind.CALL && other != anchor) {
                other++;
                continue;
            } else if (other == anchor || anchors.lineId(other, depth) != anchors.lineId(anchor, depth)) {
                return false;
            }
            if (!graph.hasPending()) {
                return true;
            }
            block = graph.popBlock();
            other = anchors.firstInBlock(block);
        }
        return false;
    }
}
