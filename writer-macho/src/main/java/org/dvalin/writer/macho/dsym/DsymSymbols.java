package org.dvalin.writer.macho.dsym;

import static org.dvalin.formats.macho.MachO.N_EXT;
import static org.dvalin.formats.macho.MachO.N_SECT;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.macho.MachOFile.SectionEntry;
import org.dvalin.formats.object.ObjectFile.Symbol;
import org.dvalin.model.Code;
import org.dvalin.writer.macho.file.NlistTable;

/** Builds the symbol table of a dSYM: a symbol for each method, and the binary's symbols at other addresses. */
final class DsymSymbols {
    /** A Mach-O symbol has no size, so the last method would otherwise extend over the stripped C code after it. */
    static final String END_SYMBOL = "_end_of_java_code";

    private DsymSymbols() {}

    static NlistTable build(Emission emission, List<SectionEntry> sections, List<Symbol> existing) {
        Set<Symbol> symbols = new HashSet<>();
        Set<Long> methodAddresses = new HashSet<>();
        long end = 0;
        for (Code code : emission.program().code()) {
            long start = code.address().offset();
            methodAddresses.add(start);
            // Mach-O prefixes every C and C++ name with an underscore.
            symbols.add(new Symbol("_" + emission.getLinkageName(code.method()), start, 0, false));
            end = start + code.size();
        }
        boolean needsEnd = end != 0 && findSection(sections, end) == findSection(sections, end - 1);
        for (Symbol symbol : existing) {
            if (!methodAddresses.contains(symbol.address()) && !symbol.name().equals(END_SYMBOL)) {
                symbols.add(symbol);
                needsEnd &= symbol.address() != end;
            }
        }
        if (needsEnd) {
            symbols.add(new Symbol(END_SYMBOL, end, 0, false));
        }
        NlistTable table = new NlistTable();
        for (Symbol symbol : symbols.stream()
                .sorted(Comparator.comparingLong(Symbol::address)
                        .thenComparing(Symbol::name)
                        .thenComparing(Symbol::isGlobal))
                .toList()) {
            int section = findSection(sections, symbol.address());
            if (section != 0) {
                table.add(symbol.name(), N_SECT | (symbol.isGlobal() ? N_EXT : 0), section, symbol.address());
            }
        }
        return table;
    }

    /** Returns the ordinal of the section at {@code address}, or 0 if there is none. */
    private static int findSection(List<SectionEntry> sections, long address) {
        for (int i = 0; i < sections.size(); i++) {
            if (sections.get(i).contains(address, 1)) {
                return i + 1;
            }
        }
        return 0;
    }
}
