package org.dvalin.rewriter.foreign;

import static org.dvalin.formats.dwarf.DebugSection.*;
import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.ExpressionReferences;
import org.dvalin.reader.dwarf.Forms;
import org.dvalin.reader.dwarf.LocationLists;

/**
 * Copies non-Java units byte for byte, with all the data that they reference. Only section offsets are relocated, so
 * the units' content need not be interpreted.
 */
public final class NonJavaUnitCopier {
    private final CopiedSections copied;
    private final DieCursor die;
    private final Cursor info;
    private final Cursor types;

    private NonJavaUnitCopier(DwarfFile dwarf, List<DwarfUnit> units) {
        die = new DieCursor(dwarf);
        copied = new CopiedSections(dwarf, units, findFirstLocationList(die, units));
        info = dwarf.getSection(INFO).cursor();
        types = dwarf.getSection(TYPES).cursor();
    }

    /** Returns the debug sections reduced to {@code infoUnits}, the type units and the gdb scripts. */
    public static Map<DebugSection, ByteSource> extract(DwarfFile dwarf, List<DwarfUnit> infoUnits) {
        if (infoUnits.size() == dwarf.units().size()) {
            return getUnchangedSections(dwarf);
        }
        List<DwarfUnit> units = new ArrayList<>(infoUnits);
        units.addAll(dwarf.readUnits(TYPES));
        Map<DebugSection, ByteSource> sections = new EnumMap<>(Map.of(GDB_SCRIPTS, dwarf.getSection(GDB_SCRIPTS)));
        if (units.isEmpty()) {
            return sections;
        }
        NonJavaUnitCopier copier = new NonJavaUnitCopier(dwarf, units);
        units.forEach(copier::relocateUnit);
        MacroTableRelocator.relocateTables(dwarf.getSection(MACRO).cursor(), copier.copied);
        copier.copyAddressRanges(dwarf);
        sections.putAll(copier.copied.getContents());
        return sections;
    }

    /** If no unit is removed, no relocation is needed, so unsupported constructs cannot be corrupted. */
    private static Map<DebugSection, ByteSource> getUnchangedSections(DwarfFile dwarf) {
        Map<DebugSection, ByteSource> sections = new EnumMap<>(DebugSection.class);
        for (DebugSection section : DebugSection.values()) {
            if (section != FRAME && !dwarf.getSection(section).isEmpty()) {
                sections.put(section, dwarf.getSection(section));
            }
        }
        return sections;
    }

    /** Returns the lowest offset into {@code .debug_loc} that {@code units} reference. */
    private static long findFirstLocationList(DieCursor die, List<DwarfUnit> units) {
        long first = Long.MAX_VALUE;
        for (DwarfUnit unit : units) {
            for (die.openUnit(unit); unit.version() < 5; die.next()) {
                for (int slot = 0; slot < die.abbreviation().attributeCount(); slot++) {
                    int attribute = die.abbreviation().attribute(slot);
                    int form = die.getForm(attribute);
                    if ((isLocation(attribute) || attribute == DW_AT_GNU_locviews)
                            && isSectionOffset(unit, attribute, form)) {
                        first = Math.min(first, die.getNumber(attribute, 0));
                    }
                }
                if (!die.hasMore()) {
                    break;
                }
            }
        }
        return first;
    }

    private void relocateUnit(DwarfUnit unit) {
        long shift = copied.copyBytes(unit.section(), unit.offset(), unit.end()) - unit.offset();
        die.openUnit(unit);
        long abbreviationField = unit.offset() + (unit.offsetSize() == 4 ? 4 : 12) + (unit.version() == 5 ? 4 : 2);
        long abbreviations = copied.copyBytes(ABBREV, unit.abbreviationOffset(), die.getAbbreviationTableEnd());
        copied.patchOffset(unit.section(), abbreviationField + shift, unit.offsetSize(), abbreviations);
        relocateDie(unit, shift);
        while (die.hasMore()) {
            die.next();
            relocateDie(unit, shift);
        }
    }

    private void relocateDie(DwarfUnit unit, long shift) {
        for (int slot = 0; slot < die.abbreviation().attributeCount(); slot++) {
            int attribute = die.abbreviation().attribute(slot);
            int form = die.getForm(attribute);
            long position = die.getValueOffset(attribute) + shift;
            long value = die.getNumber(attribute, 0);
            int size = unit.offsetSize();
            if (form == DW_FORM_strp || form == DW_FORM_line_strp) {
                copied.relocate(unit.section(), position, size, form == DW_FORM_strp ? STR : LINE_STR, value);
            } else if (form == DW_FORM_ref_addr) {
                copied.relocate(unit.section(), position, ExpressionReferences.getReferenceSize(unit), INFO, value);
            } else if (form == DW_FORM_exprloc
                    || (unit.version() < 4 && Forms.isBlock(form) && isLocation(attribute))) {
                relocateExpression(unit, attribute);
            } else if (form == DW_FORM_loclistx) {
                relocateLocationList(unit, attribute);
            } else if (isSectionOffset(unit, attribute, form)) {
                relocateSectionOffset(unit, attribute, position, value);
            }
        }
    }

