package org.dvalin.rewriter.foreign;

import static org.dvalin.formats.dwarf.DebugSection.LINE;
import static org.dvalin.formats.dwarf.DebugSection.MACRO;
import static org.dvalin.formats.dwarf.DebugSection.STR;
import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.formats.io.Cursor;

/** Relocates the string and line table offsets in {@code .debug_macro} (DWARF 5 section 6.3). */
final class MacroTableRelocator {
    private static final int OFFSET_SIZE_FLAG = 1;
    private static final int DEBUG_LINE_OFFSET_FLAG = 2;
    private static final int OPCODE_OPERANDS_TABLE_FLAG = 4;

    private MacroTableRelocator() {}

    static void relocateTables(Cursor in, CopiedSections copied) {
        while (in.hasMore()) {
            int flags = in.skip(2).u8();
            int offsetSize = (flags & OFFSET_SIZE_FLAG) != 0 ? 8 : 4;
            if ((flags & OPCODE_OPERANDS_TABLE_FLAG) != 0) {
                throw in.error("cannot relocate a macro table that has an opcode_operands_table");
            }
            if ((flags & DEBUG_LINE_OFFSET_FLAG) != 0) {
                copied.relocate(
                        MACRO, copied.copyReferenced(MACRO, in.position()), offsetSize, LINE, in.unsigned(offsetSize));
            }
            for (int operation = in.u8(); operation != 0; operation = in.u8()) {
                relocateEntry(operation, in, offsetSize, copied);
            }
        }
    }

    private static void relocateEntry(int operation, Cursor in, int offsetSize, CopiedSections copied) {
        if (operation != DW_MACRO_end_file && operation != DW_MACRO_import && operation != DW_MACRO_import_sup) {
            in.uleb();
        }
        switch (operation) {
            case DW_MACRO_define, DW_MACRO_undef -> in.skipString();
            case DW_MACRO_start_file, DW_MACRO_define_strx, DW_MACRO_undef_strx -> in.uleb();
            case DW_MACRO_end_file -> {}
            case DW_MACRO_define_strp, DW_MACRO_undef_strp ->
                copied.relocate(
                        MACRO, copied.copyReferenced(MACRO, in.position()), offsetSize, STR, in.unsigned(offsetSize));
            case DW_MACRO_import, DW_MACRO_import_sup, DW_MACRO_define_sup, DW_MACRO_undef_sup -> in.skip(offsetSize);
            default -> throw in.error("unknown macro operation " + operation);
        }
    }
}
