package org.dvalin.writer.codeview.pdb;

import static org.dvalin.formats.pe.Pdb.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.dvalin.formats.io.ByteSink;

/** The hash table over the global or the public symbols. */
final class SymbolHash {
    /** Bucket offsets are scaled by the in-memory size of a hash record in a 32-bit reader. */
    private static final int ENTRY_SIZE_IN_MEMORY = 12;

    private final List<Entry> entries = new ArrayList<>();

    /** Readers stop searching a bucket at a longer name, or at a later one of the same length, ignoring case. */
    @SuppressWarnings("ArrayRecordComponent") // It is only sorted.
    private record Entry(int bucket, byte[] name, int offset) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            if (name.length != other.name.length) {
                return name.length - other.name.length;
            }
            // Non-ASCII names are compared bytewise. They sort last, so that the order is total.
            boolean ascii = isAscii(name);
            if (ascii != isAscii(other.name)) {
                return ascii ? -1 : 1;
            }
            if (!ascii) {
                return Arrays.compareUnsigned(name, other.name);
            }
            for (int i = 0; i < name.length; i++) {
                int order = name[i] == other.name[i]
                        ? 0
                        : Character.toLowerCase(name[i]) - Character.toLowerCase(other.name[i]);
                if (order != 0) {
                    return order;
                }
            }
            return 0;
        }

        private static boolean isAscii(byte[] name) {
            int bits = 0;
            for (byte b : name) {
                bits |= b;
            }
            return bits >= 0;
        }
    }

    /** Adds the record at {@code offset} in the symbol record stream. */
    void add(byte[] name, int offset) {
        entries.add(new Entry(NameHash.computeBucket(name, IPHR_HASH), name, offset));
    }

    ByteSink encode() {
        int[] bucketStarts = new int[IPHR_HASH + 1];
        entries.forEach(entry -> bucketStarts[entry.bucket + 1]++);
        for (int bucket = 0; bucket < IPHR_HASH; bucket++) {
            bucketStarts[bucket + 1] += bucketStarts[bucket];
        }
        Entry[] sorted = new Entry[entries.size()];
        int[] next = bucketStarts.clone();
        entries.forEach(entry -> sorted[next[entry.bucket]++] = entry);
        int[] usedBuckets = new int[IPHR_HASH / Integer.SIZE + 1];
        ByteSink starts = new ByteSink();
        for (int bucket = 0; bucket < IPHR_HASH; bucket++) {
            if (next[bucket] > bucketStarts[bucket]) {
                Arrays.sort(sorted, bucketStarts[bucket], next[bucket]);
                usedBuckets[bucket / Integer.SIZE] |= 1 << bucket % Integer.SIZE;
                starts.u32((long) bucketStarts[bucket] * ENTRY_SIZE_IN_MEMORY);
            }
        }
        ByteSink records = new ByteSink(8 * sorted.length);
        for (Entry entry : sorted) {
            records.u32(entry.offset + 1L).u32(1); // The second field is the reference count.
        }
        ByteSink out = new ByteSink().u32(-1).u32(GSIHashSCImpvV70);
        out.u32(records.size()).u32(4L * usedBuckets.length + starts.size()).bytes(records);
        Arrays.stream(usedBuckets).forEach(out::u32);
        return out.bytes(starts);
    }
}