    private static boolean isSectionOffset(DwarfUnit unit, int attribute, int form) {
        if (form == DW_FORM_sec_offset) {
            return true;
        }
        return unit.version() < 4
                && (form == DW_FORM_data4 || form == DW_FORM_data8)
                && (isLocation(attribute)
                        || attribute == DW_AT_stmt_list
                        || attribute == DW_AT_ranges
                        || attribute == DW_AT_GNU_locviews);
    }

    private static boolean isLocation(int attribute) {
        return switch (attribute) {
            case DW_AT_location,
                    DW_AT_string_length,
                    DW_AT_return_addr,
                    DW_AT_data_member_location,
                    DW_AT_frame_base,
                    DW_AT_segment,
                    DW_AT_static_link,
                    DW_AT_use_location,
                    DW_AT_vtable_elem_location -> true;
            default -> false;
        };
    }

    private void relocateSectionOffset(DwarfUnit unit, int attribute, long position, long offset) {
        boolean isVersion5 = unit.version() == 5;
        long outputOffset = switch (attribute) {
            case DW_AT_stmt_list -> copied.copyReferenced(LINE, offset);
            case DW_AT_ranges, DW_AT_start_scope, DW_AT_GNU_ranges_base ->
                copied.copyReferenced(isVersion5 ? RNGLISTS : RANGES, offset);
            case DW_AT_addr_base, DW_AT_GNU_addr_base -> copied.copyReferenced(ADDR, offset);
            case DW_AT_macros, DW_AT_GNU_macros -> copied.copyReferenced(MACRO, offset);
            case DW_AT_macro_info, DW_AT_GNU_pubnames, DW_AT_GNU_pubtypes -> offset;
            // A base offset points just past the table's header, which for an empty table is its end.
            case DW_AT_str_offsets_base -> copied.copyReferenced(STR_OFFSETS, offset - 1) + 1;
            case DW_AT_rnglists_base -> copied.copyReferenced(RNGLISTS, offset - 1) + 1;
            case DW_AT_loclists_base -> copied.copyReferenced(LOCLISTS, offset - 1) + 1;
            default -> {
                if (isLocation(attribute)) {
                    relocateLocationList(unit, attribute);
                } else if (attribute != DW_AT_GNU_locviews) {
                    throw die.createError(
                            "cannot move a unit with a section offset in " + Dwarf.formatConstant("DW_AT_", attribute));
                }
                yield copied.copyReferenced(isVersion5 ? LOCLISTS : LOC, offset);
            }
        };
        copied.patchOffset(unit.section(), position, unit.offsetSize(), outputOffset);
    }

    private void relocateExpression(DwarfUnit unit, int attribute) {
        Cursor in = unit.section() == TYPES ? types : info;
        long length =
                Forms.readBlockLength(in.limit(unit.end()).seek(die.getValueOffset(attribute)), die.getForm(attribute));
        long shift = copied.copyBytes(unit.section(), unit.offset(), unit.end()) - unit.offset();
        int size = ExpressionReferences.getReferenceSize(unit);
        ExpressionReferences.scanReferences(
                in.limit(in.position() + length),
                unit,
                dieOffset -> copied.relocate(unit.section(), in.position() - size + shift, size, INFO, dieOffset));
    }

    private void relocateLocationList(DwarfUnit unit, int attribute) {
        DebugSection lists = unit.version() == 5 ? LOCLISTS : LOC;
        int size = ExpressionReferences.getReferenceSize(unit);
        LocationLists.readAllLocations(
                die,
                attribute,
                (start, end, in) -> ExpressionReferences.scanReferences(
                        in,
                        unit,
                        dieOffset -> copied.relocate(
                                lists, copied.copyReferenced(lists, in.position() - size), size, INFO, dieOffset)));
    }

    private void copyAddressRanges(DwarfFile dwarf) {
        for (Cursor in = dwarf.getSection(ARANGES).cursor(); DwarfUnit.skipPadding(in); ) {
            long start = in.position();
            int size = ContributionCopier.skipTable(in);
            long end = in.position();
            if (end - start > 12 + size
                    && copied.isCopied(dwarf.requireUnit(
                            in.seek(start + (size == 4 ? 6 : 14)).unsigned(size)))) {
                copied.copyReferenced(ARANGES, start);
            }
            in.seek(end);
        }
    }
}
