package org.dvalin.unwind.symbols;

import static org.dvalin.formats.elf.Elf.*;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/** The symbols of a binary, by address. */
final class SymbolTable {
    static final SymbolTable EMPTY = new SymbolTable(List.of(), null);

    /** @param file the source file, which a symbol table specifies only for local symbols */
    record Symbol(
            long start,
            long size,
            long end,
            boolean isFunction,
            FunctionName name,
            @Nullable String file) {}

    private final Symbol[] symbols;
    private final long[] starts;
    /** The symbols that were moved to a separate debug file. */
    private final @Nullable SymbolTable stripped;

    private SymbolTable(List<Symbol> sorted, @Nullable SymbolTable stripped) {
        this.stripped = stripped;
        symbols = sorted.toArray(new Symbol[0]);
        starts = new long[symbols.length];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = symbols[i].start();
        }
    }

    static SymbolTable of(DebugFiles files, FunctionNameResolver names) {
        List<Symbol> all = read(files.binary(), SHT_SYMTAB, names);
        all = all.isEmpty() ? read(files.binary(), SHT_DYNSYM, names) : all;
        SymbolTable stripped = files.debugFile().equals(files.binary())
                ? null
                : buildIndex(read(files.debugFile(), SHT_SYMTAB, names), null);
        return buildIndex(all, stripped);
    }

    /** A Mach-O symbol has no size and may precede stripped code, so it covers only addresses that {@code units} has. */
    static SymbolTable ofMachO(ObjectFile file, AddressMap units, FunctionNameResolver names) {
        List<Symbol> all = new ArrayList<>();
        for (ObjectFile.Symbol symbol : file.symbols()) {
            int run = units.findRun(symbol.address());
            if (run >= 0 && run + 1 < units.count() && units.value(run) != AddressMap.NONE) {
                String name = symbol.name().startsWith("_") ? symbol.name().substring(1) : symbol.name();
                all.add(new Symbol(symbol.address(), 0, units.start(run + 1), true, names.internName(name), null));
            }
        }
        return buildIndex(all, null);
    }

    private static SymbolTable buildIndex(List<Symbol> all, @Nullable SymbolTable stripped) {
        all.sort((a, b) -> a.start() != b.start() ? Long.compare(a.start(), b.start()) : comparePreference(a, b));
        List<Symbol> best = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            if (i + 1 == all.size() || all.get(i + 1).start() != all.get(i).start()) {
                best.add(all.get(i));
            }
        }
        return new SymbolTable(best, stripped);
    }

    /**
     * Among aliases, the last of the largest is preferred, as in llvm-symbolizer, but a function outranks a section
     * marker.
     */
    private static int comparePreference(Symbol a, Symbol b) {
        return a.isFunction() != b.isFunction()
                ? Boolean.compare(a.isFunction(), b.isFunction())
                : Long.compare(a.size(), b.size());
    }

    private static List<Symbol> read(ElfFile elf, int table, FunctionNameResolver names) {
        List<Symbol> found = new ArrayList<>();
        String file = null;
        for (ElfSymbol symbol : elf.readSymbols(table)) {
            int type = symbol.type();
            boolean isFunction = type == STT_FUNC || type == STT_GNU_IFUNC;
            // AArch64 marks the start of code and data with mapping symbols such as $x.
            boolean isLabel = type == STT_NOTYPE && !symbol.name().startsWith("$");
            if (type == STT_FILE) {
                file = symbol.name().isEmpty() ? null : symbol.name();
            } else if ((isFunction || isLabel || type == STT_OBJECT)
                    && !symbol.name().isEmpty()
                    && symbol.section() < Math.min(elf.sections().size(), SHN_LORESERVE)) {
                SectionHeader section = elf.sections().get(symbol.section());
                long end = symbol.size() != 0 ? symbol.value() + symbol.size() : section.address() + section.size();
                if (section.isAllocated()) {
                    found.add(new Symbol(
                            symbol.value(),
                            symbol.size(),
                            end,
                            isFunction,
                            names.internName(stripVersion(symbol.name())),
                            symbol.binding() == STB_LOCAL ? file : null));
                }
            }
        }
        return found;
    }

    private static String stripVersion(String name) {
        int separator = name.indexOf('@');
        return separator > 0 && !name.startsWith("_Z") ? name.substring(0, separator) : name;
    }

    /**
     * Like {@link #findSymbol}, but includes the stripped symbols, which are mostly internal aliases where DWARF has a name.
     */
    @Nullable
    Symbol findIncludingStripped(long address) {
        Symbol own = findSymbol(address);
        Symbol other = stripped == null ? null : stripped.findSymbol(address);
        return other != null && (own == null || other.start() > own.start()) ? other : own;
    }

    /**
     * Returns the nearest preceding symbol if it covers {@code address}. A symbol without a size extends to its
     * section's end.
     */
    @Nullable
    Symbol findSymbol(long address) {
        int index = BinarySearch.findFloorIndex(starts, address);
        return index >= 0 && address < symbols[index].end() ? symbols[index] : null;
    }
}
