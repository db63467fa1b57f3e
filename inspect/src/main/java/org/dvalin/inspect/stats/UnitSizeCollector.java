package org.dvalin.inspect.stats;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.reader.dwarf.UnitStacks.NONE;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.dvalin.model.Type;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.dwarf.InlineStackReader;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.dwarf.LocationLists;
import org.dvalin.reader.dwarf.UnitIndex;
import org.dvalin.reader.dwarf.UnitStacks;
import org.jspecify.annotations.Nullable;

/** Attributes each byte of a unit to a class, a depth and an inlined method. Not thread-safe. */
final class UnitSizeCollector implements InlineStackReader.Visitor {
    private static final String UNNAMED = "(unnamed types)";

    /** The abstract instance of an inlined call: its size including children, and its variable count. */
    private record Origin(long bytes, int variables) {}

    private final InlineStackReader reader;
    private final DieCursor die;
    private final Long2ObjectOpenHashMap<Origin> externalOrigins = new Long2ObjectOpenHashMap<>();

    // Indexed by scope.
    private final List<SizeCounters> scopes = new ArrayList<>();
    private final IntArrayList depths = new IntArrayList();
    private final LongArrayList origins = new LongArrayList();
    private final LongArrayList scopeSizes = new LongArrayList();

    /** The bytes outside all functions. */
    private SizeCounters nonFunctionCounters = new SizeCounters();

    private SizeCounters lastCounters = nonFunctionCounters;
    private long lastOffset;
    private long lastList;
    private @Nullable String firstClass;

    UnitSizeCollector(DwarfFile dwarf, CodeBounds code, FunctionNameResolver names) {
        reader = new InlineStackReader(dwarf, code, names);
        die = new DieCursor(dwarf);
    }

    SizeBreakdown measure(DwarfUnit unit) {
        scopes.clear();
        depths.clear();
        origins.clear();
        scopeSizes.clear();
        lastCounters = nonFunctionCounters = new SizeCounters();
        lastOffset = unit.offset();
        firstClass = null;
        UnitStacks stacks = reader.read(unit, this);
        attributeBytes(unit.end(), nonFunctionCounters);
        LineHeader header = UnitIndex.mayHaveCode(unit) ? LineHeader.of(die.openUnit(unit)) : null;
        nonFunctionCounters.lineBytes =
                header == null ? 0 : header.end() - unit.getRoot().lineTable();

        SizeBreakdown breakdown = new SizeBreakdown();
        SizeCounters depthZero = breakdown.getDepthCounters(0);
        depthZero.add(nonFunctionCounters);
        countVariables(unit, breakdown);
        countRows(stacks, header == null ? 0 : header.getProgramSize(), breakdown);
        for (int scope = 0; scope < scopes.size(); scope++) {
            breakdown.getDepthCounters(depths.getInt(scope)).add(scopes.get(scope));
            if (depths.getInt(scope) > 0) {
                breakdown.getCalleeCounters(stacks.function(scope)).add(scopes.get(scope));
            }
        }
        attributeToClasses(unit, stacks, breakdown);
        return breakdown;
    }

    /** The bytes between two DIE offsets are attributed to the first DIE. */
    private void attributeBytes(long offset, SizeCounters next) {
        lastCounters.dieBytes += offset - lastOffset;
        lastOffset = offset;
        lastCounters = next;
    }

    @Override
    public void visitScope(DieCursor entry, int scope, int caller, AddressRanges ranges) {
        SizeCounters counters = new SizeCounters();
        attributeBytes(entry.offset(), counters);
        counters.scopes = 1;
        long list = entry.getNumber(DW_AT_ranges, DieCursor.NO_OFFSET);
        // A call with the same ranges as its caller may share its list. A list also has a base entry and a terminator.
        counters.rangeEntries = list == DieCursor.NO_OFFSET || list == lastList ? 0 : ranges.count() + 1;
        lastList = list;
        long scopeSize = 0;
        for (int i = 0; i < ranges.count(); i++) {
            scopeSize += ranges.end(i) - ranges.start(i);
        }
        scopes.add(counters);
        depths.add(caller == NONE ? 0 : depths.getInt(caller) + 1);
        origins.add(entry.getOriginOffset());
        scopeSizes.add(scopeSize);
    }

    @Override
    public void visitDie(DieCursor entry, int scope) {
        SizeCounters counters = scope == NONE ? nonFunctionCounters : scopes.get(scope);
        attributeBytes(entry.offset(), counters);
        int tag = entry.tag();
        if (firstClass == null
                && (tag == DW_TAG_class_type || tag == DW_TAG_union_type || tag == DW_TAG_structure_type)) {
            boolean isOwn = !entry.getFlag(DW_AT_declaration) || entry.has(DW_AT_signature);
            firstClass = isOwn ? entry.getString(DW_AT_name) : null;
        } else if (scope != NONE && isVariable(tag)) {
            long scopeSize = scopeSizes.getLong(scope);
            long before = counters.locatedBytes;
            LocationLists.readLocations(entry, DW_AT_location, (start, end, expression) -> {
                counters.locationEntries += end == LocationLists.WHOLE_SCOPE ? 0 : 1;
                long bytes = expression.hasMore() ? Math.min(scopeSize, end - start) : 0;
                counters.locatedBytes = Math.min(before + scopeSize, counters.locatedBytes + bytes);
            });
            counters.locatedBytes = entry.has(DW_AT_const_value) ? before + scopeSize : counters.locatedBytes;
            counters.declared++;
            counters.located += counters.locatedBytes > before ? 1 : 0;
        }
    }

