package org.dvalin.writer.dwarf;

import it.unimi.dsi.fastutil.objects.Object2IntLinkedOpenHashMap;
import java.util.List;
import java.util.function.ToLongFunction;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.Code;
import org.jspecify.annotations.Nullable;

/**
 * Writes one unit's addresses: absolute for a linked file, or as relocations and {@code .debug_addr} indices (DWARF 5
 * section 7.27) for an object.
 */
final class AddressEncoder {
    /** The entries of a unit's table in {@code .debug_addr} start after this header. */
    static final int TABLE_BASE = 8;

    private final @Nullable ToLongFunction<String> symbols;
    private final Object2IntLinkedOpenHashMap<Address> indices = new Object2IntLinkedOpenHashMap<>();
    private final Address base;

    AddressEncoder(@Nullable ToLongFunction<String> symbols, List<Code> sortedCode) {
        this.symbols = symbols;
        boolean hasCommonBase = !sortedCode.isEmpty()
                && sortedCode
                        .get(0)
                        .address()
                        .hasSameBase(sortedCode.get(sortedCode.size() - 1).address());
        base = hasCommonBase ? sortedCode.get(0).address() : Address.of(0);
    }

    boolean isRelocatable() {
        return symbols == null;
    }

    /** The unit's {@code DW_AT_low_pc}, which is the default base address of its lists. */
    Address base() {
        return base;
    }

    /** Returns the absolute value of {@code address} in a linked file. */
    long resolve(Address address) {
        String symbol = address.symbol();
        return symbol == null || symbols == null ? address.offset() : symbols.applyAsLong(symbol) + address.offset();
    }

    void write(SectionContribution out, Address address) {
        if (isRelocatable() && address.symbol() != null) {
            out.writeFixup(SectionContribution.FixupKind.ADDRESS, address, 0);
        } else {
            out.bytes.u64(resolve(address));
        }
    }

    /** Returns the index of {@code address} in the unit's table, where all its uses share one relocation. */
    int getIndex(Address address) {
        int index = indices.getOrDefault(address, indices.size());
        indices.put(address, index);
        return index;
    }

    SectionContribution encodeTable() {
        SectionContribution table = new SectionContribution(TABLE_BASE + Architecture.WORD_SIZE * indices.size());
        int length = table.bytes.beginLength();
        table.bytes.u16(5).u8(Architecture.WORD_SIZE).u8(0);
        indices.keySet().forEach(address -> write(table, address));
        table.bytes.endLength(length);
        return table;
    }
}
