package org.dvalin.formats.dwarf;

/** Constants of call frame information: DWARF 5 section 7.24, and LSB 10.5 and 10.6. */
public final class CallFrames {
    private CallFrames() {}

    // Instructions whose low six bits are an operand
    public static final int DW_CFA_advance_loc = 0x40;
    public static final int DW_CFA_offset = 0x80;
    public static final int DW_CFA_restore = 0xc0;
    public static final int PACKED_OPERAND = 0x3f;

    // Other instructions
    public static final int DW_CFA_nop = 0x00;
    public static final int DW_CFA_set_loc = 0x01;
    public static final int DW_CFA_advance_loc1 = 0x02;
    public static final int DW_CFA_advance_loc2 = 0x03;
    public static final int DW_CFA_advance_loc4 = 0x04;
    public static final int DW_CFA_offset_extended = 0x05;
    public static final int DW_CFA_restore_extended = 0x06;
    public static final int DW_CFA_undefined = 0x07;
    public static final int DW_CFA_same_value = 0x08;
    public static final int DW_CFA_register = 0x09;
    public static final int DW_CFA_remember_state = 0x0a;
    public static final int DW_CFA_restore_state = 0x0b;
    public static final int DW_CFA_def_cfa = 0x0c;
    public static final int DW_CFA_def_cfa_register = 0x0d;
    public static final int DW_CFA_def_cfa_offset = 0x0e;
    public static final int DW_CFA_def_cfa_expression = 0x0f;
    public static final int DW_CFA_expression = 0x10;
    public static final int DW_CFA_offset_extended_sf = 0x11;
    public static final int DW_CFA_def_cfa_sf = 0x12;
    public static final int DW_CFA_def_cfa_offset_sf = 0x13;
    public static final int DW_CFA_val_offset = 0x14;
    public static final int DW_CFA_val_offset_sf = 0x15;
    public static final int DW_CFA_val_expression = 0x16;
    public static final int DW_CFA_AARCH64_negate_ra_state_with_pc = 0x2c;
    public static final int DW_CFA_AARCH64_negate_ra_state = 0x2d;
    public static final int DW_CFA_GNU_args_size = 0x2e;
    public static final int DW_CFA_GNU_negative_offset_extended = 0x2f;

    // Pointer encodings: the value format (LSB 10.5.1)
    public static final int POINTER_FORMAT = 0x0f;
    public static final int DW_EH_PE_absptr = 0x00;
    public static final int DW_EH_PE_uleb128 = 0x01;
    public static final int DW_EH_PE_udata2 = 0x02;
    public static final int DW_EH_PE_udata4 = 0x03;
    public static final int DW_EH_PE_udata8 = 0x04;
    public static final int DW_EH_PE_signed = 0x08;
    public static final int DW_EH_PE_sleb128 = 0x09;
    public static final int DW_EH_PE_sdata2 = 0x0a;
    public static final int DW_EH_PE_sdata4 = 0x0b;
    public static final int DW_EH_PE_sdata8 = 0x0c;

    // Pointer encodings: the base that the value is relative to (LSB 10.5.1)
    public static final int POINTER_BASE = 0x70;
    public static final int DW_EH_PE_pcrel = 0x10;
    public static final int DW_EH_PE_textrel = 0x20;
    public static final int DW_EH_PE_datarel = 0x30;
    public static final int DW_EH_PE_funcrel = 0x40;
    public static final int DW_EH_PE_aligned = 0x50;
    public static final int DW_EH_PE_indirect = 0x80;
    public static final int DW_EH_PE_omit = 0xff;
}
