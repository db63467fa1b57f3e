package org.dvalin.reader.model;

import it.unimi.dsi.fastutil.ints.Int2IntAVLTreeMap;
import it.unimi.dsi.fastutil.ints.Int2IntSortedMap;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.Scope;
import org.dvalin.model.Variable;
import org.dvalin.reader.dwarf.AddressRanges;
import org.jspecify.annotations.Nullable;

/** The inlined calls, address ranges and live ranges of one subprogram's DIEs, stored as columns. */
final class SubprogramTree {
    /** The scope of a lexical block's address range; a block is not a frame. */
    static final int BLOCK = -1;

    private static final int INITIAL_CAPACITY = 1024;

    private int scopeCount;
    private int[] parents = new int[INITIAL_CAPACITY];
    private OriginResolver.Origin[] origins = new OriginResolver.Origin[INITIAL_CAPACITY];
    private @Nullable String[] callFiles = new String[INITIAL_CAPACITY];
    private int[] callLines = new int[INITIAL_CAPACITY];
    private int[] discriminators = new int[INITIAL_CAPACITY];
    /** The scopes of the part that is being submitted. */
    private Scope[] modelScopes = new Scope[0];

    private int rangeCount;
    private int[] rangeScopes = new int[INITIAL_CAPACITY];
    private long[] rangeBounds = new long[2 * INITIAL_CAPACITY];

    private int liveCount;
    private int[] liveScopes = new int[INITIAL_CAPACITY];
    private Variable[] liveVariables = new Variable[INITIAL_CAPACITY];
    private long[] liveBounds = new long[2 * INITIAL_CAPACITY];
    private @Nullable Location[] liveLocations = new Location[INITIAL_CAPACITY];

    void clear() {
        scopeCount = 0;
        rangeCount = 0;
        liveCount = 0;
    }

    int addScope(int parent, OriginResolver.Origin origin, @Nullable String callFile, int callLine, int discriminator) {
        if (scopeCount == parents.length) {
            growScopes(2 * scopeCount);
        }
        parents[scopeCount] = parent;
        origins[scopeCount] = origin;
        callFiles[scopeCount] = callFile;
        callLines[scopeCount] = callLine;
        discriminators[scopeCount] = discriminator;
        return scopeCount++;
    }

    private void growScopes(int capacity) {
        parents = Arrays.copyOf(parents, capacity);
        origins = Arrays.copyOf(origins, capacity);
        callFiles = Arrays.copyOf(callFiles, capacity);
        callLines = Arrays.copyOf(callLines, capacity);
        discriminators = Arrays.copyOf(discriminators, capacity);
    }

    OriginResolver.Origin origin(int scope) {
        return origins[scope];
    }

    void addRange(int scope, long start, long end) {
        if (rangeCount == rangeScopes.length) {
            rangeScopes = Arrays.copyOf(rangeScopes, 2 * rangeCount);
            rangeBounds = Arrays.copyOf(rangeBounds, 4 * rangeCount);
        }
        rangeBounds[2 * rangeCount] = start;
        rangeBounds[2 * rangeCount + 1] = end;
        rangeScopes[rangeCount++] = scope;
    }

    int rangeCount() {
        return rangeCount;
    }

    int rangeScope(int rangeIndex) {
        return rangeScopes[rangeIndex];
    }

    long rangeStart(int rangeIndex) {
        return rangeBounds[2 * rangeIndex];
    }

    long rangeEnd(int rangeIndex) {
        return rangeBounds[2 * rangeIndex + 1];
    }

    /** Adds a live range, or if {@code location} is null, a range of the lexical block that declares the variable. */
    void addLiveRange(int scope, Variable variable, long start, long end, @Nullable Location location) {
        if (liveCount == liveScopes.length) {
            growLiveRanges(2 * liveCount);
        }
        liveVariables[liveCount] = variable;
        liveBounds[2 * liveCount] = start;
        liveBounds[2 * liveCount + 1] = end;
        liveLocations[liveCount] = location;
        liveScopes[liveCount++] = scope;
    }

