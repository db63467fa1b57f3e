package org.dvalin.writer.codeview.pdb;

import static org.dvalin.formats.pe.CodeView.CV_SIGNATURE_C13;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Code;
import org.dvalin.writer.codeview.records.CodeViewAddress;
import org.dvalin.writer.codeview.records.CodeViewIndex;
import org.dvalin.writer.codeview.records.ModuleEncoder;
import org.dvalin.writer.codeview.records.ModuleTables;
import org.dvalin.writer.codeview.records.RecordSink;

/** The encoded stream of one module, with the metadata that other streams need. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ModuleStream(
        byte[] name,
        ByteSink bytes,
        int symbolBytes,
        int subsectionBytes,
        List<Procedure> procedures,
        int[] files,
        long fingerprint,
        long omittedRanges) {

    /** A procedure, and the offset of its record in the stream. */
    record Procedure(Code code, CodeViewAddress address, int record) {}

    /** Encodes modules on one thread. */
    static final class Encoder {
        private final CodeViewIndex codeViewIndex;
        private final CodeViewAddress.Resolver resolver;
        private final ModuleTables tables;
        private final ModuleEncoder records;
        private final RecordSink tableBytes = new RecordSink();

        Encoder(
                Emission emission,
                CodeViewIndex codeViewIndex,
                CodeViewAddress.Resolver resolver,
                boolean nestInlineSites) {
            this.codeViewIndex = codeViewIndex;
            this.resolver = resolver;
            tables = new ModuleTables(codeViewIndex);
            records = new ModuleEncoder(emission, codeViewIndex, resolver, tables, nestInlineSites);
        }

        ModuleStream encode(ModulePlan plan, int buildInfo) {
            byte[] name = codeViewIndex.names().encode(plan.name());
            RecordSink symbols = records.symbols();
            symbols.bytes().u32(CV_SIGNATURE_C13);
            ModuleEncoder.writeHeader(symbols, name, buildInfo);
            List<Procedure> procedures = new ArrayList<>(plan.code().size());
            for (Code code : plan.code()) {
                CodeViewAddress address = resolver.resolve(code.address(), code.size(), code.method());
                procedures.add(new Procedure(code, address, records.add(code, address)));
            }
            tables.writeTo(tableBytes);
            // Readers scan the subsections for these tables on every lookup, so they are written first.
            int subsectionBytes = tableBytes.size() + records.lines().size();
            ByteSink bytes = new ByteSink(Math.max(0, symbols.size() + subsectionBytes + 4));
            bytes.bytes(symbols.bytes())
                    .bytes(tableBytes.bytes())
                    .bytes(records.lines().bytes());
            bytes.u32(0); // No references to global symbols.
            int symbolBytes = symbols.size();
            int[] files = tables.files();
            tables.clear();
            tableBytes.clear();
            return new ModuleStream(
                    name,
                    bytes,
                    symbolBytes,
                    subsectionBytes,
                    procedures,
                    files,
                    Fingerprint.hashChunk(bytes.asBuffer()),
                    records.reset());
        }
    }
}
