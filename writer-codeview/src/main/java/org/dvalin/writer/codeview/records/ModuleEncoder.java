package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.LexicalBlock;
import org.dvalin.emitter.ScopeRanges;
import org.dvalin.emitter.VisibleLocals;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;
import org.jspecify.annotations.Nullable;

/**
 * Encodes procedures ({@code PROCSYM32}) with their inline sites, variables and lines. One thread reuses an instance
 * across modules.
 */
public final class ModuleEncoder {
    static final String PRODUCER = Dwarf.PRODUCER;

    /** An annotation's operand has 29 bits. */
    private static final int MAX_CODE_SIZE = (1 << 29) - 1;
    /** The offset of {@code pEnd} in a record that opens a scope. */
    private static final int END_FIELD_OFFSET = 8;

    private final Emission emission;
    private final CodeViewIndex codeViewIndex;
    private final InlineeTable inlinees;
    private final ModuleTables tables;
    private final boolean nested;
    private final RecordSink symbols = new RecordSink();
    private final RecordSink lines = new RecordSink();
    private final CodeViewLineEncoder lineRows = new CodeViewLineEncoder(lines);
    private final LocalSymbolEncoder locals;
    private final CodeColumns code = new CodeColumns();
    private final ScopeRanges tree = new ScopeRanges();
    private final IdentityHashMap<Map<Register, RegisterRule>, Integer> savedBytes = new IdentityHashMap<>();
    private InlineSiteEncoder[] sites = new InlineSiteEncoder[0];
    /** For each scope, its ancestor at inline depth 1. */
    private int[] outermost = new int[0];

    private CodeViewAddress address = new CodeViewAddress(null, 0, 0);
    private int procedure;
    private int procedureFile;
    private boolean siteIsFull;
    private boolean hasTree;

    public ModuleEncoder(
            Emission emission,
            CodeViewIndex codeViewIndex,
            CodeViewAddress.Resolver resolver,
            ModuleTables tables,
            boolean nested) {
        this.emission = emission;
        this.codeViewIndex = codeViewIndex;
        this.tables = tables;
        inlinees = codeViewIndex.inlinees();
        this.nested = nested;
        locals = new LocalSymbolEncoder(emission.program(), codeViewIndex, resolver, symbols, code);
    }

    /** The symbol records encoded so far. In a PDB they reference each other by their offsets in this sink. */
    public RecordSink symbols() {
        return symbols;
    }

    /** The line subsections encoded so far. */
    public RecordSink lines() {
        return lines;
    }

    /** Clears the records and lines, and returns the number of live ranges that they could not represent. */
    public long reset() {
        symbols.clear();
        lines.clear();
        return locals.takeOmittedCount();
    }

    /** Writes the records that a module starts with. */
    public static void writeHeader(RecordSink out, byte[] name, int buildInfo) {
        out.begin(S_OBJNAME).u32(0).bytes(name).u8(0);
        out.end();
        // Debuggers evaluate classes only as C++. The version numbers match a recent compiler, which some tools
        // require.
        ByteSink compiler = out.begin(S_COMPILE3).u32(CV_CFL_CXX).u16(CV_CFL_X64);
        compiler.u64(19).u64(19).string(PRODUCER);
        out.end();
        out.begin(S_BUILDINFO).u32(buildInfo);
        out.end();
    }

    /** Adds a procedure, and returns the offset of its record. */
    public int add(Code range, CodeViewAddress start) {
        if (range.size() > MAX_CODE_SIZE) {
            throw new ModelException(range, "is larger than CodeView's limit of 512 MiB");
        }
        emission.unpack(range, code);
        address = start;
        MethodInfo method = codeViewIndex.getMethodInfo(range.method());
        FrameSummary frame = FrameSummary.of(range.frame(), savedBytes);
        procedure = symbols.size();
        procedureFile = tables.internFile(range.method().source());
        // A secondary part of a method is a local symbol, so that a name lookup finds the entry point.
        ByteSink out = symbols.begin(range.partOf() == null ? S_GPROC32 : S_LPROC32);
        out.u32(0).u32(0).u32(0).u32(range.size());
        out.u32(Math.max(0, code.prologueEnd())).u32(range.size()).u32(method.type());
        symbols.writeAddress(address, 0).u8(CV_PFLAG_OPTDBGINFO | (frame.hasFramePointer() ? CV_PFLAG_NOFPO : 0));
        out.bytes(method.name()).u8(0);
        symbols.end();
        frame.writeTo(symbols, inlinees.has(range.method().id()));
        VisibleLocals visible = emission.findVisibleLocals(List.of(code), Scopes.ROOT);
        locals.writeProcedureVariables(address, visible);
        prepareSites();
        addRows();
        writeBlocks(Scopes.ROOT, procedure, visible, 0, range.size());
        closeScope(procedure, S_END);
        return procedure;
    }

    private void prepareSites() {
        Scopes scopes = code.scopes();
        if (sites.length < scopes.count()) {
            int oldLength = sites.length;
            sites = Arrays.copyOf(sites, Math.max(scopes.count(), oldLength + oldLength / 2));
            outermost = new int[sites.length];
            for (int scope = oldLength; scope < sites.length; scope++) {
                sites[scope] = new InlineSiteEncoder();
            }
        }
        for (int scope = 1; scope < scopes.count(); scope++) {
            outermost[scope] = scopes.depth(scope) == 1 ? scope : outermost[scopes.parent(scope)];
        }
        hasTree = nested;
        if (nested) {
            tree.derive(code);
        }
    }

