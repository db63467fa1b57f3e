package org.dvalin.writer.codeview.coff;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.dvalin.formats.pe.CodeView.*;
import static org.dvalin.formats.pe.Pe.*;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.MachineCode;
import org.dvalin.emitter.Unit;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.SpillBuffer;
import org.dvalin.model.Address;
import org.dvalin.model.ModelException;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.codeview.records.ClassDefinitionEncoder;
import org.dvalin.writer.codeview.records.CodeViewAddress;
import org.dvalin.writer.codeview.records.CodeViewIndex;
import org.dvalin.writer.codeview.records.FixedSymbol;
import org.dvalin.writer.codeview.records.ModuleEncoder;
import org.dvalin.writer.codeview.records.ModuleTables;
import org.dvalin.writer.codeview.records.OmissionCounts;
import org.dvalin.writer.codeview.records.RecordSink;
import org.dvalin.writer.codeview.records.TypeRecords;
import org.jspecify.annotations.Nullable;

/**
 * Writes an object's unwind data and CodeView. A linker treats the object as one module, so all units share their
 * tables.
 */
public final class CoffWriter {
    private static final int ADDED_SECTION_COUNT = 5;
    private static final int DEBUG_FLAGS =
            IMAGE_SCN_CNT_INITIALIZED_DATA | IMAGE_SCN_ALIGN_4BYTES | IMAGE_SCN_MEM_DISCARDABLE | IMAGE_SCN_MEM_READ;

    private final Emission emission;
    private final boolean nestInlineSites;
    private final @Nullable String origin;
    private final TypeRecords types = new TypeRecords();
    private final CodeViewIndex codeViewIndex;
    private long omittedRanges;
    private int omittedStatics;

    private record EncodedSubsections(RecordSink subsections, long omittedRanges) {}

    /** Constant addresses are relative to the symbol {@code origin}, and are rejected if it is null. */
    public CoffWriter(Emission emission, boolean nestInlineSites, @Nullable String origin) {
        this.emission = emission;
        this.nestInlineSites = nestInlineSites;
        this.origin = origin;
        codeViewIndex = new CodeViewIndex(emission, types, types);
    }

    /**
     * Writes the object. Its code is a copy of {@code codeObject} if that is not null, otherwise {@code functions},
     * which may be empty.
     */
    public OmissionCounts write(
            @Nullable ByteSource codeObject,
            List<MachineCode> functions,
            Consumer<ModelException> unsupportedFrameHandler,
            OutputFile output)
            throws IOException {
        InputCoffObject code = codeObject == null ? null : new InputCoffObject(codeObject);
        CoffFileBuilder file =
                new CoffFileBuilder(output.channel(), ADDED_SECTION_COUNT + (code == null ? 0 : code.sectionCount()));
        if (code != null) {
            code.requireNoSection(".debug$T", "CodeView");
            code.copyTo(file);
        } else if (!functions.isEmpty()) {
            TextSection.write(functions, file);
        }
        if (CoffUnwindWriter.write(emission.program(), file, this::resolveAddress, unsupportedFrameHandler)
                && code != null) {
            code.requireNoSection(".pdata", "unwind data, as the model has");
        }
        try (SpillBuffer relocations = new SpillBuffer("relocations", output.directory())) {
            writeSymbols(file, relocations);
            file.endSection(".debug$S", DEBUG_FLAGS, relocations.getContents());
        }
        file.append(new ByteSink().u32(CV_SIGNATURE_C13));
        file.append(types.bytes());
        file.endSection(".debug$T", DEBUG_FLAGS, ByteSource.empty("relocations"));
        file.finish();
        return new OmissionCounts(
                omittedRanges, omittedStatics, codeViewIndex.names().shortenedCount());
    }

    private CodeViewAddress resolveAddress(Address address, int size, Object subject) {
        String symbol = address.symbol() != null ? address.symbol() : origin;
        if (symbol == null) {
            throw new ModelException(
                    subject, "is at the constant address " + address + ", but an object needs an origin symbol");
        }
        if (address.offset() < Integer.MIN_VALUE || address.offset() > (long) Integer.MAX_VALUE - size) {
            throw new ModelException(subject, "is more than 2 GiB from the symbol '" + symbol + "'");
        }
        return new CodeViewAddress(symbol, 0, address.offset());
    }

    private void writeSymbols(CoffFileBuilder file, SpillBuffer relocations) throws IOException {
        append(file, relocations, encodeHeader());
        emission.<EncodedSubsections>encodeUnits(this::newEncoder, unit -> {
            omittedRanges += unit.omittedRanges;
            append(file, relocations, unit.subsections);
        });
    }

    private RecordSink encodeHeader() {
        RecordSink out = new RecordSink();
        out.bytes().u32(CV_SIGNATURE_C13);
        int mark = out.beginSubsection(DEBUG_S_SYMBOLS);
        String source = emission.program().code().isEmpty()
                ? null
                : emission.program().code().get(0).method().source();
        ModuleEncoder.writeHeader(out, "dvalin.obj".getBytes(US_ASCII), codeViewIndex.addBuildInfo(source));
        for (ClassDefinitionEncoder.Global global :
                ClassDefinitionEncoder.encodeAll(emission.program(), codeViewIndex)) {
            omittedStatics += FixedSymbol.write(global, out, emission.program(), this::resolveAddress) ? 0 : 1;
        }
        out.bytes().endLength(mark);
        ModuleTables.ofWholeProgram(codeViewIndex).writeTo(out);
        mark = out.beginSubsection(DEBUG_S_STRINGTABLE);
        out.bytes().bytes(codeViewIndex.files().strings()).endLength(mark);
        out.bytes().align(4);
        return out;
    }

    private Function<Unit, EncodedSubsections> newEncoder() {
        ModuleEncoder encoder = new ModuleEncoder(
                emission,
                codeViewIndex,
                this::resolveAddress,
                ModuleTables.ofWholeProgram(codeViewIndex),
                nestInlineSites);
        return unit -> {
            RecordSink out = new RecordSink();
            if (!unit.code().isEmpty()) {
                unit.code()
                        .forEach(code -> encoder.add(code, resolveAddress(code.address(), code.size(), code.method())));
                int mark = out.beginSubsection(DEBUG_S_SYMBOLS);
                out.append(encoder.symbols());
                out.bytes().endLength(mark);
                out.append(encoder.lines());
            }
            return new EncodedSubsections(out, encoder.reset());
        };
    }

    private static void append(CoffFileBuilder file, SpillBuffer relocations, RecordSink part) throws IOException {
        long start = file.getSectionSize();
        ByteSink entries = new ByteSink(2 * IMAGE_SIZEOF_RELOCATION * part.fixupCount());
        for (int i = 0; i < part.fixupCount(); i++) {
            int symbol = file.symbols().getOrDeclare(part.fixupSymbol(i));
            CoffFileBuilder.writeRelocation(entries, start + part.fixupOffset(i), symbol, IMAGE_REL_AMD64_SECREL);
            CoffFileBuilder.writeRelocation(entries, start + part.fixupOffset(i) + 4, symbol, IMAGE_REL_AMD64_SECTION);
        }
        relocations.append(entries);
        file.append(part.bytes());
    }
}
