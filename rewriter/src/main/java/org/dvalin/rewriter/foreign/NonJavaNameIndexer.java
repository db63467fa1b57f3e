package org.dvalin.rewriter.foreign;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.writer.elf.index.GdbIndex;
import org.dvalin.writer.elf.index.GdbIndex.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Adds non-Java units to {@code .gdb_index}. This is safe for C and assembly, which GraalVM links into every image.
 * gdb's naming of entities in other languages, and in partial or split units, cannot be reproduced reliably.
 */
public final class NonJavaNameIndexer {
    private static final Set<Integer> LANGUAGES =
            Set.of(DW_LANG_C89, DW_LANG_C, DW_LANG_C99, DW_LANG_C11, DW_LANG_C17, DW_LANG_Mips_Assembler);

    private final GdbIndex index = new GdbIndex();
    private final AddressRanges ranges = new AddressRanges();

    private final DieCursor origins;

    private NonJavaNameIndexer(DwarfFile dwarf) {
        origins = new DieCursor(dwarf);
    }

    /** Returns an index of the units in {@code sections}, or null if it could be incomplete. */
    public static @Nullable GdbIndex buildIndex(Map<DebugSection, ByteSource> sections) {
        DwarfFile dwarf = new DwarfFile(name -> sections.entrySet().stream()
                .filter(section -> section.getKey().sectionName().equals(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(ByteSource.empty(name)));
        NonJavaNameIndexer indexer = new NonJavaNameIndexer(dwarf);
        DieCursor die = new DieCursor(dwarf);
        try {
            boolean isComplete = dwarf.getSection(DebugSection.TYPES).isEmpty()
                    && dwarf.units().stream().allMatch(unit -> indexer.addUnit(die.openUnit(unit)));
            return isComplete ? indexer.index : null;
        } catch (BadInputException e) {
            // The units are still copied unchanged, and gdb reads as much of them as it can.
            return null;
        }
    }

    private boolean addUnit(DieCursor die) {
        DwarfUnit unit = die.unit();
        if (unit.type() != DW_UT_compile || !LANGUAGES.contains(die.root().language()) || die.has(DW_AT_GNU_dwo_name)) {
            return false;
        }
        index.beginUnit(unit.offset(), unit.end() - unit.offset());
        addRanges(die);
        for (int depth = 1; die.hasMore(); ) {
            if (!die.next()) {
                depth--;
            } else if (die.tag() == DW_TAG_imported_unit || !addDie(die, depth == 1)) {
                return false;
            } else if (die.hasChildren()) {
                depth++;
            }
        }
        return true;
    }

    private void addRanges(DieCursor die) {
        ranges.read(die);
        for (int i = 0; i < ranges.count(); i++) {
            index.addAddressRange(ranges.start(i), ranges.end(i));
        }
    }

    /** A superfluous name only makes gdb expand a unit needlessly, so nested types are indexed too. */
    private boolean addDie(DieCursor die, boolean topLevel) {
        if (die.getFlag(DW_AT_declaration)) {
            return true;
        }
        return switch (die.tag()) {
            case DW_TAG_subprogram, DW_TAG_inlined_subroutine -> {
                addRanges(die);
                yield addNames(die, Kind.FUNCTION, Kind.STATIC_FUNCTION);
            }
            case DW_TAG_variable -> !topLevel || addNames(die, Kind.VARIABLE, Kind.STATIC_VARIABLE);
            case DW_TAG_enumerator -> addNames(die, Kind.STATIC_VARIABLE, Kind.STATIC_VARIABLE);
            case DW_TAG_base_type, DW_TAG_typedef, DW_TAG_structure_type, DW_TAG_union_type, DW_TAG_enumeration_type ->
                addNames(die, Kind.STATIC_TYPE, Kind.STATIC_TYPE);
            default -> true;
        };
    }

    /** Returns false if a name is located in another file. */
    private boolean addNames(DieCursor start, Kind externalKind, Kind staticKind) {
        DieCursor die = hasOwnNames(start)
                ? start
                : origins.moveTo(start.offset()).findInOriginChain(NonJavaNameIndexer::hasOwnNames);
        if (die == null) {
            return false;
        }
        Kind kind = die.getFlag(DW_AT_external) ? externalKind : staticKind;
        return addName(die, DW_AT_name, kind) && addName(die, DW_AT_linkage_name, kind);
    }

    private static boolean hasOwnNames(DieCursor die) {
        return die.has(DW_AT_name) || !die.hasOrigin();
    }

    private boolean addName(DieCursor die, int attribute, Kind kind) {
        String name = die.getString(attribute);
        if (name != null && die.tag() == DW_TAG_base_type) {
            index.addBaseType(name);
        } else if (name != null) {
            index.internName(List.of(name)).add(kind);
        }
        return name != null || !die.has(attribute);
    }
}
