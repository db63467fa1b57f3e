package org.dvalin.analysis;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Arrays;
import java.util.Objects;
import org.dvalin.model.BlockRanges;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * Merges the fragments of inlined calls. GraalVM emits a separate scope for each address range of a call, and debuggers
 * stop in every one. Caller, callee and line do not identify a call, since a peeled loop or a line with two calls has
 * several with equal keys. So a fragment is merged only if the {@link SourceMarkers} prove that no call starts in it: each
 * execution of a call then still passes the entry of one scope.
 */
final class FragmentMerger {
    private static final int NONE = Scopes.NONE;

    private final ControlFlow flow;
    private final SourceMarkers markers;
    private final BlockTree tree;
    private final IntArrayList group = new IntArrayList();
    private final IntArrayList openStarts = new IntArrayList();
    private final IntComparator inExecutionOrder = this::compare;

    /** For each scope, the scope that it is merged into, or itself. */
    private int[] owners = new int[0];
    /** Links the scopes of one depth, and later those of one group, by ascending index. */
    private int[] next = new int[0];

    private int[] blocks = new int[0];
    private boolean[] escaping = new boolean[0];
    private int[] firstAtDepth = new int[0];
    /** An open-addressing hash table of the last scope of each group at one depth. */
    private int[] table = new int[0];

    private final IntArrayList groupHeads = new IntArrayList();
    private boolean hasTree;
    private int mergedCount;

    FragmentMerger(ControlFlow flow, SourceMarkers markers) {
        this.flow = flow;
        this.markers = markers;
        tree = new BlockTree(flow);
    }

    /** Determines the merge target of each scope. */
    void planMerges(CodeColumns code) {
        Scopes scopes = code.scopes();
        reset(scopes);
        findEscapingRanges(code);
        for (int depth = 1; firstAtDepth[depth] != NONE; depth++) {
            groupEquivalentScopes(scopes, firstAtDepth[depth]);
            for (int i = 0; i < groupHeads.size(); i++) {
                planGroup(scopes, groupHeads.getInt(i));
            }
        }
    }

    /** Applies the planned merges, and returns the number of scopes removed. */
    int applyMerges(CodeColumns code) {
        if (mergedCount == 0) {
            return 0;
        }
        Scopes scopes = code.scopes();
        for (int scope = 1; scope < scopes.count(); scope++) {
            scopes.setParent(scope, owners[scopes.parent(scope)]);
        }
        Rows rows = code.rows();
        for (int row = 0; row < rows.count(); row++) {
            rows.setScope(row, owners[rows.scope(row)]);
        }
        LiveRanges live = code.liveRanges();
        for (int range = 0; range < live.count(); range++) {
            live.setScope(range, owners[live.scope(range)]);
        }
        BlockRanges blockRanges = code.blockRanges();
        for (int range = 0; range < blockRanges.count(); range++) {
            blockRanges.setScope(range, owners[blockRanges.scope(range)]);
        }
        code.normalize();
        return mergedCount;
    }

    private void reset(Scopes scopes) {
        int count = scopes.count();
        if (owners.length < count) {
            owners = new int[2 * count];
            next = new int[2 * count];
            blocks = new int[2 * count];
            escaping = new boolean[2 * count];
            firstAtDepth = new int[2 * count + 1];
            table = new int[8 * count];
        }
        Arrays.fill(firstAtDepth, 0, count + 1, NONE);
        for (int scope = count - 1; scope >= 0; scope--) {
            owners[scope] = scope;
            escaping[scope] = false;
            next[scope] = firstAtDepth[scopes.depth(scope)];
            firstAtDepth[scopes.depth(scope)] = scope;
        }
        hasTree = false;
        mergedCount = 0;
    }

    /** A live range that extends past its fragment has no effect there, but would in a merged scope. */
    private void findEscapingRanges(CodeColumns code) {
        LiveRanges live = code.liveRanges();
        for (int range = 0; range < live.count(); range++) {
            int scope = live.scope(range);
            escaping[scope] |=
                    live.start(range) < markers.firstOffset(scope) || live.end(range) > markers.endOffset(scope);
        }
    }

