package org.dvalin.writer.codeview.pdb;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.formats.pe.PeSymbol;
import org.dvalin.model.Address;
import org.dvalin.writer.codeview.records.CodeViewAddress;
import org.jspecify.annotations.Nullable;

/** Resolves model addresses in a linked image. */
final class ImageAddressResolver implements CodeViewAddress.Resolver {
    private static final long AMBIGUOUS = -1;

    private final Path path;
    private final long imageBase;
    private final List<PeSection> sections;
    private final List<PeSymbol> symbols;
    private final Map<String, Long> addresses = new HashMap<>();

    /** {@code sections} are those of the output image, which are renumbered. */
    ImageAddressResolver(PeFile image, List<PeSection> sections) {
        this.sections = sections;
        path = image.path();
        imageBase = image.imageBase();
        // An exported symbol is listed twice.
        Map<String, PeSymbol> distinct = new LinkedHashMap<>();
        image.readSymbols().forEach(symbol -> distinct.putIfAbsent(symbol.rva() + " " + symbol.name(), symbol));
        symbols = List.copyOf(distinct.values());
        for (PeSymbol symbol : symbols) {
            addresses.merge(symbol.name(), symbol.rva(), (first, second) -> AMBIGUOUS);
        }
        for (PeSymbol symbol : symbols) {
            if (symbol.isExternal()) {
                addresses.put(symbol.name(), symbol.rva());
            }
        }
    }

    List<PeSymbol> symbols() {
        return symbols;
    }

    /** A constant less than the image base is already an RVA. */
    long resolveRva(Address address, Object subject) {
        if (address.symbol() == null) {
            return address.offset() >= imageBase ? address.offset() - imageBase : address.offset();
        }
        Long start = addresses.get(address.symbol());
        if (start == null || start == AMBIGUOUS) {
            throw new BadInputException(
                    path,
                    (start == null ? "has no symbol '" : "has several symbols '") + address.symbol() + "', which "
                            + subject + " needs" + (start == null ? "; link with /debug:symtab to keep symbols" : ""));
        }
        return start + address.offset();
    }

    @Nullable
    PeSection findSection(long rva, int size) {
        for (PeSection section : sections) {
            if (section.contains(rva) && section.contains(rva + Math.max(0, size - 1))) {
                return section;
            }
        }
        return null;
    }

    @Override
    public CodeViewAddress resolve(Address address, int size, Object subject) {
        long rva = resolveRva(address, subject);
        PeSection section = findSection(rva, size);
        if (section == null) {
            throw new BadInputException(path, "no section holds " + subject + " at " + address);
        }
        return new CodeViewAddress(null, section.number(), rva - section.rva());
    }
}
