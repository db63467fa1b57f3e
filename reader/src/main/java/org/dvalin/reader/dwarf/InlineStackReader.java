package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.reader.dwarf.UnitStacks.NONE;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.dvalin.reader.names.FunctionName;
import org.jspecify.annotations.Nullable;

/** Reads units into {@link UnitStacks}, reusing its buffers across units. Not thread-safe. */
public final class InlineStackReader {
    /** Receives a unit's DIEs, except variables that have only an abstract origin. It must not move the cursor. */
    public interface Visitor {
        /** Visits a function that has code or a call inlined in one; {@code caller} may be {@link UnitStacks#NONE}. */
        void visitScope(DieCursor die, int scope, int caller, AddressRanges ranges);

        /** Visits any other DIE; {@code scope} is the innermost enclosing scope or {@link UnitStacks#NONE}. */
        void visitDie(DieCursor die, int scope);
    }

    private final DwarfFile file;
    private final CodeBounds code;
    private final FunctionNameResolver names;
    private final DieCursor die;
    private final DieCursor otherUnitCursor;
    private final AddressRanges ranges = new AddressRanges();
    private final LineTable lines = new LineTable();
    private final AddressMap.Builder scopeMap = new AddressMap.Builder();
    private final AddressMap.Builder lineMap = new AddressMap.Builder();
    private final IntArrayList enclosing = new IntArrayList();
    private final IntArrayList calls = new IntArrayList();
    /** For each scope, the offset of a DIE from which its name is resolved. */
    private final LongArrayList origins = new LongArrayList();

    private final LongArrayList addresses = new LongArrayList();
    private final IntArrayList rows = new IntArrayList();
    private final Long2ObjectOpenHashMap<FunctionName> namesInOtherUnits = new Long2ObjectOpenHashMap<>();
    private final Map<String, Map<String, String>> pathsByDirectory = new HashMap<>();

    public InlineStackReader(DwarfFile file, CodeBounds code, FunctionNameResolver names) {
        this.file = file;
        this.code = code;
        this.names = names;
        die = new DieCursor(file);
        otherUnitCursor = new DieCursor(file);
    }

    public UnitStacks read(DwarfUnit unit, @Nullable Visitor visitor) {
        LineHeader header = LineHeader.of(die.openUnit(unit));
        if (header == null) {
            lines.clear();
        } else {
            lines.read(die, header);
        }
        String directory = die.root().directory();
        DieCursor cursor = SkeletonUnit.openSplitUnit(die);
        readScopes(cursor, visitor);
        mergeRows(scopeMap.build(), mapLines());
        return new UnitStacks(
                addresses.toLongArray(), rows, calls, resolveScopeNames(cursor), resolvePaths(header, directory));
    }

    /** The line table of the unit that was read last. The next {@link #read} overwrites it. */
    public LineTable getLineTable() {
        return lines;
    }

