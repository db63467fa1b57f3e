package org.dvalin.unwind.pdb;

import static org.dvalin.formats.pe.CodeView.*;
import static org.dvalin.formats.pe.Pdb.*;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.ExpansionLimit;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.io.InterningStringTable;
import org.jspecify.annotations.Nullable;

/** Symbolizes addresses from a PDB file. Each module is read on first use. Thread-safe. */
public final class PdbSymbolizer implements Closeable {
    private static final int DBI_HEADER_SIZE = 64;
    private static final int NAMES_HEADER_SIZE = 12;

    private record ModuleEntry(int stream, long symbolBytes, long oldLineBytes, long lineBytes) {}

    /** A section contribution of one module, keyed by its start address. */
    private record Contribution(long size, int module) {}

    private final Path path;
    private final InputFile file;
    private final MsfReader streams;
    private final String guid;
    private final @Nullable InterningStringTable names;
    private final ExpansionLimit moduleStreams;
    private final int globalRecords;
    private final List<ModuleEntry> entries = new ArrayList<>();
    private final TreeMap<Long, Contribution> contributions = new TreeMap<>();
    private final Map<Integer, PdbModule> modules = new HashMap<>();
    private final Map<Integer, TypeStreamReader> typeStreams = new HashMap<>();

    private PdbSymbolizer(Path path, InputFile file) {
        this.path = path;
        this.file = file;
        streams = new MsfReader(file.bytes());
        Cursor info = streams.read(snPDB).cursor(12);
        guid = HexFormat.of().formatHex(info.bytes(16));
        ByteSource nameTable = streams.read(findNamedStream(info, "/names"));
        names = nameTable.isEmpty() ? null : new InterningStringTable(nameTable);
        moduleStreams = new ExpansionLimit(file.bytes());
        Cursor dbi = streams.read(snDbi).cursor(20);
        globalRecords = dbi.u16();
        long modulesEnd = DBI_HEADER_SIZE + dbi.skip(2).u32();
        long contributionsEnd = modulesEnd + dbi.u32();
        for (dbi.limit(modulesEnd).seek(DBI_HEADER_SIZE); dbi.hasMore(); dbi.skip(-dbi.position() & 3)) {
            entries.add(new ModuleEntry(dbi.skip(34).u16(), dbi.u32(), dbi.u32(), dbi.u32()));
            dbi.skip(16).skipString();
            dbi.skipString();
        }
        int extra = dbi.limit(contributionsEnd).hasMore() && dbi.i32() != DBISCImpvV60 ? 4 : 0;
        while (dbi.hasMore()) {
            long address = (long) dbi.u16() << 32 | dbi.skip(2).u32();
            Contribution contribution = new Contribution(dbi.u32(), dbi.skip(4).u16());
            if (contribution.size() > 0 && contribution.module() < entries.size()) {
                contributions.put(address, contribution);
            }
            dbi.skip(10 + extra);
        }
    }

    public static PdbSymbolizer open(Path path) throws IOException {
        InputFile file = InputFile.open(path);
        try {
            return new PdbSymbolizer(path, file);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public static boolean isPdb(ByteSource bytes) {
        return MsfReader.hasMagic(bytes);
    }

    /** Reads the named stream map, a hash table whose entries follow the present and deleted bit vectors. */
    private static int findNamedStream(Cursor in, String name) {
        InterningStringTable text =
                new InterningStringTable(ByteSource.of(in.source().name(), in.bytes(in.u32())));
        long count = in.u32();
        in.skip(4).skip(4 * in.u32()).skip(4 * in.u32());
        for (int remaining = in.requireCount(count, 8); remaining > 0; remaining--) {
            boolean found = text.getString(in.u32()).equals(name);
            int stream = in.i32();
            if (found) {
                return stream;
            }
        }
        return snNil;
    }

    /**
     * The GUID that matches the file to its image, in the format of {@link org.dvalin.formats.pe.PdbReference#guid}.
     */
    public String guid() {
        return guid;
    }

    /** Returns the inline stack at a section offset, innermost first; empty if no procedure covers it. */
    public synchronized List<PdbFrame> findFrames(int section, long offset) {
        long address = (long) section << 32 | offset;
        Contribution found = findContribution(address);
        return found == null
                ? List.of()
                : modules.computeIfAbsent(found.module(), this::readModule).findFrames(address);
    }

    private @Nullable Contribution findContribution(long address) {
        Map.Entry<Long, Contribution> found = contributions.floorEntry(address);
        return found == null || address - found.getKey() >= found.getValue().size() ? null : found.getValue();
    }

    /** Returns whether a section contribution, by which readers find the module, covers {@code section << 32 | offset}. */
    public boolean hasContribution(long address) {
        return findContribution(address) != null;
    }

    public Path getPath() {
        return path;
    }

    public int getModuleCount() {
        return entries.size();
    }

    /** Returns the size of each kind of content. The sizes add up to that of the file. */
    public Map<String, Long> measureStreams() {
        Map<String, Long> sizes = new HashMap<>();
        sizes.put(
                "module symbols",
                entries.stream().mapToLong(ModuleEntry::symbolBytes).sum());
        sizes.put(
                "module lines",
                entries.stream().mapToLong(ModuleEntry::lineBytes).sum());
        sizes.put("types (TPI)", streams.getSize(snTpi));
        sizes.put("ids (IPI)", streams.getSize(snIpi));
        sizes.put("module list (DBI)", streams.getSize(snDbi));
        sizes.put("global and public symbols", streams.getSize(globalRecords));
        long listed = sizes.values().stream().mapToLong(Long::longValue).sum();
        sizes.put("hashes, names and padding", file.bytes().size() - listed);
        return sizes;
    }

    /** Reads a module without caching it. The result is for one thread. */
    public synchronized PdbModule readModule(int index) {
        ModuleEntry entry = entries.get(index);
        long lines = entry.symbolBytes() + entry.oldLineBytes();
        ByteSource stream = streams.read(entry.stream());
        moduleStreams.recordReference(index, stream.size());
        return new PdbModule(this, stream, entry.symbolBytes(), lines, lines + entry.lineBytes());
    }

    /** A linker symbol ({@code S_PUB32}). The PDBs of system libraries have no other names. */
    public record PublicSymbol(int section, long offset, String name) {}

    public List<PublicSymbol> readPublicSymbols() {
        List<PublicSymbol> symbols = new ArrayList<>();
        SymbolRecords.forEach(streams.read(globalRecords).cursor(), (kind, in) -> {
            if (kind == S_PUB32) {
                long offset = in.skip(4).u32();
                symbols.add(new PublicSymbol(in.u16(), offset, in.string()));
            }
        });
        return symbols;
    }

    /** The qualified name of an inlined function. */
    String readFunctionName(long id) {
        Cursor in = getTypeStream(snIpi).openRecord(id);
        int kind = in.u16();
        long scope = in.u32();
        String name = in.skip(4).string();
        String owner = scope == 0
                ? ""
                : getTypeStream(kind == LF_MFUNC_ID ? snTpi : snIpi).readName(scope);
        return owner.isEmpty() ? name : owner + "::" + name;
    }

    private TypeStreamReader getTypeStream(int stream) {
        return typeStreams.computeIfAbsent(stream, index -> new TypeStreamReader(streams.read(index)));
    }

    @Nullable
    String getString(long offset) {
        return names == null ? null : names.getString(NAMES_HEADER_SIZE + offset);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
