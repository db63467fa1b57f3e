package org.dvalin.unwind.pdb;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/** Reads the scope tree of one procedure from its nested records (cvinfo.h). */
final class PdbScopeReader implements SymbolRecords.Visitor {
    /** The length and kind fields of a record. */
    private static final int HEADER_SIZE = 4;

    private final PdbSymbolizer pdb;
    private final PdbModule module;
    private final long address;
    private final List<PdbScope> scopes = new ArrayList<>();
    private PdbScope current;
    private long currentCodeBytes;
    /** The bytes of the scope in which the last variable has no location yet. */
    private long unlocatedBytes;

    private PdbScopeReader(PdbSymbolizer pdb, PdbModule module, long address, PdbScope procedure) {
        this.pdb = pdb;
        this.module = module;
        this.address = address;
        current = procedure;
        currentCodeBytes = procedure.computeCodeBytes();
        scopes.add(procedure);
    }

    /** Returns {@code procedure} and then its inline sites, each before its nested sites. */
    static List<PdbScope> read(PdbSymbolizer pdb, PdbModule module, PdbScope procedure, Cursor records) {
        PdbScopeReader reader =
                new PdbScopeReader(pdb, module, procedure.ranges().getLong(0), procedure);
        SymbolRecords.forEach(records, reader);
        if (reader.current.depth() != 0) {
            throw records.error("an inline site of " + procedure.name() + " has no S_INLINESITE_END");
        }
        return reader.scopes;
    }

    @Override
    public void visit(int kind, Cursor in) {
        long size = HEADER_SIZE + in.remaining();
        if (kind == S_INLINESITE || kind == S_INLINESITE2) {
            openSite(kind, in);
        }
        current.recordBytes += size;
        switch (kind) {
            case S_INLINESITE_END -> closeSite(current.parent(), in);
            case S_LOCAL -> declareVariable();
            case S_REGREL32, S_CONSTANT, S_LDATA32 -> {
                declareVariable();
                addLocation(unlocatedBytes);
            }
            case S_DEFRANGE_FRAMEPOINTER_REL_FULL_SCOPE -> addLocation(unlocatedBytes);
            case S_DEFRANGE_REGISTER, S_DEFRANGE_FRAMEPOINTER_REL -> addLocation(readRangeSize(in.skip(4)));
            case S_DEFRANGE_REGISTER_REL, S_DEFRANGE_SUBFIELD_REGISTER -> addLocation(readRangeSize(in.skip(8)));
            default -> {}
        }
    }

    private void openSite(int kind, Cursor in) {
        long inlinee = in.skip(8).u32();
        PdbScope site = new PdbScope(pdb.readFunctionName(inlinee), current);
        in.skip(kind == S_INLINESITE ? 0 : 4);
        InlineSiteDecoder.findRow(in, module.getInlineeStart(inlinee), (start, end, line) -> {
            module.resolveFile(line);
            if (start < end) {
                site.ranges().add(address + start);
                site.ranges().add(address + end);
            }
            return false;
        });
        currentCodeBytes = site.computeCodeBytes();
        current.inlinedCodeBytes += currentCodeBytes;
        scopes.add(site);
        current = site;
        unlocatedBytes = 0;
    }

    private void closeSite(@Nullable PdbScope parent, Cursor in) {
        if (parent == null) {
            throw in.error("S_INLINESITE_END closes no inline site");
        }
        current = parent;
        currentCodeBytes = -1;
        unlocatedBytes = 0;
    }

    private void declareVariable() {
        currentCodeBytes = currentCodeBytes < 0 ? current.computeCodeBytes() : currentCodeBytes;
        current.variableCount++;
        unlocatedBytes = currentCodeBytes;
    }

    /** The ranges of a variable's fields overlap, so their sum is limited to the size of the scope. */
    private void addLocation(long bytes) {
        long added = Math.min(bytes, unlocatedBytes);
        if (added > 0) {
            current.locatedVariableCount += unlocatedBytes == currentCodeBytes ? 1 : 0;
            current.locatedBytes += added;
            unlocatedBytes -= added;
        }
    }

    /** Reads a {@code CV_LVAR_ADDR_RANGE} and subtracts each {@code CV_LVAR_ADDR_GAP} after it. */
    private static long readRangeSize(Cursor in) {
        long size = in.skip(6).u16();
        while (in.remaining() >= 4) {
            size -= in.skip(2).u16();
        }
        return size;
    }
}
