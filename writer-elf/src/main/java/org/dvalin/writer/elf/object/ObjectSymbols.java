package org.dvalin.writer.elf.object;

import static org.dvalin.formats.elf.Elf.*;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.ModelException;
import org.dvalin.writer.elf.SectionTable;

/**
 * The symbols of an object being written. Each is identified by a handle, its insertion index, because ELF requires
 * local symbols first (gABI, "Symbol Table") and so the final indices are not known until the end.
 */
final class ObjectSymbols {
    static final int NONE = -1;
    private static final int AMBIGUOUS = -2;

    private final List<ElfSymbol> symbols = new ArrayList<>();
    /** The 32-bit index of the section that defines each symbol, or 0. */
    private final IntArrayList sections = new IntArrayList();

    private final Object2IntMap<String> byName = new Object2IntOpenHashMap<>();
    private final Int2IntMap bySection = new Int2IntOpenHashMap();

    /** The encoded table. {@code indices} maps handles to symbol indices. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Encoded(ByteSink table, ByteSink extendedIndices, int[] indices, int localCount) {}

    int add(ElfSymbol symbol, int section) {
        int handle = symbols.size();
        symbols.add(symbol);
        sections.add(section);
        if (symbol.type() != STT_FILE
                && symbol.type() != STT_SECTION
                && !symbol.name().isEmpty()) {
            int previous = byName.getOrDefault(symbol.name(), NONE);
            boolean shadows = previous == NONE || symbol.binding() != STB_LOCAL;
            byName.put(symbol.name(), shadows ? handle : AMBIGUOUS);
        }
        return handle;
    }

    int define(String name, int binding, int type, int section, long value, long size) {
        int shortIndex = section < SHN_LORESERVE ? section : SHN_XINDEX;
        return add(new ElfSymbol(name, binding << 4 | type, 0, shortIndex, value, size), section);
    }

    /** The symbol of this name, or {@link #NONE}. */
    int find(String name) {
        int handle = byName.getOrDefault(name, NONE);
        if (handle == AMBIGUOUS) {
            throw new ModelException(name, "several local symbols have this name");
        }
        return handle;
    }

    /** Returns the symbol named {@code name}, which is added as undefined if necessary. */
    int findOrDeclare(String name) {
        int handle = find(name);
        return handle != NONE ? handle : define(name, STB_GLOBAL, STT_NOTYPE, SHN_UNDEF, 0, 0);
    }

    /** The local symbol for the start of a section. */
    int getSectionSymbol(int section) {
        return bySection.computeIfAbsent(section, (int index) -> define("", STB_LOCAL, STT_SECTION, index, 0, 0));
    }

    int count() {
        return symbols.size();
    }

    int getSectionIndex(int handle) {
        return sections.getInt(handle);
    }

    long getValue(int handle) {
        return symbols.get(handle).value();
    }

    Encoded encode(ByteSink names) {
        ByteSink table = new ByteSink();
        ByteSink extendedIndices = new ByteSink();
        int[] indices = new int[symbols.size()];
        int localCount = encode(true, indices, table, extendedIndices, names);
        encode(false, indices, table, extendedIndices, names);
        return new Encoded(table, extendedIndices, indices, localCount);
    }

    private int encode(boolean local, int[] indices, ByteSink table, ByteSink extendedIndices, ByteSink names) {
        for (int handle = 0; handle < indices.length; handle++) {
            ElfSymbol symbol = symbols.get(handle);
            if ((symbol.binding() == STB_LOCAL) == local) {
                indices[handle] = table.size() / ElfSymbol.SIZE;
                symbol.write(table, SectionTable.addName(names, symbol.name()));
                extendedIndices.u32(symbol.section() == SHN_XINDEX ? getSectionIndex(handle) : 0);
            }
        }
        return table.size() / ElfSymbol.SIZE;
    }
}
