package org.dvalin.inspect.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dvalin.inspect.verify.FindingCollector.formatHex;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.jspecify.annotations.Nullable;

/**
 * A decoded {@code .gdb_index} (the gdb manual, "Index Section Format", versions 7 to 9). It shares no code with the
 * writer, so that it detects the writer's errors. Immutable after construction.
 */
final class GdbIndexTable {
    static final int NOT_LISTED = -1;

    // The symbol kinds in bits 28 to 30 of a CU vector element.
    static final int TYPE = 1;
    static final int VARIABLE = 2;
    static final int FUNCTION = 3;
    private static final int KIND_SHIFT = 28;
    private static final int KIND_MASK = 7 << KIND_SHIFT;
    private static final int UNIT_MASK = (1 << 24) - 1;

    private static final int CU_ENTRY_SIZE = 16;
    private static final int TU_ENTRY_SIZE = 24;
    private static final int SLOT_SIZE = 8;
    /** The prefix under which dvalin repeats a name that contains a dot, for gdb 18. */
    private static final String ALIAS_PREFIX = "@::";
    /** Slots may share pool bytes and collide. This bounds the decoding work to a multiple of the section size. */
    private static final int MAX_WORK_PER_BYTE = 16;

    /** One component of a qualified name, with its sorted CU vectors. */
    static final class Symbol {
        private static final int[] NO_UNITS = {};

        private final @Nullable Symbol parent;
        private final String name;
        private Map<String, Symbol> children = Map.of();
        private int[] units = NO_UNITS;
        private int[] aliasUnits = NO_UNITS;

        private Symbol(@Nullable Symbol parent, String name) {
            this.parent = parent;
            this.name = name;
        }

        /** Returns the member {@code childName}, which has no units if the index lacks it. */
        Symbol findChild(String childName) {
            Symbol child = children.get(childName);
            return child != null ? child : new Symbol(this, childName);
        }

        private Symbol addChild(String childName) {
            children = children.isEmpty() ? new HashMap<>(4) : children;
            return children.computeIfAbsent(childName, key -> new Symbol(this, key));
        }

        boolean hasUnits() {
            return units.length != 0;
        }

        String getQualifiedName() {
            return parent == null || parent.parent == null ? name : parent.getQualifiedName() + "::" + name;
        }
    }

    private final ByteSource section;
    private final Symbol globalScope = new Symbol(null, "");
    private final Long2IntOpenHashMap unitNumbersByOffset = new Long2IntOpenHashMap();
    private final AddressMap unitNumbersByAddress;
    private boolean hasAliases;
    private long remainingWork;

    private GdbIndexTable(ByteSource section, int version, DwarfFile dwarf, FindingCollector findings) {
        this.section = section;
        remainingWork = MAX_WORK_PER_BYTE * section.size();
        Cursor header = section.cursor(Integer.BYTES);
        long cuList = header.u32();
        long tuList = header.u32();
        long addressArea = header.u32();
        long symbolTable = header.u32();
        long symbolTableEnd = header.u32();
        long pool = version >= 9 ? header.u32() : symbolTableEnd;
        readUnits(slice(cuList, tuList), dwarf, findings);
        long unitCount = (tuList - cuList) / CU_ENTRY_SIZE + (addressArea - tuList) / TU_ENTRY_SIZE;
        unitNumbersByAddress = readAddresses(slice(addressArea, symbolTable));
        readSymbols(slice(symbolTable, symbolTableEnd), pool, unitCount, findings);
    }

    /** Decodes {@code section} and reports its structural errors. Returns null if it is empty or gdb ignores it. */
    static @Nullable GdbIndexTable read(ByteSource section, DwarfFile dwarf, FindingCollector findings) {
        int version = section.isEmpty() ? 0 : section.cursor().i32();
        return version < 7 || version > 9
                ? null
                : new GdbIndexTable(section.loadIntoMemory(), version, dwarf, findings);
    }

    private Cursor slice(long start, long end) {
        Cursor in = section.cursor(start);
        if (end < start) {
            throw in.error("a table ends at " + formatHex(end) + ", before its start");
        }
        return in.limit(end);
    }

    private void readUnits(Cursor in, DwarfFile dwarf, FindingCollector findings) {
        unitNumbersByOffset.defaultReturnValue(NOT_LISTED);
        for (int number = 0; in.hasMore(); number++) {
            long offset = in.u64();
            long size = in.u64();
            DwarfUnit unit = dwarf.findUnit(offset);
            if (unit == null || unit.offset() != offset || unit.end() != offset + size) {
                findings.report(
                        Check.GDB_INDEX,
                        () -> "no unit of " + size + " bytes starts at .debug_info+" + formatHex(offset));
            }
            unitNumbersByOffset.put(offset, number);
        }
        for (DwarfUnit unit : dwarf.units()) {
            if (unit.type() != Dwarf.DW_UT_type && getUnitNumber(unit) == NOT_LISTED) {
                findings.report(
                        Check.GDB_INDEX, () -> "the unit at .debug_info+" + formatHex(unit.offset()) + " is missing");
            }
        }
    }