    private void groupEquivalentScopes(Scopes scopes, int first) {
        int count = 0;
        for (int scope = first; scope != NONE; scope = next[scope]) {
            count++;
        }
        int mask = HashCommon.nextPowerOfTwo(2 * count) - 1;
        Arrays.fill(table, 0, mask + 1, NONE);
        groupHeads.clear();
        for (int scope = first, nextScope; scope != NONE; scope = nextScope) {
            nextScope = next[scope];
            next[scope] = NONE;
            int hash = (owners[scopes.parent(scope)] * 31 + scopes.method(scope).id()) * 31 + scopes.callLine(scope);
            int slot = HashCommon.mix(hash * 31 + scopes.discriminator(scope)) & mask;
            while (table[slot] != NONE && !isEquivalent(scopes, table[slot], scope)) {
                slot = slot + 1 & mask;
            }
            if (table[slot] == NONE) {
                groupHeads.add(scope);
            } else {
                next[table[slot]] = scope;
            }
            table[slot] = scope;
        }
    }

    private boolean isEquivalent(Scopes scopes, int a, int b) {
        return owners[scopes.parent(a)] == owners[scopes.parent(b)]
                && scopes.method(a) == scopes.method(b)
                && scopes.callLine(a) == scopes.callLine(b)
                && scopes.discriminator(a) == scopes.discriminator(b)
                && Objects.equals(scopes.callFile(a), scopes.callFile(b));
    }

    private void planGroup(Scopes scopes, int head) {
        int firstStart = NONE;
        int starts = 0;
        group.clear();
        for (int scope = head; scope != NONE; scope = next[scope]) {
            group.add(scope);
            if (markers.hasDefiniteStart(scope) && starts++ == 0) {
                firstStart = scope;
            }
        }
        if (starts > 1 && starts < group.size()) {
            sortGroup();
        }
        openStarts.clear();
        for (int i = 0; i < group.size() && starts > 0; i++) {
            int scope = group.getInt(i);
            while (starts > 1
                    && starts < group.size()
                    && !openStarts.isEmpty()
                    && !tree.isAncestor(blocks[openStarts.topInt()], blocks[scope])) {
                openStarts.popInt();
            }
            if (markers.hasDefiniteStart(scope)) {
                openStarts.add(scope);
            } else if (markers.start(scope) == NONE) {
                // A fragment that no call start reaches was hoisted out of the call, or is its exception handler.
                merge(scopes, scope, openStarts.isEmpty() ? firstStart : openStarts.topInt());
            }
        }
    }

    private void sortGroup() {
        if (!hasTree) {
            tree.build();
            hasTree = true;
        }
        for (int i = 0; i < group.size(); i++) {
            blocks[group.getInt(i)] = tree.findBlock(markers.firstOffset(group.getInt(i)));
        }
        group.sort(inExecutionOrder);
    }

    private int compare(int a, int b) {
        return blocks[a] != blocks[b] ? tree.preorderNumber(blocks[a]) - tree.preorderNumber(blocks[b]) : a - b;
    }

    /** gdb breaks on a line only at its lowest address in each scope, so two copies of a line are not merged. */
    private void merge(Scopes scopes, int fragment, int call) {
        boolean follows = markers.firstOffset(fragment) > markers.firstOffset(call);
        long continued = follows ? markers.markedLines(call) & ~markers.markedLines(fragment) : 0;
        long shared = markers.effectiveLines(fragment) & markers.effectiveLines(call);
        if ((shared & ~continued) != 0 || escaping[fragment] || escaping[call]) {
            return;
        }
        if (scopes.entry(call) == NONE) {
            int first = markers.firstOffset(call);
            int start = markers.start(call);
            scopes.setEntry(call, flow.isSameBlock(first, start) ? first : start);
        }
        owners[fragment] = call;
        markers.mergeLines(call, fragment);
        mergedCount++;
    }
}
