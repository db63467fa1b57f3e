package org.dvalin.unwind.pdb;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/** The procedures and lines of one object file in a PDB. An address is {@code section << 32 | offset}. */
public final class PdbModule {
    /** @param file an offset in the module's table of checksums */
    record Line(long file, int number) {}

    /** @param body the offset of its first nested record; nested records extend to {@code end} */
    private record Procedure(String name, long size, long record, long body, long end) {}

    private static final Line NO_LINE = new Line(-1, 0);
    /** Line numbers from this value up are stepping hints. */
    private static final int MIN_RESERVED_LINE = 0xf00f00;

    private final PdbSymbolizer pdb;
    private final ByteSource stream;
    private final TreeMap<Long, Procedure> procedures = new TreeMap<>();
    private final TreeMap<Long, Line> lines = new TreeMap<>();
    private final Map<Long, Line> inlineeStarts = new HashMap<>();
    private long checksums;

    PdbModule(PdbSymbolizer pdb, ByteSource stream, long symbolBytes, long linesStart, long linesEnd) {
        this.pdb = pdb;
        this.stream = stream;
        SymbolRecords.forEach(stream.cursor(Math.min(4, symbolBytes)).limit(symbolBytes), (kind, in) -> {
            if (kind == S_GPROC32 || kind == S_LPROC32 || kind == S_GPROC32_ID || kind == S_LPROC32_ID) {
                long record = in.position() - 4;
                long end = in.skip(4).u32();
                long size = in.skip(4).u32();
                procedures.put(
                        readAddress(in.skip(12)), new Procedure(in.skip(1).string(), size, record, in.limit(), end));
            }
        });
        for (Cursor in = stream.cursor(linesStart); in.limit(linesEnd).remaining() >= 8; ) {
            int kind = in.i32();
            long end = in.u32() + in.position();
            readSubsection(kind, in.limit(end));
            in.limit(linesEnd).seek(Math.min(linesEnd, end + 3 & ~3));
        }
    }

    /** Reads an offset and a section. */
    static long readAddress(Cursor in) {
        return in.u32() | (long) in.u16() << 32;
    }

    private void readSubsection(int kind, Cursor in) {
        if (kind == DEBUG_S_FILECHKSMS) {
            checksums = in.position();
        } else if (kind == DEBUG_S_INLINEELINES) {
            boolean listsMoreFiles = in.i32() != CV_INLINEE_SOURCE_LINE_SIGNATURE;
            while (in.hasMore()) {
                inlineeStarts.put(in.u32(), new Line(in.u32(), in.i32()));
                in.skip(listsMoreFiles ? 4 * in.u32() : 0);
            }
        } else if (kind == DEBUG_S_LINES) {
            long start = readAddress(in);
            lines.putIfAbsent(start + in.skip(2).u32(), NO_LINE);
            while (in.hasMore()) {
                long block = in.position();
                long file = in.u32();
                long count = in.u32();
                long size = in.u32();
                for (int remaining = in.requireCount(count, 8); remaining > 0; remaining--) {
                    lines.put(start + in.u32(), new Line(file, in.i32() & 0xffffff));
                }
                in.seek(Math.max(in.position(), block + size));
            }
        }
    }

    /** Returns the inline stack at {@code address}, innermost first. Each site precedes its nested sites. */
    List<PdbFrame> findFrames(long address) {
        Map.Entry<Long, Procedure> found = procedures.floorEntry(address);
        if (found == null || address - found.getKey() >= found.getValue().size()) {
            return List.of();
        }
        Procedure procedure = found.getValue();
        long offset = address - found.getKey();
        Map.Entry<Long, Line> row = lines.floorEntry(address);
        List<PdbFrame> frames = new ArrayList<>();
        frames.add(createFrame(procedure.name(), row == null ? NO_LINE : row.getValue(), false));
        SymbolRecords.forEach(stream.cursor(procedure.body()).limit(procedure.end()), (kind, in) -> {
            if (kind == S_INLINESITE || kind == S_INLINESITE2) {
                long inlinee = in.skip(8).u32();
                in.skip(kind == S_INLINESITE ? 0 : 4);
                Line line = InlineSiteDecoder.findRow(
                        in, getInlineeStart(inlinee), (start, end, unused) -> offset >= start && offset < end);
                if (line != null) {
                    frames.add(createFrame(
                            pdb.readFunctionName(inlinee), inlineeStarts.containsKey(inlinee) ? line : NO_LINE, true));
                }
            }
        });
        Collections.reverse(frames);
        return frames;
    }

    private PdbFrame createFrame(String name, Line line, boolean inlined) {
        boolean known = line.number() > 0 && line.number() < MIN_RESERVED_LINE;
        return new PdbFrame(name, resolveFile(line), known ? line.number() : 0, inlined);
    }

    /** Passes the scopes of each procedure to {@code consumer}: the procedure, then each site before its nested sites. */
    public void forEachProcedure(Consumer<List<PdbScope>> consumer) {
        long previousEnd = 0;
        for (Map.Entry<Long, Procedure> entry : procedures.entrySet().stream()
                .sorted(Comparator.comparingLong(item -> item.getValue().record()))
                .toList()) {
            Procedure procedure = entry.getValue();
            if (procedure.record() < previousEnd || procedure.end() < procedure.body()) {
                throw stream.cursor(procedure.record()).error("the records of " + procedure.name() + " overlap others");
            }
            previousEnd = procedure.end();
            PdbScope scope = new PdbScope(procedure.name(), null);
            scope.ranges().add(entry.getKey().longValue());
            scope.ranges().add(entry.getKey() + procedure.size());
            // The S_END record has 4 bytes.
            scope.recordBytes = procedure.body() - procedure.record() + 4;
            consumer.accept(PdbScopeReader.read(
                    pdb, this, scope, stream.cursor(procedure.body()).limit(procedure.end())));
        }
    }

    /** Returns the number of line rows from the address {@code start} up to {@code end}. */
    public long countLineRows(long start, long end) {
        return lines.subMap(start, end).values().stream()
                .filter(line -> !line.equals(NO_LINE))
                .count();
    }

    /** Throws a {@link org.dvalin.formats.BadInputException} if the file name of a line row cannot be read. */
    public void requireLineFiles() {
        lines.values().forEach(this::resolveFile);
    }

    Line getInlineeStart(long inlinee) {
        return inlineeStarts.getOrDefault(inlinee, NO_LINE);
    }

    @Nullable
    String resolveFile(Line line) {
        return checksums == 0 || line.file() == NO_LINE.file()
                ? null
                : pdb.getString(stream.cursor(checksums + line.file()).u32());
    }
}
