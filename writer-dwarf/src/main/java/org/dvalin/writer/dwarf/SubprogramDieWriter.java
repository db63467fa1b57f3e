package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.LexicalBlock;
import org.dvalin.emitter.ScopeRanges;
import org.dvalin.emitter.VisibleLocals;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Method;
import org.dvalin.model.Scopes;
import org.jspecify.annotations.Nullable;

/** Writes the DIEs of compiled methods and their trees of inlined calls (DWARF 5 section 3.3.8). */
final class SubprogramDieWriter {
    private final Emission emission;
    private final DieWriter dies;
    private final AddressEncoder addresses;
    private final LocationExpressionEncoder expressions;
    private final FileTable files;
    private final MethodDieTable methods;
    private final ListTable rangeLists;
    private final VariableDieWriter variables;
    private final LexicalBlockDieWriter blocks;
    private final ScopeRanges ranges;
    private final boolean writesSiblings;
    private long codeAddress;

    SubprogramDieWriter(
            Emission emission, UnitWriters unit, MethodDieTable methods, ScopeRanges ranges, boolean writesSiblings) {
        this.writesSiblings = writesSiblings;
        this.emission = emission;
        dies = unit.dies();
        addresses = unit.addresses();
        expressions = unit.expressions();
        files = unit.files();
        rangeLists = unit.rangeLists();
        variables = new VariableDieWriter(emission.localScopes(), dies, expressions, unit.locationLists(), methods);
        blocks = new LexicalBlockDieWriter(dies, addresses, rangeLists);
        this.methods = methods;
        this.ranges = ranges;
    }

    /** Writes one method. The first of {@code parts} contains its entry point. */
    void writeSubprogram(List<CodeColumns> parts) {
        CodeColumns entry = parts.get(0);
        Method method = entry.method();
        dies.begin(DW_TAG_subprogram)
                .reference(
                        methods.isInlined(method) ? DW_AT_abstract_origin : DW_AT_specification,
                        methods.getDieOffset(method));
        boolean hasChildren = !emission.getVariables(method).isEmpty();
        for (CodeColumns part : parts) {
            hasChildren |= part.scopes().count() > 1 || part.rows().hasLineCopies();
        }
        if (parts.size() == 1) {
            dies.address(DW_AT_low_pc, entry.address()).number(DW_AT_high_pc, entry.size());
        } else {
            int list = rangeLists.beginList();
            for (CodeColumns part : parts) {
                rangeLists.setBaseAddress(part.address(), 1);
                rangeLists.addRange(0, part.size());
            }
            rangeLists.endList();
            rangeLists.addReference(dies, DW_AT_ranges, list);
        }
        dies.expression(DW_AT_frame_base, expressions.encodeFrameBase());
        if (!hasChildren) {
            dies.end(false);
            return;
        }
        // DW_AT_sibling lets a debugger's indexer skip the inlined calls, which are most of the file.
        DieLabel sibling = new DieLabel();
        if (writesSiblings) {
            dies.reference(DW_AT_sibling, sibling);
        }
        dies.end(true);
        VisibleLocals visible = emission.findVisibleLocals(parts, Scopes.ROOT);
        variables.writeRoot(parts, emission.getVariables(method), visible);
        for (CodeColumns part : parts) {
            ranges.derive(part);
            codeAddress = addresses.resolve(part.address());
            writeBody(part, Scopes.ROOT, Scopes.NONE, visible);
        }
        dies.endChildren();
        dies.bindLabel(sibling);
    }

    /** Writes the lexical blocks, line copies and inlined calls of {@code scope}, whose range list is {@code list}. */
    private void writeBody(CodeColumns code, int scope, int list, @Nullable VisibleLocals visible) {
        if (visible != null && visible.needsBlocks()) {
            Int2IntMap locationLists = new Int2IntOpenHashMap();
            for (LexicalBlock block : LexicalBlock.partition(code, ranges, scope, visible)) {
                writeBlock(code, scope, list, block, locationLists);
            }
            return;
        }
        for (int row = ranges.firstLineCopy(scope); row != Scopes.NONE; row = ranges.nextLineCopy(row)) {
            blocks.writeLineCopy(code, row);
        }
        for (int call = ranges.firstChild(scope); call != Scopes.NONE; call = ranges.nextSibling(call)) {
            writeCall(code, call, list);
        }
    }