    private void growLiveRanges(int capacity) {
        liveScopes = Arrays.copyOf(liveScopes, capacity);
        liveVariables = Arrays.copyOf(liveVariables, capacity);
        liveBounds = Arrays.copyOf(liveBounds, 2 * capacity);
        liveLocations = Arrays.copyOf(liveLocations, capacity);
    }

    /** Declares every call to the builder, which drops those that get no code in this part. */
    void beginPart(CodeBuilder code, long start, long end) {
        modelScopes = new Scope[scopeCount];
        modelScopes[0] = code.root();
        for (int scope = 1; scope < scopeCount; scope++) {
            modelScopes[scope] = code.inline(
                    modelScopes[parents[scope]], origins[scope].method(), callFiles[scope], callLines[scope]);
            if (discriminators[scope] != 0) {
                code.discriminator(modelScopes[scope], discriminators[scope]);
            }
        }
        if (rangeCount > scopeCount) {
            setEntryOffsets(code, start, end);
        }
    }

    /** The entry point of a call with several address ranges is the start of the first listed range. */
    private void setEntryOffsets(CodeBuilder code, long start, long end) {
        for (int rangeIndex = 1; rangeIndex + 1 < rangeCount; rangeIndex++) {
            int scope = rangeScopes[rangeIndex];
            long entry = rangeStart(rangeIndex);
            boolean firstOfSeveral =
                    scope > 0 && rangeScopes[rangeIndex + 1] == scope && rangeScopes[rangeIndex - 1] != scope;
            if (firstOfSeveral && entry >= start && entry < end && rangeStart(rangeIndex + 1) < entry) {
                code.entry(modelScopes[scope], (int) (entry - start));
            }
        }
    }

    PartIndex groupRangesByPart(AddressRanges parts) {
        return new PartIndex(parts, rangeCount, this::rangeStart, this::rangeEnd);
    }

    PartIndex groupLiveRangesByPart(AddressRanges parts) {
        return new PartIndex(parts, liveCount, i -> liveBounds[2 * i], i -> liveBounds[2 * i + 1]);
    }

    /** Fills {@code part} with only these address ranges and live ranges, their scopes and those scopes' callers. */
    void extractPart(IntList ranges, IntList liveRanges, SubprogramTree part) {
        Int2IntSortedMap newIndices = new Int2IntAVLTreeMap();
        newIndices.put(0, 0);
        ranges.forEach((int rangeIndex) -> addWithCallers(rangeScopes[rangeIndex], newIndices));
        liveRanges.forEach((int range) -> addWithCallers(liveScopes[range], newIndices));
        part.clear();
        newIndices.defaultReturnValue(BLOCK);
        for (int scope : newIndices.keySet().toIntArray()) {
            int parent = newIndices.get(parents[scope]);
            newIndices.put(
                    scope,
                    part.addScope(parent, origins[scope], callFiles[scope], callLines[scope], discriminators[scope]));
        }
        ranges.forEach((int rangeIndex) ->
                part.addRange(newIndices.get(rangeScopes[rangeIndex]), rangeStart(rangeIndex), rangeEnd(rangeIndex)));
        liveRanges.forEach((int i) -> part.addLiveRange(
                newIndices.get(liveScopes[i]),
                liveVariables[i],
                liveBounds[2 * i],
                liveBounds[2 * i + 1],
                liveLocations[i]));
    }

    private void addWithCallers(int innermost, Int2IntSortedMap newIndices) {
        for (int scope = innermost; scope != BLOCK && !newIndices.containsKey(scope); scope = parents[scope]) {
            newIndices.put(scope, 0);
        }
    }

    Scope getModelScope(int scope) {
        return modelScopes[scope];
    }

    void finishPart(CodeBuilder code, long start, long end) {
        for (int i = 0; i < liveCount; i++) {
            long from = Math.max(start, liveBounds[2 * i]);
            long to = Math.min(end, liveBounds[2 * i + 1]);
            Location location = liveLocations[i];
            if (from < to && location == null) {
                code.block(modelScopes[liveScopes[i]], (int) (from - start), (int) (to - start), liveVariables[i]);
            } else if (from < to && location != null) {
                code.variable(
                        modelScopes[liveScopes[i]],
                        liveVariables[i],
                        (int) (from - start),
                        (int) (to - start),
                        location);
            }
        }
    }
}
