package org.dvalin.rewriter;

import static org.dvalin.formats.elf.Elf.*;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.object.ObjectFile.Symbol;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.model.Program;
import org.dvalin.reader.elf.Image;

/** Resolves a program's code to its linked addresses. Rejects code that is outside the binary or overlaps. */
final class LinkedCode {
    private final Path binary;
    private final Program program;
    private final Map<String, Long> addresses = new HashMap<>();
    private final Set<String> ambiguous = new HashSet<>();
    private final NavigableMap<Long, Code> byAddress = new TreeMap<>();

    /** Tests whether the binary has code in a whole address range. */
    interface CodeRanges {
        boolean containsCode(long start, int size);
    }

    LinkedCode(Image image, Program unlinked) {
        this(
                image.binary().path(),
                readSymbols(image),
                (start, size) ->
                        image.binary().segments().stream().anyMatch(segment -> containsCode(segment, start, size)),
                unlinked);
    }

    LinkedCode(Path binary, List<Symbol> symbols, CodeRanges code, Program unlinked) {
        this.binary = binary;
        // As in a link, a global symbol takes precedence over local symbols.
        symbols.stream().sorted(Comparator.comparing(Symbol::isGlobal)).forEach(this::addSymbol);
        program = unlinked.withCodeAt(this::resolveSymbol);
        for (Code range : program.code()) {
            long start = range.address().offset();
            if (!code.containsCode(start, range.size())) {
                throw new ModelException(range, "its " + range.size() + " bytes are not in the code of " + binary);
            }
            byAddress.put(start, range);
        }
    }

    /** The program, with its code at absolute addresses. */
    Program program() {
        return program;
    }

    private static List<Symbol> readSymbols(Image image) {
        List<ElfSymbol> table = image.debug().readSymbols(SHT_SYMTAB);
        return (table.isEmpty() ? image.binary().readSymbols(SHT_DYNSYM) : table)
                .stream()
                        .filter(symbol -> symbol.isDefined() && symbol.type() != STT_FILE && symbol.type() != STT_TLS)
                        .map(symbol ->
                                new Symbol(symbol.name(), symbol.value(), symbol.size(), symbol.binding() != STB_LOCAL))
                        .toList();
    }

    private void addSymbol(Symbol symbol) {
        Long previous = addresses.put(symbol.name(), symbol.address());
        if (symbol.isGlobal()) {
            ambiguous.remove(symbol.name());
        } else if (previous != null && previous != symbol.address()) {
            ambiguous.add(symbol.name());
        }
    }

    private static boolean containsCode(ProgramHeader segment, long start, int size) {
        long offset = start - segment.address();
        return segment.type() == PT_LOAD
                && (segment.flags() & PF_X) != 0
                && offset >= 0
                && offset <= segment.fileSize() - size;
    }

    long resolveSymbol(String symbol) {
        Long address = addresses.get(symbol);
        if (address == null) {
            throw new ModelException(symbol, "unknown symbol: " + binary + " does not define it");
        }
        if (ambiguous.contains(symbol)) {
            throw new ModelException(symbol, "several local symbols of " + binary + " have this name");
        }
        return address;
    }

    boolean containsAddress(long address) {
        Map.Entry<Long, Code> preceding = byAddress.floorEntry(address);
        return preceding != null
                && address - preceding.getKey() < preceding.getValue().size();
    }
}
