package org.dvalin.inspect.verify;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_artificial;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_call_file;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_containing_type;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_decl_file;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_decl_line;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_high_pc;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_location;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_ranges;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_sibling;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_line_strp;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_loclistx;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref1;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref2;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref4;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref8;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref_addr;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref_sig8;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_ref_udata;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_sec_offset;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_strp;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_strx;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_strx1;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_strx2;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_strx4;
import static org.dvalin.formats.dwarf.Dwarf.DW_LANG_Java;
import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_partial_unit;
import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_subprogram;
import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_type_unit;
import static org.dvalin.formats.dwarf.Dwarf.DW_UT_compile;
import static org.dvalin.inspect.verify.FindingCollector.formatHex;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.dwarf.LineTable;
import org.dvalin.reader.dwarf.LocationLists;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.model.ClasslessMethods;
import org.jspecify.annotations.Nullable;

/** The checks that need only one unit. Not thread-safe. */
final class UnitChecks {
    /** Two instructions: the first of a method, and a call that follows it. */
    private static final int MAX_RECOVERED_SEQUENCE_SIZE = 30;

    private static final int MAX_DEPTH = 1 << 16;

    private final DieCursor die;
    private final DieCursor origins;
    private final CodeBounds code;
    private final boolean isNativeImage;
    private final LongSet signatures;
    private final @Nullable GdbIndexTable gdbIndex;
    private final AddressRanges ranges = new AddressRanges();
    private final LineTable lines = new LineTable();
    private final AddressSet lineCoverage = new AddressSet();
    /** Pairs of a DIE offset and the later offset in the unit that it references. */
    private final LongArrayList forwardReferences = new LongArrayList();
    /** By depth: a reusable set, and the set that must contain the DIEs at the next depth. */
    private final List<AddressSet> scopeRanges = new ArrayList<>();

    private final List<AddressSet> enclosingRanges = new ArrayList<>();
    private @Nullable LineHeader header;

    UnitChecks(
            DwarfFile dwarf,
            CodeBounds code,
            boolean isNativeImage,
            LongSet signatures,
            @Nullable GdbIndexTable gdbIndex) {
        this.isNativeImage = isNativeImage;
        this.gdbIndex = gdbIndex;
        die = new DieCursor(dwarf);
        origins = new DieCursor(dwarf);
        this.code = code;
        this.signatures = signatures;
    }

    UnitCheckResult check(DwarfUnit unit) {
        UnitCheckResult result = new UnitCheckResult(unit);
        result.findings.runCatching(() -> {
            if (unit.end() - unit.offset() > Integer.MAX_VALUE) {
                throw unit.createError("the unit is larger than the limit of 2 GiB");
            }
            die.openUnit(unit);
            // gdb ends the table at the second definition.
            if (die.hasDuplicateAbbreviationCode()) {
                throw unit.createError("the unit's abbreviation table defines a code twice");
            }
            if (die.root().language() == DW_LANG_Java && unit.type() == DW_UT_compile) {
                result.findings.report(Check.JAVA_LANGUAGE, () -> result.describeDie(unit.offset()));
            }
            checkLines(result);
            checkDies(result);
        });
        return result;
    }

    private void checkLines(UnitCheckResult result) {
        LineHeader table = LineHeader.of(die);
        header = table;
        lineCoverage.clear();
        // Type units and dwz's partial units reference a compile unit's line table only for its files.
        if (table == null || die.tag() == DW_TAG_type_unit || die.tag() == DW_TAG_partial_unit) {
            return;
        }
        if (table.getSegmentSelectorSize() != 0) {
            throw die.createError(
                    "the line table's segment_selector_size must be 0, got " + table.getSegmentSelectorSize());
        }
        lines.read(die, table);
        for (int sequence = 0; sequence < lines.sequenceCount(); sequence++) {
            int end = lines.endRow(sequence);
            lineCoverage.add(lines.address(lines.firstRow(sequence)), lines.address(end));
            for (int next = lines.firstRow(sequence); next < end; next++) {
                int row = next;
                if (lines.line(row) != 0 && !table.hasFile(lines.file(row))) {
                    result.findings.report(
                            Check.FILE_INDEX,
                            () -> "the line at " + formatHex(lines.address(row)) + " is in file " + lines.file(row));
                }
            }
        }
        lineCoverage.normalize();
    }

    private void checkDies(UnitCheckResult result) {
        forwardReferences.clear();
        IndexedNameChecks indexedNames = IndexedNameChecks.of(gdbIndex, code, result);
        int depth = 0;
        for (boolean isDie = true; ; isDie = die.next()) {
            if (isDie) {
                result.dieOffsets.set((int) (die.offset() - result.unit.offset()));
                checkAttributes(result);
                checkScope(result, depth);
                if (indexedNames != null) {
                    indexedNames.checkDie(die, depth);
                }
            }
            depth = isDie ? depth + (die.hasChildren() ? 1 : 0) : Math.max(0, depth - 1);
            if (!die.hasMore()) {
                break;
            }
        }
        // gdb would read the next unit's header as a DIE.
        if (depth != 0) {
            throw result.unit.createError("the unit ends inside a list of children, at depth " + depth);
        }
        for (int i = 0; i < forwardReferences.size(); i += 2) {
            if (!result.hasDieAt(forwardReferences.getLong(i + 1))) {
                result.reportDangling(forwardReferences.getLong(i), forwardReferences.getLong(i + 1), result.findings);
            }
        }
    }