    private void writeBlock(CodeColumns code, int scope, int list, LexicalBlock block, Int2IntMap locationLists) {
        if (!block.locals().isEmpty()) {
            blocks.begin(code, block.ranges());
            variables.writeBlock(code, scope, block, locationLists);
        }
        block.lineCopies().forEach((int row) -> blocks.writeLineCopy(code, row));
        block.calls().forEach((int call) -> writeCall(code, call, list));
        if (!block.locals().isEmpty()) {
            dies.endChildren();
        }
    }

    private void writeCall(CodeColumns code, int call, int callerList) {
        Scopes scopes = code.scopes();
        LiveRanges live = code.liveRanges();
        dies.begin(DW_TAG_inlined_subroutine)
                .reference(DW_AT_abstract_origin, methods.getDieOffset(scopes.method(call)));
        int list = addRanges(code, call, callerList);
        String file = scopes.callFile(call);
        if (file != null) {
            dies.callSite(files.getIndex(file), scopes.callLine(call));
        } else {
            dies.number(DW_AT_call_line, scopes.callLine(call));
        }
        if (scopes.discriminator(call) != 0) {
            dies.number(DW_AT_GNU_discriminator, scopes.discriminator(call));
        }
        int firstLive = live.findFirstRange(call);
        boolean hasVariables = firstLive < live.count() && live.scope(firstLive) == call;
        VisibleLocals visible =
                hasVariables || code.blockRanges().count() > 0 ? emission.findVisibleLocals(List.of(code), call) : null;
        boolean hasChildren = hasVariables
                || (visible != null && visible.needsBlocks())
                || ranges.firstChild(call) != Scopes.NONE
                || ranges.firstLineCopy(call) != Scopes.NONE;
        dies.end(hasChildren);
        if (hasVariables) {
            variables.writeInlined(code, ranges, call, firstLive, visible);
        }
        if (hasChildren) {
            writeBody(code, call, list, visible);
            dies.endChildren();
        }
    }

    /** Adds a call's address attributes, and returns its range list if it has one. */
    private int addRanges(CodeColumns code, int call, int callerList) {
        Scopes scopes = code.scopes();
        int first = ranges.firstRange(call);
        if (callerList != Scopes.NONE && hasParentRanges(scopes, call)) {
            rangeLists.addReference(dies, DW_AT_ranges, callerList);
            return callerList;
        }
        // An address and a length are shorter than a list, unless a callee shares the list.
        int callee = ranges.firstChild(call);
        if (!addresses.isRelocatable()
                && ranges.nextRange(first) == Scopes.NONE
                && scopes.entry(call) == Scopes.NONE
                && (callee == Scopes.NONE || !hasParentRanges(scopes, callee))) {
            dies.address(DW_AT_low_pc, codeAddress + ranges.start(first));
            dies.number(DW_AT_high_pc, ranges.end(first) - ranges.start(first));
            return Scopes.NONE;
        }
        int list = writeRangeList(code, call);
        rangeLists.addReference(dies, DW_AT_ranges, list);
        return list;
    }

    /** An inlined call whose ranges equal its parent's reuses the parent's range list. */
    private boolean hasParentRanges(Scopes scopes, int call) {
        int caller = scopes.parent(call);
        int callRange = ranges.firstRange(call);
        int parentRange = ranges.firstRange(caller);
        while (callRange != Scopes.NONE
                && parentRange != Scopes.NONE
                && ranges.start(callRange) == ranges.start(parentRange)
                && ranges.end(callRange) == ranges.end(parentRange)) {
            callRange = ranges.nextRange(callRange);
            parentRange = ranges.nextRange(parentRange);
        }
        return callRange == parentRange && scopes.entry(call) == scopes.entry(caller);
    }

    /** gdb breaks at the start of a list's first range, so the range of the entry point is written first. */
    private int writeRangeList(CodeColumns code, int call) {
        int entry = code.scopes().entry(call);
        int entryRange = Scopes.NONE;
        int count = 0;
        for (int range = ranges.firstRange(call); range != Scopes.NONE; range = ranges.nextRange(range)) {
            count++;
            entryRange = entry >= ranges.start(range) && entry < ranges.end(range) ? range : entryRange;
        }
        int list = rangeLists.beginList();
        rangeLists.setBaseAddress(code.address(), count);
        if (entryRange != Scopes.NONE) {
            rangeLists.addRange(entry, ranges.end(entryRange));
        }
        for (int range = ranges.firstRange(call); range != Scopes.NONE; range = ranges.nextRange(range)) {
            int end = range == entryRange ? entry : ranges.end(range);
            if (end > ranges.start(range)) {
                rangeLists.addRange(ranges.start(range), end);
            }
        }
        rangeLists.endList();
        return list;
    }
}
