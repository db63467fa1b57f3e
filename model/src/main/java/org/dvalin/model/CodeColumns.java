package org.dvalin.model;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The content of one {@link Code}, unpacked into columns that one thread reuses across methods. Writers read it. Passes
 * such as the inline depth limit modify it, and then call {@link #normalize}.
 */
public final class CodeColumns {
    private Scopes scopes = new Scopes();
    private Scopes scratchScopes = new Scopes();
    private final Rows rows = new Rows();
    private LiveRanges liveRanges = new LiveRanges();
    private LiveRanges scratchRanges = new LiveRanges();
    private final BlockRanges blockRanges = new BlockRanges();
    private int[] renumbered = new int[16];
    private int[] scratch = new int[16];

    private Address address = Address.of(0);
    private int size;
    private @Nullable Address partOf;
    private int prologueEnd;
    private @Nullable FrameDescription frame;

    void reset(Method method, Address newAddress, int newSize) {
        scopes.clear();
        scopes.add(Scopes.NONE, method, null, 0);
        rows.truncate(0);
        liveRanges.clear();
        blockRanges.clear();
        address = newAddress;
        size = newSize;
        partOf = null;
        prologueEnd = Scopes.NONE;
        frame = null;
    }

    public Method method() {
        return scopes.method(Scopes.ROOT);
    }

    public Address address() {
        return address;
    }

    public int size() {
        return size;
    }

    /** The scopes. The object is replaced by {@link #normalize}. */
    public Scopes scopes() {
        return scopes;
    }

    public Rows rows() {
        return rows;
    }

    /** The exclusive end offset of {@code row}. */
    public int getRowEnd(int row) {
        return row + 1 < rows.count() ? rows.offset(row + 1) : size;
    }

    /** The live ranges. The object is replaced by {@link #normalize}. */
    public LiveRanges liveRanges() {
        return liveRanges;
    }

    /** The index of the first live range that sorts after those of the variable that end at or before {@code offset}. */
    public int findLiveRange(int scope, int variable, int offset) {
        int low = liveRanges.findFirstRange(scope);
        int high = liveRanges.findFirstRange(scope + 1);
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = liveRanges.variable(middle) - variable;
            if (order < 0 || (order == 0 && liveRanges.end(middle) <= offset)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The location of a variable of {@code scope} at {@code offset}, or null. */
    public @Nullable Location findLocation(int scope, int variable, int offset) {
        int range = findLiveRange(scope, variable, offset);
        boolean found = range < liveRanges.count()
                && liveRanges.scope(range) == scope
                && liveRanges.variable(range) == variable
                && liveRanges.start(range) <= offset;
        return found ? liveRanges.location(range) : null;
    }

    public BlockRanges blockRanges() {
        return blockRanges;
    }

    /** See {@link Code#partOf}. */
    public @Nullable Address partOf() {
        return partOf;
    }

    void setPartOf(@Nullable Address entry) {
        partOf = entry;
    }

    /** The offset for a breakpoint on the method, or {@link Scopes#NONE} to let the debugger choose. */
    public int prologueEnd() {
        return prologueEnd;
    }

    public void setPrologueEnd(int offset) {
        prologueEnd = offset;
    }

    /** See {@link Code#frame}. */
    public @Nullable FrameDescription frame() {
        return frame;
    }

    public void setFrame(@Nullable FrameDescription newFrame) {
        frame = newFrame;
    }

    /**
     * Restores the canonical form. Scopes without code are removed with their variables, and the others are numbered in
     * order of first appearance, parents before children. Live ranges are sorted and coalesced.
     */
    public void normalize() {
        if (renumbered.length < scopes.count()) {
            renumbered = new int[2 * scopes.count()];
        }
        if (scopesAreInOrder()) {
            for (int scope = 0; scope < scopes.count(); scope++) {
                renumbered[scope] = scope;
            }
        } else {
            renumberScopes();
        }
        sortLiveRanges();
        blockRanges.normalize(renumbered);
    }

    /** Most producers supply their scopes in canonical order, which avoids the copy. */
    private boolean scopesAreInOrder() {
        int seen = 1;
        for (int row = 0; row < rows.count(); row++) {
            int innermost = rows.scope(row);
            for (int scope = innermost; scope >= seen; scope--) {
                boolean inChain = scope == seen ? scopes.parent(scope) < seen : scopes.parent(scope) == scope - 1;
                if (!inChain || scopes.entry(scope) != Scopes.NONE) {
                    return false;
                }
            }
            seen = Math.max(seen, innermost + 1);
        }
        return seen == scopes.count();
    }

    private void renumberScopes() {
        Arrays.fill(renumbered, 0, scopes.count(), Scopes.NONE);
        scratchScopes.clear();
        renumbered[Scopes.ROOT] = scratchScopes.add(Scopes.NONE, method(), null, 0);
        for (int row = 0; row < rows.count(); row++) {
            rows.setScope(row, renumber(rows.scope(row), rows.offset(row)));
        }
        Scopes old = scopes;
        scopes = scratchScopes;
        scratchScopes = old;
        for (int scope = 1; scope < scopes.count(); scope++) {
            int entry = scopes.entry(scope);
            if (entry != Scopes.NONE && !scopes.contains(scope, rows.scope(rows.findIndex(entry)))) {
                throw new ModelException(
                        method(), entry, "the entry of " + scopes.method(scope) + " is outside its code");
            }
        }
    }

    private int renumber(int scope, int firstOffset) {
        if (renumbered[scope] == Scopes.NONE) {
            int parent = renumber(scopes.parent(scope), firstOffset);
            int copy = scratchScopes.add(parent, scopes.method(scope), scopes.callFile(scope), scopes.callLine(scope));
            scratchScopes.setDiscriminator(copy, scopes.discriminator(scope));
            scratchScopes.setEntry(copy, scopes.entry(scope) == firstOffset ? Scopes.NONE : scopes.entry(scope));
            renumbered[scope] = copy;
        }
        return renumbered[scope];
    }

    private void sortLiveRanges() {
        LiveRanges old = liveRanges;
        if (scratch.length < old.count()) {
            scratch = new int[2 * old.count()];
        }
        int liveCount = 0;
        boolean sorted = true;
        for (int range = 0; range < old.count(); range++) {
            old.setScope(range, renumbered[old.scope(range)]);
            if (old.scope(range) != Scopes.NONE && old.start(range) < old.end(range)) {
                sorted = sorted && (liveCount == 0 || old.compare(scratch[liveCount - 1], range) <= 0);
                scratch[liveCount++] = range;
            }
        }
        if (!sorted) {
            IntArrays.mergeSort(scratch, 0, liveCount, old::compare);
        }
        liveRanges = scratchRanges;
        scratchRanges = old;
        liveRanges.clear();
        for (int i = 0; i < liveCount; i++) {
            appendCoalescing(old, scratch[i]);
        }
    }

    private void appendCoalescing(LiveRanges from, int range) {
        int last = liveRanges.count() - 1;
        int scope = from.scope(range);
        int start = from.start(range);
        if (last >= 0
                && liveRanges.scope(last) == scope
                && liveRanges.variable(last) == from.variable(range)
                && start <= liveRanges.end(last)) {
            if (Objects.equals(liveRanges.location(last), from.location(range))) {
                liveRanges.setEnd(last, Math.max(liveRanges.end(last), from.end(range)));
                return;
            }
            if (start < liveRanges.end(last)) {
                Variable variable = scopes.method(scope).variables().get(from.variable(range));
                throw new ModelException(method(), start, "'" + variable + "' has two locations at once");
            }
        }
        liveRanges.add(scope, from.variable(range), start, from.end(range), from.location(range));
    }
}
