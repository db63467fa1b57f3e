package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.io.Cursor;

/** Reads attribute values by form (DWARF 5 sections 7.5.5 and 7.5.6), in DIEs and in line program headers. */
public final class Forms {
    private Forms() {}

    /** Reads a number, offset or index. For a string or block, it skips the value and returns where it starts. */
    public static long readValue(Cursor in, int form, int offsetSize, DwarfUnit unit) {
        return switch (form) {
            case DW_FORM_data1, DW_FORM_flag, DW_FORM_ref1, DW_FORM_strx1, DW_FORM_addrx1 -> in.u8();
            case DW_FORM_data2, DW_FORM_ref2, DW_FORM_strx2, DW_FORM_addrx2 -> in.u16();
            case DW_FORM_data4, DW_FORM_ref4, DW_FORM_strx4, DW_FORM_addrx4, DW_FORM_ref_sup4 -> in.u32();
            case DW_FORM_data8, DW_FORM_ref8, DW_FORM_ref_sig8, DW_FORM_ref_sup8 -> in.u64();
            case DW_FORM_udata, DW_FORM_ref_udata, DW_FORM_strx, DW_FORM_addrx, DW_FORM_loclistx, DW_FORM_rnglistx ->
                in.uleb();
            case DW_FORM_addr -> in.unsigned(unit.addressSize());
            case DW_FORM_strp, DW_FORM_line_strp, DW_FORM_sec_offset, DW_FORM_strp_sup -> in.unsigned(offsetSize);
            case DW_FORM_ref_addr -> in.unsigned(unit.version() == 2 ? unit.addressSize() : offsetSize);
            case DW_FORM_flag_present -> 1;
            default -> readUncommonValue(in, form, offsetSize);
        };
    }

    private static long readUncommonValue(Cursor in, int form, int offsetSize) {
        long start = in.position();
        return switch (form) {
            case DW_FORM_sdata -> in.sleb();
            case DW_FORM_strx3, DW_FORM_addrx3 -> in.unsigned(3);
            case DW_FORM_GNU_addr_index, DW_FORM_GNU_str_index -> in.uleb();
            case DW_FORM_GNU_ref_alt, DW_FORM_GNU_strp_alt -> in.unsigned(offsetSize);
            case DW_FORM_string -> {
                in.skipString();
                yield start;
            }
            default -> {
                in.skip(readBlockLength(in, form));
                yield start;
            }
        };
    }

    /** Reads the length that a block or expression starts with. */
    public static long readBlockLength(Cursor in, int form) {
        return switch (form) {
            case DW_FORM_block1 -> in.u8();
            case DW_FORM_block2 -> in.u16();
            case DW_FORM_block4 -> in.u32();
            case DW_FORM_block, DW_FORM_exprloc -> in.uleb();
            case DW_FORM_data16 -> 16;
            default -> throw in.error("unexpected form " + Dwarf.formatConstant("DW_FORM_", form));
        };
    }

    /** The size of a value with 64-bit addresses and 32-bit offsets, or -1 if the value must be decoded to skip it. */
    static int getDefaultSize(int form) {
        return switch (form) {
            case DW_FORM_flag_present, DW_FORM_implicit_const -> 0;
            case DW_FORM_data1, DW_FORM_flag, DW_FORM_ref1 -> 1;
            case DW_FORM_data2, DW_FORM_ref2 -> 2;
            case DW_FORM_data4, DW_FORM_ref4, DW_FORM_ref_addr, DW_FORM_strp, DW_FORM_sec_offset -> 4;
            case DW_FORM_data8, DW_FORM_addr, DW_FORM_ref_sig8 -> 8;
            default -> -1;
        };
    }

    public static boolean isBlock(int form) {
        return switch (form) {
            case DW_FORM_block1, DW_FORM_block2, DW_FORM_block4, DW_FORM_block, DW_FORM_exprloc, DW_FORM_data16 -> true;
            default -> false;
        };
    }

    public static boolean isConstant(int form) {
        return switch (form) {
            case DW_FORM_data1, DW_FORM_data2, DW_FORM_data4, DW_FORM_data8 -> true;
            case DW_FORM_udata, DW_FORM_sdata, DW_FORM_implicit_const -> true;
            default -> false;
        };
    }

    static boolean isAddressIndex(int form) {
        return form == DW_FORM_addrx
                || form == DW_FORM_GNU_addr_index
                || (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
    }

    static boolean isStringIndex(int form) {
        return form == DW_FORM_strx
                || form == DW_FORM_GNU_str_index
                || (form >= DW_FORM_strx1 && form <= DW_FORM_strx4);
    }
}
