package org.dvalin.writer.macho.dsym;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_data4;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.io.ByteSink;

/**
 * An Apple accelerator table, such as {@code __apple_names}: a hash table from a name to DIE offsets (LLVM, "Source Level
 * Debugging", section "Name Accelerator Tables").
 */
final class AppleNameTable {
    private static final int MAGIC = 0x48415348;
    private static final int DW_ATOM_DIE_OFFSET = 1;
    private static final int HEADER_DATA_SIZE = 12;
    private static final int EMPTY_BUCKET = -1;
    private static final int HASHES_PER_BUCKET = 2;

    private record Name(int hash, long stringOffset, IntArrayList dieOffsets) {}

    private final Map<String, Name> names = new HashMap<>();

    /** Adds the DIE at {@code dieOffset} in {@code __debug_info}, whose name is at {@code stringOffset}. */
    void add(String name, long stringOffset, long dieOffset) {
        Name entry = names.get(name);
        if (entry == null) {
            entry = new Name(computeHash(name), stringOffset, new IntArrayList(1));
            names.put(name, entry);
        }
        entry.dieOffsets.add((int) dieOffset);
    }

    /** Bernstein's hash of the UTF-8 bytes, without case folding. */
    static int computeHash(String name) {
        int hash = 5381;
        for (byte octet : name.getBytes(UTF_8)) {
            hash = hash * 33 + Byte.toUnsignedInt(octet);
        }
        return hash;
    }

    ByteSink encode() {
        int bucketCount = Math.max(1, names.size() / HASHES_PER_BUCKET);
        List<Name> sorted = names.values().stream()
                .sorted(Comparator.comparingInt((Name name) -> Integer.remainderUnsigned(name.hash, bucketCount))
                        .thenComparingInt(Name::hash)
                        .thenComparingLong(Name::stringOffset))
                .toList();
        int[] buckets = new int[bucketCount];
        Arrays.fill(buckets, EMPTY_BUCKET);
        IntArrayList hashes = new IntArrayList();
        IntArrayList dataOffsets = new IntArrayList();
        ByteSink data = new ByteSink();
        // The names with one hash form a list, which a string offset of 0 ends.
        for (int i = 0; i < sorted.size(); ) {
            int hash = sorted.get(i).hash;
            int bucket = Integer.remainderUnsigned(hash, bucketCount);
            buckets[bucket] = buckets[bucket] == EMPTY_BUCKET ? hashes.size() : buckets[bucket];
            hashes.add(hash);
            dataOffsets.add(data.size());
            for (; i < sorted.size() && sorted.get(i).hash == hash; i++) {
                Name name = sorted.get(i);
                data.u32(name.stringOffset).u32(name.dieOffsets.size());
                name.dieOffsets.intStream().forEach(data::u32);
            }
            data.u32(0);
        }
        int version = 1;
        int hashFunction = 0;
        int dieOffsetBase = 0;
        int atomCount = 1;
        ByteSink out = new ByteSink().u32(MAGIC).u16(version).u16(hashFunction);
        out.u32(bucketCount).u32(hashes.size()).u32(HEADER_DATA_SIZE);
        out.u32(dieOffsetBase).u32(atomCount).u16(DW_ATOM_DIE_OFFSET).u16(DW_FORM_data4);
        Arrays.stream(buckets).forEach(out::u32);
        hashes.intStream().forEach(out::u32);
        long dataStart = out.size() + (long) Integer.BYTES * hashes.size();
        dataOffsets.intStream().forEach(offset -> out.u32(dataStart + offset));
        return out.bytes(data);
    }
}
