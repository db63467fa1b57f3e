package org.dvalin.inspect.verify;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Forms;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.dwarf.InlineStackReader;
import org.dvalin.reader.dwarf.LineTable;
import org.dvalin.reader.dwarf.LocationLists;
import org.dvalin.reader.dwarf.UnitStacks;

/** Reads units into {@link NormalizedUnit}s. Not thread-safe. */
final class UnitNormalizer implements InlineStackReader.Visitor {
    /**
     * The settings that both files are read with.
     *
     * @param matchesParametersByPosition whether parameter names are ignored, because placeholders were renamed
     */
    record Options(CodeBounds code, boolean isX64, boolean matchesParametersByPosition) {}

    private final Options options;
    private final LocationNormalizer locations;
    private final InlineStackReader stacks;
    private final DeclarationFormatter declarations;
    private final IntArrayList openScopes = new IntArrayList();
    /** The addresses of each open scope. */
    private final List<AddressSet> covered = new ArrayList<>();

    private final LongArrayList ranges = new LongArrayList();
    private final IntArrayList owners = new IntArrayList();
    private final Long2IntOpenHashMap variablesByDie = new Long2IntOpenHashMap();
    private final LongSet listsRead = new LongOpenHashSet();
    private final LongArrayList variableDieOffsets = new LongArrayList();
    /** The location list of the current variable, in the layout of {@link #ranges}. */
    private final LongArrayList locationList = new LongArrayList();

    private final AddressMap.Builder overlapping = new AddressMap.Builder();

    private long frameBase;

    UnitNormalizer(DwarfFile file, Options options, FunctionNameResolver names) {
        this.options = options;
        locations = new LocationNormalizer(options.isX64());
        stacks = new InlineStackReader(file, options.code(), names);
        declarations = new DeclarationFormatter(file);
    }

    NormalizedUnit read(DwarfUnit unit) {
        openScopes.clear();
        ranges.clear();
        owners.clear();
        variablesByDie.clear();
        listsRead.clear();
        variableDieOffsets.clear();
        UnitStacks scopes = stacks.read(unit, this);
        declarations.setUnit(unit);
        String[] variables = new String[variableDieOffsets.size()];
        for (int i = 0; i < variables.length; i++) {
            long offset = variableDieOffsets.getLong(i);
            variables[i] = options.matchesParametersByPosition()
                    ? declarations.formatVariableByPosition(offset)
                    : declarations.formatVariable(offset);
        }
        return new NormalizedUnit(scopes, readRowFlags(scopes), ranges.toLongArray(), owners.toIntArray(), variables);
    }

    /** For each row of {@code scopes}, the union of the flags of the line table rows at its address. */
    private byte[] readRowFlags(UnitStacks scopes) {
        LineTable lines = stacks.getLineTable();
        byte[] flags = new byte[scopes.rows().count()];
        for (int sequence = 0; sequence < lines.sequenceCount(); sequence++) {
            long start = lines.address(lines.firstRow(sequence));
            int target = options.code().isLive(start) ? scopes.findRow(start) : UnitStacks.NONE;
            for (int row = lines.firstRow(sequence); target != UnitStacks.NONE && row < lines.endRow(sequence); row++) {
                long address = lines.address(row);
                if (target + 1 < flags.length && scopes.address(target + 1) <= address) {
                    target = scopes.address(target + 1) == address ? target + 1 : scopes.findRow(address);
                }
                flags[target] |= (byte) ((lines.hasFlag(row, LineTable.STATEMENT) ? LineTable.STATEMENT : 0)
                        | (lines.hasFlag(row, LineTable.PROLOGUE_END) ? LineTable.PROLOGUE_END : 0));
            }
        }
        return flags;
    }

    @Override
    public void visitScope(DieCursor die, int scope, int parentScope, AddressRanges addresses) {
        // A function may be nested in another, whose scope then stays open.
        if (parentScope != UnitStacks.NONE) {
            closeNestedScopes(parentScope);
        } else {
            frameBase = Forms.isBlock(die.getForm(DW_AT_frame_base))
                    ? die.readBlock(DW_AT_frame_base, in -> in.hasMore() ? locations.computeKey(die, in, 0) : 0)
                    : 0;
        }
        if (openScopes.size() == covered.size()) {
            covered.add(new AddressSet());
        }
        AddressSet set = covered.get(openScopes.size());
        openScopes.push(scope);
        set.clear();
        for (int i = 0; i < addresses.count(); i++) {
            set.add(addresses.start(i), addresses.end(i));
        }
        set.normalize();
    }

    private void closeNestedScopes(int scope) {
        while (!openScopes.isEmpty() && openScopes.topInt() != scope) {
            openScopes.popInt();
        }
    }

    @Override
    public void visitDie(DieCursor die, int scope) {
        if (scope == UnitStacks.NONE
                || !die.has(DW_AT_location)
                || (die.tag() != DW_TAG_variable && die.tag() != DW_TAG_formal_parameter)) {
            return;
        }
        closeNestedScopes(scope);
        long origin = die.getReference(DW_AT_abstract_origin);
        long dieOffset = origin == DieCursor.NO_OFFSET ? die.offset() : origin;
        int variable = variablesByDie.computeIfAbsent(dieOffset, key -> variableDieOffsets.size());
        if (variable == variableDieOffsets.size()) {
            variableDieOffsets.add(dieOffset);
        }
        // Each lexical block in which a variable is visible refers to the same location list.
        if (!Forms.isBlock(die.getForm(DW_AT_location))
                && !listsRead.add(Hashes.mix(Hashes.mix(scope, variable), die.getNumber(DW_AT_location, 0)))) {
            return;
        }
        locationList.clear();
        LocationLists.readLocations(
                die, DW_AT_location, (start, end, expression) -> addToList(die, start, end, expression));
        if (isAscending()) {
            for (int i = 0; i < locationList.size(); i += NormalizedUnit.RANGE_SIZE) {
                addLiveRange(
                        locationList.getLong(i), locationList.getLong(i + 1), locationList.getLong(i + 2), variable);
            }
            return;
        }
        // Where the entries of a list overlap, debuggers use the first.
        for (int i = 0; i < locationList.size(); i += NormalizedUnit.RANGE_SIZE) {
            overlapping.add(locationList.getLong(i), locationList.getLong(i + 1), i);
        }
        AddressMap runs = overlapping.reverse().build();
        for (int run = 0; run < runs.count(); run++) {
            if (runs.value(run) != AddressMap.NONE) {
                addLiveRange(runs.start(run), runs.start(run + 1), locationList.getLong(runs.value(run) + 2), variable);
            }
        }
    }

    private void addToList(DieCursor die, long start, long end, Cursor expression) {
        if (expression.hasMore()) {
            locationList.add(start);
            locationList.add(end);
            locationList.add(locations.computeKey(die, expression, frameBase));
        }
    }

    private boolean isAscending() {
        for (int i = NormalizedUnit.RANGE_SIZE; i < locationList.size(); i += NormalizedUnit.RANGE_SIZE) {
            if (locationList.getLong(i) < locationList.getLong(i - 2)) {
                return false;
            }
        }
        return true;
    }

    /** A location counts only where its variable is in scope. */
    private void addLiveRange(long start, long end, long location, int variable) {
        AddressSet scope = covered.get(openScopes.size() - 1);
        for (int range = scope.findRangeFrom(start); range < scope.count() && scope.start(range) < end; range++) {
            ranges.add(Math.max(start, scope.start(range)));
            ranges.add(Math.min(end, scope.end(range)));
            ranges.add(location);
            owners.add(openScopes.topInt());
            owners.add(variable);
        }
    }
}
