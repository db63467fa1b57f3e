package org.dvalin.writer.elf.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * Collects and encodes {@code .gdb_index} (the gdb manual, "Index Section Format", version 8), which lets gdb load a
 * file without reading its units. gdb finds only indexed names, so every unit of the file must be added, in order.
 */
public final class GdbIndex {

    private static final int VERSION = 8;
    private static final int HEADER_SIZE = 24;
    private static final int UNIT_BITS = 24;
    private static final int UNIT_MASK = (1 << UNIT_BITS) - 1;

    /** The symbol kind and static flag, as the bits above the unit index in a CU vector entry. */
    public enum Kind {
        CLASS(0x10),
        STATIC_TYPE(0x90),
        VARIABLE(0x20),
        STATIC_VARIABLE(0xa0),
        FUNCTION(0x30),
        STATIC_FUNCTION(0xb0);

        private final int bits;

        Kind(int bits) {
            this.bits = bits << UNIT_BITS;
        }
    }

    /** A name and its CU vector. */
    public final class Name {
        private final IntArrayList entries = new IntArrayList(1);
        private final boolean dotted;

        private Name(boolean dotted) {
            this.dotted = dotted;
        }

        /** Records that the current unit has a symbol of this name. */
        public void add(Kind kind) {
            int entry = kind.bits | unitCount - 1;
            if (entries.isEmpty() || entries.topInt() != entry) {
                entries.add(entry);
            }
        }
    }

    private record Range(long start, long end, int unit) {}

    private final ByteSink units = new ByteSink();
    private final List<Range> ranges = new ArrayList<>();
    private final Map<String, Name> names = new LinkedHashMap<>();
    private int unitCount;
    private boolean complete = true;

    public void beginUnit(long offset, long size) {
        units.u64(offset).u64(size);
        complete &= ++unitCount <= UNIT_MASK;
    }

    /** Adds an address range to the current unit. */
    public void addAddressRange(long start, long end) {
        ranges.add(new Range(start, end, unitCount - 1));
    }

    /** Returns the entry for the qualified name that consists of {@code parts}, outermost first. */
    public Name internName(List<String> parts) {
        StringBuilder text = new StringBuilder();
        for (String part : parts) {
            String canonical = GdbNameCanonicalizer.canonicalize(part);
            complete &= canonical != null;
            text.append(text.isEmpty() ? "" : "::").append(canonical);
        }
        return names.computeIfAbsent(
                text.toString(), added -> new Name(parts.get(0).indexOf('.') >= 0));
    }

    /** Adds a base type. Multi-word names are skipped: gdb has built-in types for them, and canonicalizes the names. */
    public void addBaseType(String name) {
        if (GdbNameCanonicalizer.canonicalize(name) != null) {
            internName(List.of(name)).add(Kind.STATIC_TYPE);
        }
    }

    /**
     * Encodes the index for a file with {@code sections}, or returns null if gdb might not find every name through it.
     */
    public @Nullable ByteSource encode(List<SectionHeader> sections) {
        if (!complete || names.isEmpty()) {
            return null;
        }
        ByteSink addresses = encodeAddressTable(sections);
        ByteSink pool = new ByteSink(1 << 16);
        int[] slots = buildSymbolTable(pool);
        int unitsEnd = HEADER_SIZE + units.size();
        int addressesEnd = unitsEnd + addresses.size();
        int slotsEnd = addressesEnd + Integer.BYTES * slots.length;
        ByteSink out = new ByteSink(slotsEnd + pool.size()).u32(VERSION).u32(HEADER_SIZE);
        out.u32(unitsEnd).u32(unitsEnd).u32(addressesEnd).u32(slotsEnd);
        out.bytes(units).bytes(addresses);
        for (int slot : slots) {
            out.u32(slot);
        }
        return out.bytes(pool).asSource(Elf.GDB_INDEX);
    }

    /** gdb 18 rejects an index whose ranges overlap or are in no section, as those of folded or discarded code are. */
    private ByteSink encodeAddressTable(List<SectionHeader> sections) {
        ranges.removeIf(range -> !isCode(sections, range.start) || !isCode(sections, range.end - 1));
        ranges.sort(Comparator.comparingLong(Range::start));
        ByteSink table = new ByteSink();
        long covered = Long.MIN_VALUE;
        for (Range range : ranges) {
            if (range.end > covered) {
                table.u64(Math.max(range.start, covered)).u64(range.end).u32(range.unit);
                covered = range.end;
            }
        }
        return table;
    }

    private static boolean isCode(List<SectionHeader> sections, long address) {
        for (SectionHeader section : sections) {
            if (section.isAllocated() && section.hasCodeAt(address)) {
                return true;
            }
        }
        return false;
    }

    /**
     * gdb 18 treats a name without {@code ::} as a Go name and splits it at its dots, after which it finds neither the
     * class nor its members. It does not split a name that has an outer scope, and ignores a scope that is not indexed.
     * gdb 13 needs the unqualified name. So both are indexed, the unqualified one without kind bits, which gdb 18
     * skips.
     */
    private int[] buildSymbolTable(ByteSink pool) {
        int[] slots = new int[2 * HashCommon.nextPowerOfTwo(names.size() * 8 / 3 + 2)];
        addPlainMain(slots, pool);
        names.forEach((text, name) -> {
            int withKinds = addVector(pool, name, -1);
            byte[] bytes = (name.dotted ? GdbNameCanonicalizer.OUTER_SCOPE + text : text).getBytes(UTF_8);
            int offset = pool.size();
            pool.bytes(bytes).u8(0);
            insert(slots, computeHash(bytes, 0), offset, withKinds);
            if (name.dotted) {
                int skipped = GdbNameCanonicalizer.OUTER_SCOPE.length();
                insert(slots, computeHash(bytes, skipped), offset + skipped, addVector(pool, name, UNIT_MASK));
            }
        });
        return slots;
    }

    /**
     * gdb 18 uses the first name that ends in {@code main} as the program's entry function, even a method's, and would
     * end every backtrace there. So the first slot holds an unqualified {@code main}.
     */
    private void addPlainMain(int[] slots, ByteSink pool) {
        names.entrySet().stream()
                .filter(name -> name.getKey().endsWith("::main"))
                .findFirst()
                .ifPresent(method -> {
                    slots[1] = addVector(pool, method.getValue(), -1);
                    slots[0] = pool.size();
                    pool.string(GdbNameCanonicalizer.OUTER_SCOPE + "main");
                });
    }

    private static int addVector(ByteSink pool, Name name, int mask) {
        int offset = pool.size();
        pool.u32(name.entries.size());
        for (int i = 0; i < name.entries.size(); i++) {
            pool.u32(name.entries.getInt(i) & mask);
        }
        return offset;
    }

    private static void insert(int[] slots, int hash, int nameOffset, int vectorOffset) {
        int mask = slots.length / 2 - 1;
        int slot = hash & mask;
        while (slots[2 * slot] != 0) {
            slot = slot + (hash * 17 & mask | 1) & mask;
        }
        slots[2 * slot] = nameOffset;
        slots[2 * slot + 1] = vectorOffset;
    }

    private static int computeHash(byte[] name, int from) {
        int hash = 0;
        for (int i = from; i < name.length; i++) {
            int c = name[i] & 0xff;
            hash = hash * 67 + (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) - 113;
        }
        return hash;
    }
}
