package org.dvalin.writer.codeview.pdb;

import static org.dvalin.formats.pe.CodeView.*;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.formats.pe.PeSymbol;
import org.dvalin.model.Code;
import org.dvalin.writer.codeview.records.CodeViewAddress;
import org.dvalin.writer.codeview.records.RecordNameEncoder;
import org.dvalin.writer.codeview.records.RecordSink;

/**
 * The public symbols ({@code S_PUB32}): the image's symbols, and the linkage name of each method that has no symbol.
 *
 * @param records the start of the symbol record stream
 * @param index the stream that indexes them by name and by address
 */
record PublicsStream(RecordSink records, ByteSink index) {
    static PublicsStream of(Emission emission, ImageAddressResolver resolver, RecordNameEncoder names) {
        List<PeSymbol> symbols = new ArrayList<>(resolver.symbols());
        LongSet symbolRvas = new LongOpenHashSet();
        symbols.forEach(symbol -> symbolRvas.add(symbol.rva()));
        for (Code code : emission.program().code()) {
            long rva = resolver.resolveRva(code.address(), code.method());
            if (code.partOf() == null && !symbolRvas.contains(rva)) {
                symbols.add(new PeSymbol(emission.getLinkageName(code.method()), rva, true));
            }
        }
        symbols.sort(Comparator.comparingLong(PeSymbol::rva).thenComparing(PeSymbol::name));
        RecordSink records = new RecordSink();
        SymbolHash byName = new SymbolHash();
        ByteSink byAddress = new ByteSink();
        for (PeSymbol symbol : symbols) {
            // Linkers also define symbols past the ends of sections.
            PeSection section = resolver.findSection(symbol.rva(), 1);
            if (section != null) {
                byte[] name = names.encode(symbol.name());
                byName.add(name, records.size());
                byAddress.u32(records.size());
                records.begin(S_PUB32).u32(section.isExecutable() ? cvpsfFunction : 0);
                records.writeAddress(new CodeViewAddress(null, section.number(), symbol.rva() - section.rva()), 0)
                        .bytes(name)
                        .u8(0);
                records.end();
            }
        }
        ByteSink hash = byName.encode();
        // The zeros describe the thunks of an incremental link.
        ByteSink index = new ByteSink().u32(hash.size()).u32(byAddress.size()).zeros(20);
        return new PublicsStream(records, index.bytes(hash).bytes(byAddress));
    }
}