    private static boolean isVariable(int tag) {
        return tag == DW_TAG_variable || tag == DW_TAG_formal_parameter;
    }

    /** Also attributes each inlined method's declaration to the smallest depth at which the unit uses it. */
    private void countVariables(DwarfUnit unit, SizeBreakdown breakdown) {
        Long2ObjectOpenHashMap<Origin> local = new Long2ObjectOpenHashMap<>();
        Long2IntOpenHashMap leastDepths = new Long2IntOpenHashMap();
        for (int scope = 0; scope < scopes.size(); scope++) {
            SizeCounters counters = scopes.get(scope);
            long offset = origins.getLong(scope);
            if (offset != DieCursor.NO_OFFSET) {
                Origin origin =
                        (unit.contains(offset) ? local : externalOrigins).computeIfAbsent(offset, this::readOrigin);
                counters.declared = Math.max(counters.declared, origin.variables());
                leastDepths.mergeInt(offset, depths.getInt(scope), Math::min);
            }
            counters.scopeBytes = counters.declared * scopeSizes.getLong(scope);
        }
        local.forEach((long offset, Origin origin) -> {
            breakdown.getDepthCounters(0).dieBytes -= origin.bytes();
            breakdown.getDepthCounters(leastDepths.get(offset)).dieBytes += origin.bytes();
        });
    }

    private Origin readOrigin(long offset) {
        int variables = 0;
        for (int depth = die.moveTo(offset).hasChildren() ? 1 : 0; depth > 0; ) {
            if (!die.next()) {
                depth--;
            } else if (die.tag() == DW_TAG_lexical_block && die.hasChildren()) {
                depth++;
            } else {
                variables += isVariable(die.tag()) ? 1 : 0;
                die.skipChildren();
            }
        }
        return new Origin(die.offset() + 1 - offset, variables);
    }

    /** A row is attributed to the depth at which its stack first differs from the previous row's. */
    private void countRows(UnitStacks stacks, long programBytes, SizeBreakdown breakdown) {
        UnitStacks.SourcePositions rows = stacks.rows();
        UnitStacks.SourcePositions calls = stacks.calls();
        double rowBytes = (double) programBytes / Math.max(1, rows.count());
        for (int row = 0; row + 1 < rows.count(); row++) {
            int scope = rows.scope(row);
            int previous = row == 0 ? NONE : rows.scope(row - 1);
            if (scope != NONE) {
                scopes.get(scope).codeBytes += stacks.address(row + 1) - stacks.address(row);
            }
            int line = rows.line(row);
            int previousLine = row == 0 ? 0 : rows.line(row - 1);
            while (scope != previous && scope != NONE && previous != NONE) {
                if (scope > previous) {
                    line = calls.line(scope);
                    scope = calls.scope(scope);
                } else {
                    previousLine = calls.line(previous);
                    previous = calls.scope(previous);
                }
            }
            int depth = scope != previous || scope == NONE ? 0 : depths.getInt(scope) + (line == previousLine ? 1 : 0);
            breakdown.getDepthCounters(0).lineBytes -= rowBytes;
            breakdown.getDepthCounters(depth).lineBytes += rowBytes;
        }
    }

    /**
     * Attributes a function's bytes to its class, and the rest of the unit in proportion to the classes' code sizes.
     */
    private void attributeToClasses(DwarfUnit unit, UnitStacks stacks, SizeBreakdown breakdown) {
        String unitName = Objects.requireNonNullElse(unit.getRoot().name(), UNNAMED);
        SizeCounters[] owners = new SizeCounters[scopes.size()];
        long code = 0;
        for (int scope = 0; scope < owners.length; scope++) {
            int caller = stacks.calls().scope(scope);
            String owner = caller == NONE ? stacks.function(scope).owner() : "";
            owners[scope] =
                    caller != NONE ? owners[caller] : breakdown.getClassCounters(owner.isEmpty() ? unitName : owner);
            owners[scope].add(scopes.get(scope));
            code += scopes.get(scope).codeBytes;
        }
        if (code == 0) {
            breakdown
                    .getClassCounters(firstClass == null ? unitName : firstClass.replace(Type.Encoded.PREFIX, ""))
                    .add(nonFunctionCounters);
            return;
        }
        for (SizeCounters owner : breakdown.byClass.values()) {
            owner.dieBytes += Math.round((double) nonFunctionCounters.dieBytes * owner.codeBytes / code);
            owner.lineBytes += nonFunctionCounters.lineBytes * owner.codeBytes / code;
        }
    }
}
