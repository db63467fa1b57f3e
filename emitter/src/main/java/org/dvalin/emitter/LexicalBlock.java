package org.dvalin.emitter;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.objects.Object2IntLinkedOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * A part of a scope in which each name means one variable. The blocks of a scope are disjoint and do not nest, so that a
 * debugger lists a name once. An inlined call is in exactly one, because a caller's frame sees the blocks around it.
 *
 * @param locals the indices of the visible locals that are not direct children of the scope; may be empty
 * @param ranges a start and an end offset for each address range, ascending
 * @param calls the inlined calls in the block
 * @param lineCopies the rows in the block that are {@linkplain Rows#isLineCopy line copies}
 */
public record LexicalBlock(IntList locals, IntList ranges, IntList calls, IntList lineCopies) {

    /** Divides {@code scope} into blocks, ordered by their lowest offset. */
    public static List<LexicalBlock> partition(CodeColumns code, ScopeRanges tree, int scope, VisibleLocals visible) {
        NavigableMap<Integer, IntList> segments = visible.findSegments(code);
        Map<IntList, LexicalBlock> blocks = new LinkedHashMap<>();
        Function<IntList, LexicalBlock> getBlock = locals -> blocks.computeIfAbsent(
                locals, key -> new LexicalBlock(key, new IntArrayList(), new IntArrayList(), new IntArrayList()));
        Int2ObjectMap<LexicalBlock> blocksByCall = new Int2ObjectOpenHashMap<>();
        Rows rows = code.rows();
        for (int range = tree.firstRange(scope); range != Scopes.NONE; range = tree.nextRange(range)) {
            int end = tree.end(range);
            for (int row = rows.findIndex(tree.start(range)); row < rows.count() && rows.offset(row) < end; row++) {
                int call = code.scopes()
                        .findAncestor(rows.scope(row), code.scopes().depth(scope) + 1);
                if (call == scope) {
                    forEachSegment(
                            segments,
                            rows.offset(row),
                            code.getRowEnd(row),
                            (locals, start, stop) -> getBlock.apply(locals).addRange(start, stop));
                    continue;
                }
                LexicalBlock block = blocksByCall.get(call);
                if (block == null) {
                    block = getBlock.apply(findLocalsAround(segments, tree, call));
                    block.calls.add(call);
                    blocksByCall.put(call, block);
                }
                block.addRange(rows.offset(row), code.getRowEnd(row));
            }
        }
        for (int row = tree.firstLineCopy(scope); row != Scopes.NONE; row = tree.nextLineCopy(row)) {
            getBlock.apply(segments.floorEntry(rows.offset(row)).getValue())
                    .lineCopies
                    .add(row);
        }
        return List.copyOf(blocks.values());
    }

    private void addRange(int start, int end) {
        if (!ranges.isEmpty() && ranges.getInt(ranges.size() - 1) == start) {
            ranges.set(ranges.size() - 1, end);
        } else {
            ranges.add(start);
            ranges.add(end);
        }
    }

    /** The locals that are visible in most of the code of {@code call}. */
    private static IntList findLocalsAround(NavigableMap<Integer, IntList> segments, ScopeRanges tree, int call) {
        Object2IntMap<IntList> sizes = new Object2IntLinkedOpenHashMap<>();
        for (int range = tree.firstRange(call); range != Scopes.NONE; range = tree.nextRange(range)) {
            forEachSegment(
                    segments,
                    tree.start(range),
                    tree.end(range),
                    (locals, start, end) -> sizes.mergeInt(locals, end - start, Integer::sum));
        }
        return Collections.max(sizes.object2IntEntrySet(), Map.Entry.comparingByValue())
                .getKey();
    }

    private interface SegmentVisitor {
        void visit(IntList locals, int start, int end);
    }

    private static void forEachSegment(
            NavigableMap<Integer, IntList> segments, int start, int end, SegmentVisitor visitor) {
        for (int offset = start, next; offset < end; offset = next) {
            Integer higher = segments.higherKey(offset);
            next = higher == null ? end : Math.min(end, higher);
            visitor.visit(segments.floorEntry(offset).getValue(), offset, next);
        }
    }
}
