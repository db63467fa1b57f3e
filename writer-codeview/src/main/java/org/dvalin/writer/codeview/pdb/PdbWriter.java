package org.dvalin.writer.codeview.pdb;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.dvalin.formats.pe.CodeView.*;
import static org.dvalin.formats.pe.Pdb.*;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.pe.PdbReference;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.model.Code;
import org.dvalin.model.Location;
import org.dvalin.model.StaticField;
import org.dvalin.writer.codeview.records.ClassDefinitionEncoder;
import org.dvalin.writer.codeview.records.CodeViewIndex;
import org.dvalin.writer.codeview.records.FixedSymbol;
import org.dvalin.writer.codeview.records.OmissionCounts;
import org.dvalin.writer.codeview.records.RecordSink;
import org.dvalin.writer.codeview.records.TypeRecords;

/** Writes a PDB as a linker would: encodes the modules with their final addresses, and builds the indices over them. */
public final class PdbWriter {
    /** The age of a PDB that is never updated incrementally. */
    static final int AGE = 1;

    private static final String NAMES_STREAM = "/names";
    private static final String DATA_MODULE = "* Statics *";

    private final Emission emission;
    private final boolean nestInlineSites;
    private final ImageAddressResolver resolver;
    private final MsfWriter msf;
    private final Fingerprint fingerprint = new Fingerprint();
    private final TypeRecords types = new TypeRecords();
    private final TypeRecords ids = new TypeRecords();
    private final CodeViewIndex codeViewIndex;
    private final DbiStream dbi;
    private final SymbolHash globals = new SymbolHash();
    private RecordSink symbols = new RecordSink();
    private long omittedRanges;
    private int omittedStatics;

    /** The sequential commit phase of a job whose encoding ran on any worker thread. */
    private interface Step {
        void commit() throws IOException;
    }

    private PdbWriter(
            Emission emission, boolean nestInlineSites, PeFile original, List<PeSection> sections, FileChannel out)
            throws IOException {
        this.emission = emission;
        this.nestInlineSites = nestInlineSites;
        resolver = new ImageAddressResolver(original, sections);
        msf = new MsfWriter(out);
        codeViewIndex = new CodeViewIndex(emission, types, ids);
        dbi = new DbiStream(sections, codeViewIndex.files());
    }

    /** Writes the PDB, and a copy of the image that references it. */
    public static OmissionCounts write(
            Emission emission,
            boolean nestInlineSites,
            PeFile original,
            FileChannel copy,
            FileChannel pdb,
            String pdbName)
            throws IOException {
        PeImageCopier image = new PeImageCopier(original, pdbName);
        PdbWriter writer = new PdbWriter(emission, nestInlineSites, original, image.getSections(), pdb);
        writer.writeStreams(() -> writer.copyImage(image, copy), image.encodeSectionHeaders(), AGE);
        byte[] guid = writer.fingerprint.computeGuid();
        OmissionCounts omissions = writer.finish(guid, AGE);
        image.finish(copy, guid);
        return omissions;
    }

    /** Writes the PDB that {@code image} already references, with the GUID and age of {@code reference}. */
    public static OmissionCounts writeReferenced(
            Emission emission, boolean nestInlineSites, PeFile image, PdbReference reference, FileChannel pdb)
            throws IOException {
        PdbWriter writer = new PdbWriter(emission, nestInlineSites, image, image.sections(), pdb);
        ByteSink headers = new ByteSink()
                .bytes(image.bytes()
                        .slice(
                                image.path() + ": section headers",
                                image.sectionTableOffset(),
                                (long) PeSection.SIZE * image.sections().size())
                        .toArray());
        writer.writeStreams(() -> () -> {}, headers, reference.age());
        return writer.finish(HexFormat.of().parseHex(reference.guid()), reference.age());
    }

    /** Writes every stream but the info stream. {@code imageJob} runs on a worker, concurrently with the modules. */
    private void writeStreams(Supplier<Step> imageJob, ByteSink sectionHeaders, int age) throws IOException {
        List<Function<ModuleStream.Encoder, Step>> jobs = new ArrayList<>();
        jobs.add(encoder -> encodePublics());
        int noSource = codeViewIndex.addBuildInfo(null);
        jobs.add(encoder ->
                encodeTypesAndStatics(encoder.encode(new ModulePlan(DATA_MODULE, null, List.of()), noSource)));
        jobs.add(encoder -> imageJob.get());
        for (ModulePlan module : ModulePlan.of(emission, codeViewIndex)) {
            int buildInfo = codeViewIndex.addBuildInfo(module.source());
            jobs.add(encoder -> {
                ModuleStream stream = encoder.encode(module, buildInfo);
                return () -> addModule(stream);
            });
        }
        emission.options().workers().<Function<ModuleStream.Encoder, Step>, Step>stream(
                "writing modules",
                jobs,
                () -> {
                    ModuleStream.Encoder encoder =
                            new ModuleStream.Encoder(emission, codeViewIndex, resolver, nestInlineSites);
                    return job -> job.apply(encoder);
                },
                Step::commit);
        write(PdbStreamNumbers.SYMBOLS, symbols.bytes());
        write(PdbStreamNumbers.GLOBALS, globals.encode());
        write(PdbStreamNumbers.SECTION_HEADERS, sectionHeaders);
        write(snDbi, dbi.encode(age));
    }