    private static AddressMap readAddresses(Cursor in) {
        AddressMap.Builder map = new AddressMap.Builder();
        while (in.hasMore()) {
            map.add(in.u64(), in.u64(), in.i32() & Integer.MAX_VALUE);
        }
        return map.reverse().build();
    }

    private void readSymbols(Cursor in, long pool, long unitCount, FindingCollector findings) {
        long[] slots = new long[(int) (in.remaining() / SLOT_SIZE)];
        if (Integer.bitCount(slots.length) > 1) {
            throw in.error("the symbol table has " + slots.length + " slots, which is not a power of 2");
        }
        Arrays.setAll(slots, slot -> in.u64());
        Cursor poolCursor = section.cursor();
        Long2ObjectOpenHashMap<int[]> vectors = new Long2ObjectOpenHashMap<>();
        for (int slot = 0; slot < slots.length; slot++) {
            if (slots[slot] == 0) {
                continue;
            }
            String name = poolCursor
                    .seek(pool + Integer.toUnsignedLong((int) slots[slot]))
                    .string();
            countWork(name.length());
            int[] units = vectors.computeIfAbsent(
                    pool + (slots[slot] >>> Integer.SIZE),
                    (long offset) -> readVector(poolCursor.seek(offset), unitCount));
            // gdb 18 reads every slot, so an alias need not be on its probe sequence.
            boolean isAlias = name.startsWith(ALIAS_PREFIX);
            if (isAlias) {
                hasAliases = true;
                addSymbol(name.substring(ALIAS_PREFIX.length())).aliasUnits = units;
            } else if (isOnProbeSequence(slots, slot, name)) {
                addSymbol(name).units = units;
            } else {
                findings.report(Check.GDB_INDEX, () -> "the hash of " + name + " does not probe its slot");
            }
        }
    }

    private int[] readVector(Cursor in, long unitCount) {
        int[] units = new int[in.requireCount(in.u32(), Integer.BYTES)];
        countWork(units.length);
        for (int i = 0; i < units.length; i++) {
            units[i] = in.i32() & (KIND_MASK | UNIT_MASK);
            if ((units[i] & UNIT_MASK) >= unitCount) {
                throw in.error("a symbol is in unit " + (units[i] & UNIT_MASK) + " of " + unitCount);
            }
        }
        Arrays.sort(units);
        return units;
    }

    private boolean isOnProbeSequence(long[] slots, int expectedSlot, String name) {
        int hash = 0;
        for (byte character : name.getBytes(UTF_8)) {
            int lowerCase = character >= 'A' && character <= 'Z' ? character | 0x20 : Byte.toUnsignedInt(character);
            hash = 67 * hash + lowerCase - 113;
        }
        int mask = slots.length - 1;
        int step = (17 * hash & mask) | 1;
        int slot = hash & mask;
        while (slot != expectedSlot && slots[slot] != 0) {
            countWork(1);
            slot = (slot + step) & mask;
        }
        return slot == expectedSlot;
    }

    private void countWork(long amount) {
        remainingWork -= amount;
        if (remainingWork < 0) {
            throw section.cursor()
                    .error("symbols overlap or collide beyond the limit of " + MAX_WORK_PER_BYTE + " times");
        }
    }

    /** gdb's canonical name of the array class {@code int[]} is {@code int []}. */
    private Symbol addSymbol(String qualifiedName) {
        Symbol symbol = globalScope;
        int start = 0;
        for (int end; (end = qualifiedName.indexOf("::", start)) >= 0; start = end + 2) {
            symbol = symbol.addChild(qualifiedName.substring(start, end).replace(" [", "["));
        }
        return symbol.addChild(qualifiedName.substring(start).replace(" [", "["));
    }

    Symbol getGlobalScope() {
        return globalScope;
    }

    /** Returns the position of {@code unit} in the CU list, or {@link #NOT_LISTED}. */
    int getUnitNumber(DwarfUnit unit) {
        return unitNumbersByOffset.get(unit.offset());
    }

    AddressMap getUnitNumbersByAddress() {
        return unitNumbersByAddress;
    }

    /** Whether {@code symbol} is listed in a unit. gdb 13 accepts an element without a kind; gdb 18 needs the alias. */
    boolean isListed(Symbol symbol, int unitNumber, int kind) {
        int element = kind << KIND_SHIFT | unitNumber;
        return Arrays.binarySearch(symbol.units, element) >= 0
                || (Arrays.binarySearch(symbol.units, unitNumber) >= 0
                        && (!hasAliases || Arrays.binarySearch(symbol.aliasUnits, element) >= 0));
    }
}