    /**
     * A scope gets a row where its own code starts or resumes, and a row with the call line where code inlined into it
     * starts. It gets none in between, because lldb merges the rows of all scopes into one table.
     */
    private void addRows() {
        Rows rows = code.rows();
        lineRows.begin(address);
        int previous = Scopes.NONE;
        for (int row = 0; row < rows.count(); row++) {
            int offset = rows.offset(row);
            int scope = rows.scope(row);
            if (siteIsFull) {
                // Start new records for all open sites together, so that each stays nested in its parent.
                writeSites(previous, offset);
                previous = Scopes.NONE;
            }
            if (scope != previous) {
                if (nested) {
                    switchNested(Math.max(Scopes.ROOT, previous), scope, offset);
                } else {
                    switchFlat(Math.max(Scopes.ROOT, previous), scope, offset);
                }
            }
            if (scope != previous || !rows.continuesLine(row)) {
                addRow(scope, offset, rows.file(row), rows.line(row), rows.isStatement(row));
            }
            previous = scope;
        }
        writeSites(previous, code.size());
        lineRows.end(code.size());
    }

    private void switchFlat(int from, int to, int offset) {
        sites[from].endRun(offset);
        if (to != Scopes.ROOT && outermost[to] != outermost[from]) {
            addCall(outermost[to], offset);
        }
    }

    private void switchNested(int from, int to, int offset) {
        Scopes scopes = code.scopes();
        int leaving = from;
        int entering = to;
        while (leaving != entering) {
            if (scopes.depth(leaving) >= scopes.depth(entering)) {
                sites[leaving].endRun(offset);
                leaving = scopes.parent(leaving);
            } else {
                addCall(entering, offset);
                entering = scopes.parent(entering);
            }
        }
    }

    private void addCall(int call, int offset) {
        Scopes scopes = code.scopes();
        addRow(scopes.parent(call), offset, scopes.callFile(call), scopes.callLine(call), true);
    }

    @SuppressWarnings("ReferenceEquality") // Most rows share their method's string. The others are looked up.
    private void addRow(int scope, int offset, @Nullable String file, int line, boolean statement) {
        Method method = code.scopes().method(scope);
        CodeViewLineEncoder.requireValidLine(line, method);
        InlineSiteEncoder site = sites[scope];
        if (scope == Scopes.ROOT) {
            lineRows.add(offset, file == method.source() ? procedureFile : tables.internFile(file), line, statement);
            return;
        }
        int id = method.id();
        if (site.isEmpty()) {
            tables.addInlinee(id);
            site.start(inlinees.id(id), offset, tables.internFile(inlinees.file(id)), inlinees.line(id));
        }
        site.addRow(
                offset,
                file == method.source() ? tables.internFile(inlinees.ownFile(id)) : tables.internFile(file),
                line);
        siteIsFull |= site.isFull();
    }

    private void writeSites(int current, int end) {
        Scopes scopes = code.scopes();
        for (int scope = current; scope != Scopes.ROOT; scope = scopes.parent(scope)) {
            sites[scope].endRun(end);
        }
        if (nested) {
            writeChildren(Scopes.ROOT, procedure);
        } else {
            for (int scope = 1; scope < scopes.count(); scope++) {
                writeSite(scope, procedure);
            }
        }
        siteIsFull = false;
    }

    private void writeChildren(int scope, int record) {
        for (int child = tree.firstChild(scope); child != Scopes.NONE; child = tree.nextSibling(child)) {
            writeSite(child, record);
        }
    }

    private void writeSite(int scope, int parent) {
        InlineSiteEncoder site = sites[scope];
        if (site.isEmpty()) {
            return;
        }
        int record = symbols.size();
        site.drainTo(symbols.bytes(), isLinked() ? parent : 0);
        VisibleLocals visible = emission.findVisibleLocals(List.of(code), scope);
        locals.writeSiteVariables(scope, site.startOffset(), site.endOffset(), visible);
        if (nested) {
            writeChildren(scope, record);
        }
        writeBlocks(scope, record, visible, site.startOffset(), site.endOffset());
        closeScope(record, S_INLINESITE_END);
    }

    /**
     * Writes an {@code S_BLOCK32}, which is contiguous, for each range of the lexical blocks of {@code scope} between
     * {@code low} and {@code high}. They follow the inline sites, which they may overlap, as lldb takes the first match.
     */
    private void writeBlocks(int scope, int parent, @Nullable VisibleLocals visible, int low, int high) {
        if (visible == null || !visible.needsBlocks()) {
            return;
        }
        if (!hasTree) {
            tree.derive(code);
            hasTree = true;
        }
        for (LexicalBlock block : LexicalBlock.partition(code, tree, scope, visible)) {
            for (int index = 0; index < block.ranges().size() && !block.locals().isEmpty(); index += 2) {
                int start = Math.max(low, block.ranges().getInt(index));
                int end = Math.min(high, block.ranges().getInt(index + 1));
                if (start < end) {
                    int record = symbols.size();
                    symbols.begin(S_BLOCK32).u32(isLinked() ? parent : 0).u32(0).u32(end - start);
                    symbols.writeAddress(address, start).u8(0);
                    symbols.end();
                    locals.writeOfBlock(scope, block.locals(), start, end);
                    closeScope(record, S_END);
                }
            }
        }
    }

    private void closeScope(int record, int kind) {
        if (isLinked()) {
            symbols.bytes().setU32(record + END_FIELD_OFFSET, symbols.size());
        }
        symbols.writeEmptyRecord(kind);
    }

    /** False for an object, where the linker fills in the references between records. */
    private boolean isLinked() {
        return address.symbol() == null;
    }
}
