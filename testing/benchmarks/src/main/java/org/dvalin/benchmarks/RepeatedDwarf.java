package org.dvalin.benchmarks;

import static org.dvalin.formats.dwarf.DebugSection.*;
import static org.dvalin.formats.dwarf.Dwarf.*;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FrameSection;

/** Finds the fields of GraalVM's DWARF that must be relocated so that each copy describes distinct classes and code. */
final class RepeatedDwarf {
    private static final long SIGNATURE_STEP = 0x9e3779b97f4a7c15L;
    private static final int SIGNATURE_IN_HEADER = 12;

    private final DwarfFile dwarf;
    private final RepeatedImage.TextLayout text;
    private final Map<DebugSection, RepeatedSection> sections = new EnumMap<>(DebugSection.class);
    private final BitSet renamed = new BitSet();

    RepeatedDwarf(DwarfFile dwarf, RepeatedImage.TextLayout text) {
        this.dwarf = dwarf;
        this.text = text;
        for (DebugSection section : List.of(INFO, STR, LINE, ARANGES, RNGLISTS, LOCLISTS, FRAME)) {
            sections.put(section, new RepeatedSection(dwarf.getSection(section)));
        }
        DieCursor die = new DieCursor(dwarf);
        dwarf.units().forEach(unit -> scanUnit(unit, die));
        renamed.stream().forEach(this::renameString);
        for (DebugSection section : List.of(LINE, ARANGES, RNGLISTS, LOCLISTS)) {
            scanTables(section);
        }
        for (Fde fde : FrameSection.ofDebugFrame(dwarf.getSection(FRAME)).readFdes()) {
            relocateOffset(FRAME, fde.offset() + 4, FRAME);
            relocateAddress(FRAME, fde.addressField());
        }
    }

    Map<DebugSection, RepeatedSection> sections() {
        return sections;
    }

    private void scanUnit(DwarfUnit unit, DieCursor die) {
        if (unit.type() == DW_UT_type) {
            getSection(INFO).addIncrement(unit.offset() + SIGNATURE_IN_HEADER, 8, SIGNATURE_STEP);
        }
        for (die.openUnit(unit); die.hasMore(); die.next()) {
            for (int slot = 0; slot < die.abbreviation().attributeCount(); slot++) {
                scanAttribute(die, die.abbreviation().attribute(slot));
            }
        }
    }

    private void scanAttribute(DieCursor die, int attribute) {
        long position = die.getValueOffset(attribute);
        switch (die.getForm(attribute)) {
            case DW_FORM_addr -> relocateAddress(INFO, position);
            case DW_FORM_ref_addr -> relocateOffset(INFO, position, INFO);
            case DW_FORM_ref_sig8 -> getSection(INFO).addIncrement(position, 8, SIGNATURE_STEP);
            case DW_FORM_sec_offset ->
                relocateOffset(
                        INFO,
                        position,
                        attribute == DW_AT_stmt_list ? LINE : attribute == DW_AT_ranges ? RNGLISTS : LOCLISTS);
            case DW_FORM_strp -> {
                relocateOffset(INFO, position, STR);
                if (attribute == DW_AT_linkage_name || (attribute == DW_AT_name && hasGlobalName(die.tag()))) {
                    renamed.set((int) die.getNumber(attribute, 0));
                }
            }
            default -> {}
        }
    }

    private static boolean hasGlobalName(int tag) {
        return switch (tag) {
            case DW_TAG_class_type, DW_TAG_union_type, DW_TAG_structure_type, DW_TAG_typedef, DW_TAG_constant -> true;
            default -> false;
        };
    }

    /** Changes the first letter after any prefix, such as {@code _z_.} or {@code _ZN}, and so keeps the length. */
    private void renameString(int start) {
        ByteBuffer strings = getSection(STR).bytes();
        int cursorOffset =
                strings.get(start) == '_' && Character.toLowerCase(strings.get(start + 1)) == 'z' ? start + 3 : start;
        while (strings.get(cursorOffset) != 0 && !Character.isLetter(strings.get(cursorOffset))) {
            cursorOffset++;
        }
        if (strings.get(cursorOffset) != 0) {
            getSection(STR).addLetterIncrement(cursorOffset);
        }
    }

    private void scanTables(DebugSection section) {
        for (Cursor in = dwarf.getSection(section).cursor(); in.hasMore(); ) {
            long start = in.position();
            in.limit(in.u32() + in.position());
            switch (section) {
                case LINE -> scanLines(in);
                case ARANGES -> scanAddressRanges(in, start);
                default -> scanLists(in, section);
            }
            in.seek(in.limit()).limit(in.source().size());
        }
    }

    private void scanAddressRanges(Cursor in, long start) {
        relocateOffset(ARANGES, start + 6, INFO);
        for (long cursorOffset = start + 16; cursorOffset < in.limit(); cursorOffset += 16) {
            relocateAddress(ARANGES, cursorOffset);
        }
    }

    private void scanLines(Cursor in) {
        long program = in.skip(2).u32() + in.position();
        byte[] operandCounts = in.bytes(in.skip(5).u8() - 1L);
        for (in.seek(program); in.hasMore(); ) {
            int opcode = in.u8();
            if (opcode == 0) {
                long length = in.uleb();
                if (in.u8() == DW_LNE_set_address) {
                    relocateAddress(LINE, in.position());
                }
                in.skip(length - 1);
            } else if (opcode == DW_LNS_fixed_advance_pc) {
                in.skip(2);
            } else if (opcode <= operandCounts.length && operandCounts[opcode - 1] != 0) {
                in.uleb();
            }
        }
    }

    private void scanLists(Cursor in, DebugSection section) {
        boolean locations = section == LOCLISTS;
        for (in.skip(4 * in.skip(4).u32()); in.hasMore(); ) {
            int kind = in.u8();
            if (kind == (locations ? DW_LLE_base_address : DW_RLE_base_address)) {
                relocateAddress(section, in.position());
                in.skip(8);
            } else if (kind == DW_RLE_offset_pair) {
                in.uleb();
                in.uleb();
                in.skip(locations ? in.uleb() : 0);
            } else if (kind != DW_RLE_end_of_list) {
                throw in.error("GraalVM is not known to write list entries of kind " + kind);
            }
        }
    }

    private void relocateAddress(DebugSection container, long position) {
        text.relocateAddress(getSection(container), (int) position);
    }

    private void relocateOffset(DebugSection container, long position, DebugSection target) {
        getSection(container)
                .addIncrement(position, 4, getSection(target).bytes().capacity());
    }

    private RepeatedSection getSection(DebugSection section) {
        return Objects.requireNonNull(sections.get(section));
    }
}