    private OmissionCounts finish(byte[] guid, int age) throws IOException {
        msf.write(snPDB, encodeInfoStream(guid, age));
        msf.finish();
        return new OmissionCounts(
                omittedRanges, omittedStatics, codeViewIndex.names().shortenedCount());
    }

    private Step encodePublics() {
        PublicsStream publics = PublicsStream.of(emission, resolver, codeViewIndex.names());
        return () -> {
            symbols = publics.records();
            write(PdbStreamNumbers.PUBLICS, publics.index());
        };
    }

    private Step copyImage(PeImageCopier image, FileChannel copy) {
        try {
            long content = image.writeSections(copy);
            return () -> fingerprint.add(content);
        } catch (IOException e) {
            return () -> {
                throw e;
            };
        }
    }

    private Step encodeTypesAndStatics(ModuleStream module) {
        List<ClassDefinitionEncoder.Global> globalSymbols =
                ClassDefinitionEncoder.encodeAll(emission.program(), codeViewIndex);
        EncodedTypeStream typeStream = EncodedTypeStream.of(types, PdbStreamNumbers.TYPE_HASHES);
        EncodedTypeStream idStream = EncodedTypeStream.of(ids, PdbStreamNumbers.ID_HASHES);
        ByteSink names = NameHash.encodeTable(codeViewIndex.files());
        return () -> {
            write(snTpi, typeStream.records());
            write(PdbStreamNumbers.TYPE_HASHES, typeStream.hashes());
            write(snIpi, idStream.records());
            write(PdbStreamNumbers.ID_HASHES, idStream.hashes());
            write(PdbStreamNumbers.NAMES, names);
            addGlobals(globalSymbols);
            addModule(module);
        };
    }

    private void addModule(ModuleStream module) throws IOException {
        int number = dbi.moduleCount();
        for (ModuleStream.Procedure procedure : module.procedures()) {
            Code code = procedure.code();
            dbi.addContribution(procedure.address(), code.size());
            if (code.partOf() == null) {
                byte[] name = codeViewIndex.getQualifiedName(code.method());
                globals.add(name, symbols.size());
                // Unlike other module indices, REFSYM2.imod is 1-based.
                symbols.begin(S_PROCREF).u32(0).u32(procedure.record()).u16(number + 1);
                symbols.bytes().bytes(name).u8(0);
                symbols.end();
            }
        }
        dbi.addModule(module.name(), module.symbolBytes(), module.subsectionBytes(), module.files());
        msf.write(PdbStreamNumbers.FIRST_MODULE + number, module.bytes());
        fingerprint.add(module.fingerprint());
        omittedRanges += module.omittedRanges();
    }

    private void addGlobals(List<ClassDefinitionEncoder.Global> globalSymbols) {
        for (ClassDefinitionEncoder.Global global : globalSymbols) {
            int record = symbols.size();
            omittedStatics += FixedSymbol.write(global, symbols, emission.program(), resolver) ? 0 : 1;
            if (symbols.size() != record) {
                globals.add(global.name(), record);
            }
            // lldb shows a static only if a module has a section contribution for its address.
            StaticField field = global.field();
            if (field != null && field.location() instanceof Location.AtAddress at) {
                dbi.addContribution(resolver.resolve(at.address(), 0, field.name()), 1);
            }
        }
    }

    private void write(int stream, ByteSink content) throws IOException {
        fingerprint.add(Fingerprint.hashChunk(content.asBuffer()));
        msf.write(stream, content);
    }

    private static ByteSink encodeInfoStream(byte[] guid, int age) {
        ByteSink out =
                new ByteSink().u32(PDBImpvVC70).bytes(guid, 0, 4).u32(age).bytes(guid);
        out.u32(NAMES_STREAM.length() + 1L).string(NAMES_STREAM);
        // The named stream map: its size and capacity, the present and deleted bucket bit sets, and the key-value
        // pairs.
        int capacity = 4;
        int bucket = NameHash.computeBucket(NAMES_STREAM.getBytes(US_ASCII), capacity);
        out.u32(1).u32(capacity).u32(1).u32(1L << bucket).u32(0).u32(0).u32(PdbStreamNumbers.NAMES);
        return out.u32(0).u32(PDBImpvVC140);
    }
}