    private void checkAttributes(UnitCheckResult result) {
        for (int slot = 0; slot < die.abbreviation().attributeCount(); slot++) {
            int attribute = die.abbreviation().attribute(slot);
            switch (die.getForm(attribute)) {
                case DW_FORM_ref1, DW_FORM_ref2, DW_FORM_ref4, DW_FORM_ref8, DW_FORM_ref_udata -> {
                    // A sibling may be the null entry that ends the list.
                    if (attribute != DW_AT_sibling && !result.hasDieAt(die.getReference(attribute))) {
                        forwardReferences.add(die.offset());
                        forwardReferences.add(die.getReference(attribute));
                    }
                }
                case DW_FORM_ref_addr -> result.referrers.putIfAbsent(die.getReference(attribute), die.offset());
                case DW_FORM_ref_sig8 -> {
                    if (attribute == DW_AT_containing_type && ClasslessMethods.isClassless(die)) {
                        result.findings.report(Check.CLASSLESS_METHOD, () -> result.describeDie(die.offset()));
                    } else if (!signatures.contains(die.getNumber(attribute, 0))) {
                        result.reportDangling(die.offset(), die.getNumber(attribute, 0), result.findings);
                    }
                }
                case DW_FORM_strp, DW_FORM_line_strp, DW_FORM_strx, DW_FORM_strx1, DW_FORM_strx2, DW_FORM_strx4 ->
                    die.getString(attribute);
                case DW_FORM_sec_offset, DW_FORM_loclistx -> {
                    if (attribute == DW_AT_location) {
                        LocationLists.readLocations(die, attribute, (start, end, expression) -> {});
                    }
                }
                default -> {
                    if (attribute == DW_AT_decl_file || attribute == DW_AT_call_file) {
                        checkFile(result, attribute);
                    }
                }
            }
        }
    }

    private void checkFile(UnitCheckResult result, int attribute) {
        long index = die.getNumber(attribute, 0);
        LineHeader table = header;
        // If files are numbered from 1, index 0 means no file.
        if (index != 0 && (table == null || !table.hasFile(index))) {
            result.findings.report(
                    Check.FILE_INDEX,
                    () -> result.describeDie(die.offset()) + " has " + Dwarf.formatConstant("DW_AT_", attribute) + " "
                            + index + (table == null ? ", and the unit has no line table" : ""));
        }
    }

    private void checkScope(UnitCheckResult result, int depth) {
        if (depth == scopeRanges.size()) {
            if (depth == MAX_DEPTH) {
                throw die.createError("DIEs nest deeper than the limit of " + MAX_DEPTH);
            }
            scopeRanges.add(new AddressSet());
            enclosingRanges.add(scopeRanges.get(depth));
        }
        boolean isFunction = die.tag() == DW_TAG_subprogram;
        if (depth > 0 && !die.has(DW_AT_ranges) && !die.has(DW_AT_high_pc)) {
            enclosingRanges.set(depth, enclosingRanges.get(depth - 1));
            return;
        }
        // A nested function's code is disjoint from that of the enclosing function.
        AddressSet parent = enclosingRanges.get(isFunction ? 0 : Math.max(0, depth - 1));
        AddressSet covered = scopeRanges.get(depth);
        covered.clear();
        ranges.read(die);
        for (int i = 0; i < ranges.count(); i++) {
            if (code.isLive(ranges.start(i))) {
                covered.add(ranges.start(i), ranges.end(i));
                if (depth == 0 || isFunction) {
                    (isFunction ? result.functions : result.ranges)
                            .add(new UnitCheckResult.DieRange(
                                    result.unit, die.offset(), ranges.start(i), ranges.end(i), ranges.count() == 1));
                }
            }
        }
        covered.normalize();
        enclosingRanges.set(depth, covered);
        long outside = depth == 0 || parent.isEmpty() ? AddressSet.NONE : covered.findFirstOutside(parent);
        if (outside != AddressSet.NONE) {
            result.findings.report(
                    Check.SCOPE_OUTSIDE_PARENT,
                    () -> Dwarf.formatConstant("DW_TAG_", die.tag()) + " at " + result.describeDie(die.offset())
                            + " covers " + formatHex(outside));
        }
        long uncoveredAddress = isFunction ? covered.findFirstOutside(lineCoverage) : AddressSet.NONE;
        if (uncoveredAddress != AddressSet.NONE && hasSource() && !hasLinesAtCallsOnly(covered)) {
            result.findings.report(
                    Check.LINE_COVERAGE,
                    () -> new UnitCheckResult.DieRange(
                                    result.unit, die.offset(), uncoveredAddress, uncoveredAddress, false)
                            .describe());
        }
    }

    /** What dvalin recovers from the runtime metadata has a line at each call instruction, and none between. */
    private boolean hasLinesAtCallsOnly(AddressSet function) {
        int first = lineCoverage.findRangeFrom(function.start(0));
        return isNativeImage
                && Producer.of(die.unit().getRoot()).isDvalin()
                && first < lineCoverage.count()
                && lineCoverage.start(first) < function.end(0)
                && lineCoverage.end(first) - lineCoverage.start(first) <= MAX_RECOVERED_SEQUENCE_SIZE;
    }

    /** Generated code, such as a proxy or a thunk, has no declaration line and needs no line table rows. */
    private boolean hasSource() {
        DieCursor declaration = die.unit().section() == DebugSection.INFO
                ? origins.moveTo(die.offset()).findInOriginChain(origin -> origin.has(DW_AT_decl_line))
                : null;
        return declaration != null
                && declaration.getNumber(DW_AT_decl_line, 0) != 0
                && !declaration.getFlag(DW_AT_artificial);
    }
}