    private void readScopes(DieCursor cursor, @Nullable Visitor visitor) {
        calls.clear();
        origins.clear();
        enclosing.clear();
        scopeMap.clear();
        for (int enclosingScope = NONE; cursor.hasMore(); ) {
            if (!cursor.nextWithContent()) {
                enclosingScope = enclosing.isEmpty() ? NONE : enclosing.popInt();
                continue;
            }
            int tag = cursor.tag();
            int scope = enclosingScope;
            if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_subprogram) {
                scope = addScope(cursor, tag == DW_TAG_subprogram ? NONE : enclosingScope, visitor);
            } else if (visitor != null) {
                visitor.visitDie(cursor, enclosingScope);
            }
            if (cursor.hasChildren()) {
                enclosing.push(enclosingScope);
                enclosingScope = scope;
            }
        }
    }

    private int addScope(DieCursor die, int caller, @Nullable Visitor visitor) {
        int scope = origins.size();
        boolean live = false;
        ranges.read(die);
        for (int i = 0; i < ranges.count(); i++) {
            if (code.isLive(ranges.start(i))) {
                scopeMap.add(ranges.start(i), ranges.end(i), scope);
                live = true;
            }
        }
        // An inlined call without code of its own may still contain inlined calls.
        if (!live && caller == NONE) {
            if (visitor != null) {
                visitor.visitDie(die, NONE);
            }
            return NONE;
        }
        long origin = FunctionNameResolver.getNameOriginOffset(die);
        origins.add(origin == DieCursor.NO_OFFSET ? die.offset() : origin);
        calls.add(caller);
        calls.add((int) die.getNumber(DW_AT_call_file, NONE));
        calls.add((int) die.getNumber(DW_AT_call_line, 0));
        calls.add((int) die.getNumber(DW_AT_call_column, 0));
        if (visitor != null) {
            visitor.visitScope(die, scope, caller, ranges);
        }
        return scope;
    }

    private FunctionName[] resolveScopeNames(DieCursor cursor) {
        DwarfUnit unit = cursor.unit();
        Long2ObjectOpenHashMap<FunctionName> byOrigin = new Long2ObjectOpenHashMap<>();
        FunctionName[] functions = new FunctionName[origins.size()];
        for (int scope = 0; scope < functions.length; scope++) {
            long origin = origins.getLong(scope);
            FunctionName name = byOrigin.get(origin);
            if (name == null) {
                name = unit.file().equals(file) ? resolveName(origin, unit) : names.resolveName(cursor.moveTo(origin));
                byOrigin.put(origin, name);
            }
            functions[scope] = name;
        }
        return functions;
    }

    /** Caches cross-unit lookups: each costs a file read, and GraalVM's units all reference the same few methods. */
    private FunctionName resolveName(long origin, DwarfUnit unit) {
        long target = unit.contains(origin) ? FunctionNameResolver.getNameOriginOffset(die.moveTo(origin)) : origin;
        if (target == DieCursor.NO_OFFSET || unit.contains(target)) {
            return names.resolveName(die);
        }
        FunctionName name = namesInOtherUnits.get(target);
        if (name == null) {
            name = names.resolveName(otherUnitCursor.moveTo(target));
            namesInOtherUnits.put(target, name);
        }
        return name;
    }

    /** Maps addresses to sequences of the line table, which overlap where a linker has folded functions. */
    private AddressMap mapLines() {
        for (int sequence = 0; sequence < lines.sequenceCount(); sequence++) {
            long start = lines.address(lines.firstRow(sequence));
            if (code.isLive(start)) {
                lineMap.add(start, lines.address(lines.endRow(sequence)), sequence);
            }
        }
        return lineMap.reverse().build();
    }

    private void mergeRows(AddressMap scopes, AddressMap sequences) {
        addresses.clear();
        rows.clear();
        int scope = NONE;
        int row = NONE;
        for (int nextScope = 0, nextRun = 0; nextScope < scopes.count() || nextRun < sequences.count(); ) {
            long scopeStart = nextScope < scopes.count() ? scopes.start(nextScope) : Long.MAX_VALUE;
            long runStart = nextRun < sequences.count() ? sequences.start(nextRun) : Long.MAX_VALUE;
            long address =
                    Math.min(Math.min(scopeStart, runStart), row == NONE ? Long.MAX_VALUE : lines.address(row + 1));
            if (address == scopeStart && nextScope < scopes.count()) {
                scope = scopes.value(nextScope++);
            }
            if (address == runStart && nextRun < sequences.count()) {
                int sequence = sequences.value(nextRun++);
                row = sequence == NONE ? NONE : lines.firstRow(sequence);
            }
            while (row != NONE && lines.address(row + 1) <= address) {
                row++;
            }
            addresses.add(address);
            rows.add(scope);
            rows.add(row == NONE ? NONE : lines.file(row));
            rows.add(row == NONE ? 0 : lines.line(row));
            rows.add(row == NONE ? 0 : lines.column(row));
        }
    }

    /** Most units list the same few thousand files, so the paths are interned. */
    private @Nullable String[] resolvePaths(@Nullable LineHeader header, String directory) {
        if (header == null) {
            return new String[0];
        }
        Map<String, String> interned = pathsByDirectory.computeIfAbsent(directory, key -> new HashMap<>());
        @Nullable String[] paths = new String[header.fileCount()];
        Arrays.setAll(paths, index -> {
            String path = header.getFile(index);
            return path == null ? null : interned.computeIfAbsent(path, key -> LineHeader.joinPath(directory, key));
        });
        return paths;
    }
}
