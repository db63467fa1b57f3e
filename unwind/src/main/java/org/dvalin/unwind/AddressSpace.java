package org.dvalin.unwind;

import it.unimi.dsi.fastutil.HashCommon;
import org.jspecify.annotations.Nullable;

/**
 * The code mappings of a process. It is immutable: loading or unloading a module returns a new generation, and a walker
 * clears its address cache whenever it receives a different generation.
 */
public final class AddressSpace {
    /** An address space without code. */
    public static final AddressSpace EMPTY = new AddressSpace(null);

    /**
     * A node of a persistent treap, ordered by address. Generations share all but one path, so a recording can retain
     * one per sample however often its process maps code.
     */
    private record Range(
            long start,
            long end,
            CodeModule module,
            @Nullable Range left,
            @Nullable Range right) {
        Range with(@Nullable Range newLeft, @Nullable Range newRight) {
            return new Range(start, end, module, newLeft, newRight);
        }

        long computePriority() {
            return HashCommon.murmurHash3(start ^ SEED);
        }
    }

    /** Prevents an input from choosing addresses that unbalance the tree. No result depends on it. */
    private static final long SEED = System.nanoTime();

    private final @Nullable Range root;

    private AddressSpace(@Nullable Range root) {
        this.root = root;
    }

    /**
     * Maps a module, replacing any overlapping mappings.
     *
     * @param start the first address
     * @param end the exclusive end address
     * @param module the code in that range
     * @return the new generation
     * @throws IllegalArgumentException if {@code end <= start}
     */
    public AddressSpace load(long start, long end, CodeModule module) {
        return replaceRange(start, end, new Range(start, end, module, null, null));
    }

    /**
     * Unmaps an address range.
     *
     * @param start the first address
     * @param end the exclusive end address
     * @return the new generation, or this one if the range contains no code
     * @throws IllegalArgumentException if {@code end <= start} and a mapping spans both
     */
    public AddressSpace unload(long start, long end) {
        Range last = findFloor(end - 1);
        return last == null || last.end <= start ? this : replaceRange(start, end, null);
    }

    private AddressSpace replaceRange(long start, long end, @Nullable Range middle) {
        if (start >= end) {
            throw new IllegalArgumentException(
                    "end must be > start, got start 0x%x and end 0x%x".formatted(start, end));
        }
        Range left = splitBefore(root, start);
        Range first = findFloor(start - 1);
        if (first != null && first.end > start) {
            left = join(splitBefore(left, first.start), new Range(first.start, start, first.module, null, null));
        }
        Range right = splitFrom(root, end);
        Range last = findFloor(end - 1);
        if (last != null && last.end > end) {
            right = join(new Range(end, last.end, last.module, null, null), right);
        }
        return new AddressSpace(join(join(left, middle), right));
    }

    /**
     * Finds the module that contains an address.
     *
     * @param address a runtime address
     * @return the module, or null if the address is not mapped
     */
    public @Nullable CodeModule moduleAt(long address) {
        Range range = findFloor(address);
        return range != null && address < range.end ? range.module : null;
    }

    /** The highest code address, or 0 if there is none. */
    long getLastAddress() {
        Range last = findFloor(Long.MAX_VALUE);
        return last == null ? 0 : last.end - 1;
    }

    private @Nullable Range findFloor(long address) {
        Range found = null;
        for (Range node = root; node != null; ) {
            if (node.start <= address) {
                found = node;
                node = node.right;
            } else {
                node = node.left;
            }
        }
        return found;
    }

    private static @Nullable Range splitBefore(@Nullable Range tree, long address) {
        if (tree == null) {
            return null;
        }
        return tree.start < address
                ? tree.with(tree.left, splitBefore(tree.right, address))
                : splitBefore(tree.left, address);
    }

    private static @Nullable Range splitFrom(@Nullable Range tree, long address) {
        if (tree == null) {
            return null;
        }
        return tree.start >= address
                ? tree.with(splitFrom(tree.left, address), tree.right)
                : splitFrom(tree.right, address);
    }

    private static @Nullable Range join(@Nullable Range low, @Nullable Range high) {
        if (low == null || high == null) {
            return low == null ? high : low;
        }
        return low.computePriority() > high.computePriority()
                ? low.with(low.left, join(low.right, high))
                : high.with(join(low, high.left), high.right);
    }
}
