package org.dvalin.formats.dwarf;

import org.dvalin.formats.ConstantNames;

/** Constants of DWARF 5, named as in the standard. The numbers in the comments are its section numbers. */
public final class Dwarf {
    /** The {@code DW_AT_producer} that identifies the units written by dvalin. */
    public static final String PRODUCER = "dvalin";

    /** The {@code DW_AT_producer} of units written without types and variables. */
    public static final String LINES_ONLY_PRODUCER = PRODUCER + " --lines-only";

    /** Follows either producer, since dvalin began to check variables and statements against the machine code. */
    public static final String REVISION = " (revision 2)";

    private Dwarf() {}

    /** Formats a constant for a message, as in {@code formatConstant("DW_TAG_", tag)}. */
    public static String formatConstant(String prefix, long value) {
        return ConstantNames.of(Dwarf.class, prefix, value);
    }

    // Unit types (7.5.1)
    public static final int DW_UT_compile = 0x01;
    public static final int DW_UT_type = 0x02;
    public static final int DW_UT_partial = 0x03;
    public static final int DW_UT_skeleton = 0x04;
    public static final int DW_UT_split_compile = 0x05;
    public static final int DW_UT_split_type = 0x06;

    // Tags (7.5.3)
    public static final int DW_TAG_array_type = 0x01;
    public static final int DW_TAG_class_type = 0x02;
    public static final int DW_TAG_entry_point = 0x03;
    public static final int DW_TAG_enumeration_type = 0x04;
    public static final int DW_TAG_formal_parameter = 0x05;
    public static final int DW_TAG_imported_declaration = 0x08;
    public static final int DW_TAG_label = 0x0a;
    public static final int DW_TAG_lexical_block = 0x0b;
    public static final int DW_TAG_member = 0x0d;
    public static final int DW_TAG_pointer_type = 0x0f;
    public static final int DW_TAG_reference_type = 0x10;
    public static final int DW_TAG_compile_unit = 0x11;
    public static final int DW_TAG_string_type = 0x12;
    public static final int DW_TAG_structure_type = 0x13;
    public static final int DW_TAG_subroutine_type = 0x15;
    public static final int DW_TAG_typedef = 0x16;
    public static final int DW_TAG_union_type = 0x17;
    public static final int DW_TAG_unspecified_parameters = 0x18;
    public static final int DW_TAG_variant = 0x19;
    public static final int DW_TAG_common_block = 0x1a;
    public static final int DW_TAG_common_inclusion = 0x1b;
    public static final int DW_TAG_inheritance = 0x1c;
    public static final int DW_TAG_inlined_subroutine = 0x1d;
    public static final int DW_TAG_module = 0x1e;
    public static final int DW_TAG_ptr_to_member_type = 0x1f;
    public static final int DW_TAG_set_type = 0x20;
    public static final int DW_TAG_subrange_type = 0x21;
    public static final int DW_TAG_with_stmt = 0x22;
    public static final int DW_TAG_access_declaration = 0x23;
    public static final int DW_TAG_base_type = 0x24;
    public static final int DW_TAG_catch_block = 0x25;
    public static final int DW_TAG_const_type = 0x26;
    public static final int DW_TAG_constant = 0x27;
    public static final int DW_TAG_enumerator = 0x28;
    public static final int DW_TAG_file_type = 0x29;
    public static final int DW_TAG_friend = 0x2a;
    public static final int DW_TAG_template_type_parameter = 0x2f;
    public static final int DW_TAG_template_value_parameter = 0x30;
    public static final int DW_TAG_thrown_type = 0x31;
    public static final int DW_TAG_try_block = 0x32;
    public static final int DW_TAG_variant_part = 0x33;
    public static final int DW_TAG_subprogram = 0x2e;
    public static final int DW_TAG_variable = 0x34;
    public static final int DW_TAG_volatile_type = 0x35;
    public static final int DW_TAG_dwarf_procedure = 0x36;
    public static final int DW_TAG_restrict_type = 0x37;
    public static final int DW_TAG_interface_type = 0x38;
    public static final int DW_TAG_namespace = 0x39;
    public static final int DW_TAG_imported_module = 0x3a;
    public static final int DW_TAG_unspecified_type = 0x3b;
    public static final int DW_TAG_partial_unit = 0x3c;
    public static final int DW_TAG_imported_unit = 0x3d;
    public static final int DW_TAG_type_unit = 0x41;
    public static final int DW_TAG_rvalue_reference_type = 0x42;
    public static final int DW_TAG_atomic_type = 0x47;
    public static final int DW_TAG_call_site = 0x48;
    public static final int DW_TAG_call_site_parameter = 0x49;
    public static final int DW_TAG_skeleton_unit = 0x4a;
    public static final int DW_TAG_GNU_call_site = 0x4109;
    public static final int DW_TAG_GNU_call_site_parameter = 0x410a;

    // Attributes (7.5.4)
    public static final int DW_AT_sibling = 0x01;
    public static final int DW_AT_location = 0x02;
    public static final int DW_AT_name = 0x03;
    public static final int DW_AT_byte_size = 0x0b;
    public static final int DW_AT_bit_offset = 0x0c;
    public static final int DW_AT_bit_size = 0x0d;
    public static final int DW_AT_stmt_list = 0x10;
    public static final int DW_AT_low_pc = 0x11;
    public static final int DW_AT_high_pc = 0x12;
    public static final int DW_AT_language = 0x13;
    public static final int DW_AT_import = 0x18;
    public static final int DW_AT_string_length = 0x19;
    public static final int DW_AT_comp_dir = 0x1b;
    public static final int DW_AT_const_value = 0x1c;
    public static final int DW_AT_containing_type = 0x1d;
    public static final int DW_AT_inline = 0x20;
    public static final int DW_AT_lower_bound = 0x22;
    public static final int DW_AT_producer = 0x25;
    public static final int DW_AT_prototyped = 0x27;
    public static final int DW_AT_return_addr = 0x2a;
    public static final int DW_AT_start_scope = 0x2c;
    public static final int DW_AT_upper_bound = 0x2f;
    public static final int DW_AT_abstract_origin = 0x31;
    public static final int DW_AT_accessibility = 0x32;
    public static final int DW_AT_artificial = 0x34;
    public static final int DW_AT_calling_convention = 0x36;
    public static final int DW_AT_count = 0x37;
    public static final int DW_AT_data_member_location = 0x38;
    public static final int DW_AT_decl_column = 0x39;
    public static final int DW_AT_decl_file = 0x3a;
    public static final int DW_AT_decl_line = 0x3b;
    public static final int DW_AT_declaration = 0x3c;
    public static final int DW_AT_encoding = 0x3e;
    public static final int DW_AT_external = 0x3f;
    public static final int DW_AT_frame_base = 0x40;
    public static final int DW_AT_macro_info = 0x43;
    public static final int DW_AT_segment = 0x46;
    public static final int DW_AT_specification = 0x47;
    public static final int DW_AT_static_link = 0x48;
    public static final int DW_AT_type = 0x49;
    public static final int DW_AT_use_location = 0x4a;
    public static final int DW_AT_virtuality = 0x4c;
    public static final int DW_AT_vtable_elem_location = 0x4d;
    public static final int DW_AT_data_location = 0x50;
    public static final int DW_AT_entry_pc = 0x52;
    public static final int DW_AT_use_UTF8 = 0x53;
    public static final int DW_AT_ranges = 0x55;
    public static final int DW_AT_trampoline = 0x56;
    public static final int DW_AT_call_column = 0x57;
    public static final int DW_AT_call_file = 0x58;
    public static final int DW_AT_call_line = 0x59;
    public static final int DW_AT_description = 0x5a;
    public static final int DW_AT_object_pointer = 0x64;
    public static final int DW_AT_signature = 0x69;
    public static final int DW_AT_main_subprogram = 0x6a;
    public static final int DW_AT_data_bit_offset = 0x6b;
    public static final int DW_AT_linkage_name = 0x6e;
    public static final int DW_AT_str_offsets_base = 0x72;
    public static final int DW_AT_addr_base = 0x73;
    public static final int DW_AT_rnglists_base = 0x74;
    public static final int DW_AT_dwo_name = 0x76;
    public static final int DW_AT_macros = 0x79;
    public static final int DW_AT_loclists_base = 0x8c;
    public static final int DW_AT_MIPS_linkage_name = 0x2007;
    public static final int DW_AT_GNU_macros = 0x2119;
    public static final int DW_AT_GNU_dwo_name = 0x2130;
    public static final int DW_AT_GNU_dwo_id = 0x2131;
    public static final int DW_AT_GNU_ranges_base = 0x2132;
    public static final int DW_AT_GNU_addr_base = 0x2133;
    public static final int DW_AT_GNU_pubnames = 0x2134;
    public static final int DW_AT_GNU_pubtypes = 0x2135;

    public static final int DW_AT_GNU_discriminator = 0x2136;
    public static final int DW_AT_GNU_locviews = 0x2137;
    public static final int DW_AT_GNU_entry_view = 0x2138;

    // Forms (7.5.6)
    public static final int DW_FORM_addr = 0x01;
    public static final int DW_FORM_block2 = 0x03;
    public static final int DW_FORM_block4 = 0x04;
    public static final int DW_FORM_data2 = 0x05;
    public static final int DW_FORM_data4 = 0x06;
    public static final int DW_FORM_data8 = 0x07;
    public static final int DW_FORM_string = 0x08;
    public static final int DW_FORM_block = 0x09;
    public static final int DW_FORM_block1 = 0x0a;
    public static final int DW_FORM_data1 = 0x0b;
    public static final int DW_FORM_flag = 0x0c;
    public static final int DW_FORM_sdata = 0x0d;
    public static final int DW_FORM_strp = 0x0e;
    public static final int DW_FORM_udata = 0x0f;
    public static final int DW_FORM_ref_addr = 0x10;
    public static final int DW_FORM_ref1 = 0x11;
    public static final int DW_FORM_ref2 = 0x12;
    public static final int DW_FORM_ref4 = 0x13;
    public static final int DW_FORM_ref8 = 0x14;
    public static final int DW_FORM_ref_udata = 0x15;
    public static final int DW_FORM_indirect = 0x16;
    public static final int DW_FORM_sec_offset = 0x17;
    public static final int DW_FORM_exprloc = 0x18;
    public static final int DW_FORM_flag_present = 0x19;
    public static final int DW_FORM_strx = 0x1a;
    public static final int DW_FORM_addrx = 0x1b;
    public static final int DW_FORM_ref_sup4 = 0x1c;
    public static final int DW_FORM_strp_sup = 0x1d;
    public static final int DW_FORM_data16 = 0x1e;
    public static final int DW_FORM_line_strp = 0x1f;
    public static final int DW_FORM_ref_sig8 = 0x20;
    public static final int DW_FORM_implicit_const = 0x21;
    public static final int DW_FORM_loclistx = 0x22;
    public static final int DW_FORM_rnglistx = 0x23;
    public static final int DW_FORM_ref_sup8 = 0x24;
    public static final int DW_FORM_strx1 = 0x25;
    public static final int DW_FORM_strx2 = 0x26;
    public static final int DW_FORM_strx3 = 0x27;
    public static final int DW_FORM_strx4 = 0x28;
    public static final int DW_FORM_addrx1 = 0x29;
    public static final int DW_FORM_addrx2 = 0x2a;
    public static final int DW_FORM_addrx3 = 0x2b;
    public static final int DW_FORM_addrx4 = 0x2c;
    public static final int DW_FORM_GNU_addr_index = 0x1f01;
    public static final int DW_FORM_GNU_str_index = 0x1f02;
    public static final int DW_FORM_GNU_ref_alt = 0x1f20;
    public static final int DW_FORM_GNU_strp_alt = 0x1f21;

    // Expression operations (7.7.1)
    public static final int DW_OP_addr = 0x03;
    public static final int DW_OP_deref = 0x06;
    public static final int DW_OP_const1u = 0x08;
    public static final int DW_OP_const1s = 0x09;
    public static final int DW_OP_const2u = 0x0a;
    public static final int DW_OP_const2s = 0x0b;
    public static final int DW_OP_const4u = 0x0c;
    public static final int DW_OP_const4s = 0x0d;
    public static final int DW_OP_const8u = 0x0e;
    public static final int DW_OP_const8s = 0x0f;
    public static final int DW_OP_constu = 0x10;
    public static final int DW_OP_consts = 0x11;
    public static final int DW_OP_dup = 0x12;
    public static final int DW_OP_drop = 0x13;
    public static final int DW_OP_over = 0x14;
    public static final int DW_OP_pick = 0x15;
    public static final int DW_OP_swap = 0x16;
    public static final int DW_OP_rot = 0x17;
    public static final int DW_OP_xderef = 0x18;
    public static final int DW_OP_abs = 0x19;
    public static final int DW_OP_and = 0x1a;
    public static final int DW_OP_div = 0x1b;
    public static final int DW_OP_minus = 0x1c;
    public static final int DW_OP_mod = 0x1d;
    public static final int DW_OP_mul = 0x1e;
    public static final int DW_OP_neg = 0x1f;
    public static final int DW_OP_not = 0x20;
    public static final int DW_OP_or = 0x21;
    public static final int DW_OP_plus = 0x22;
    public static final int DW_OP_plus_uconst = 0x23;
    public static final int DW_OP_shl = 0x24;
    public static final int DW_OP_shr = 0x25;
    public static final int DW_OP_shra = 0x26;
    public static final int DW_OP_xor = 0x27;
    public static final int DW_OP_bra = 0x28;
    public static final int DW_OP_eq = 0x29;
    public static final int DW_OP_ge = 0x2a;
    public static final int DW_OP_gt = 0x2b;
    public static final int DW_OP_le = 0x2c;
    public static final int DW_OP_lt = 0x2d;
    public static final int DW_OP_ne = 0x2e;
    public static final int DW_OP_skip = 0x2f;
    public static final int DW_OP_lit0 = 0x30;
    public static final int DW_OP_lit31 = 0x4f;
    public static final int DW_OP_reg0 = 0x50;
    public static final int DW_OP_reg31 = 0x6f;
    public static final int DW_OP_breg0 = 0x70;
    public static final int DW_OP_breg31 = 0x8f;
    public static final int DW_OP_regx = 0x90;
    public static final int DW_OP_fbreg = 0x91;
    public static final int DW_OP_bregx = 0x92;
    public static final int DW_OP_piece = 0x93;
    public static final int DW_OP_deref_size = 0x94;
    public static final int DW_OP_xderef_size = 0x95;
    public static final int DW_OP_nop = 0x96;
    public static final int DW_OP_push_object_address = 0x97;
    public static final int DW_OP_call2 = 0x98;
    public static final int DW_OP_call4 = 0x99;
    public static final int DW_OP_call_ref = 0x9a;
    public static final int DW_OP_form_tls_address = 0x9b;
    public static final int DW_OP_call_frame_cfa = 0x9c;
    public static final int DW_OP_bit_piece = 0x9d;
    public static final int DW_OP_implicit_value = 0x9e;
    public static final int DW_OP_stack_value = 0x9f;
    public static final int DW_OP_implicit_pointer = 0xa0;
    public static final int DW_OP_addrx = 0xa1;
    public static final int DW_OP_constx = 0xa2;
    public static final int DW_OP_entry_value = 0xa3;
    public static final int DW_OP_const_type = 0xa4;
    public static final int DW_OP_regval_type = 0xa5;
    public static final int DW_OP_deref_type = 0xa6;
    public static final int DW_OP_xderef_type = 0xa7;
    public static final int DW_OP_convert = 0xa8;
    public static final int DW_OP_reinterpret = 0xa9;
    public static final int DW_OP_GNU_push_tls_address = 0xe0;
    public static final int DW_OP_GNU_uninit = 0xf0;
    public static final int DW_OP_GNU_implicit_pointer = 0xf2;
    public static final int DW_OP_GNU_entry_value = 0xf3;
    public static final int DW_OP_GNU_const_type = 0xf4;
    public static final int DW_OP_GNU_regval_type = 0xf5;
    public static final int DW_OP_GNU_deref_type = 0xf6;
    public static final int DW_OP_GNU_convert = 0xf7;
    public static final int DW_OP_GNU_reinterpret = 0xf9;
    public static final int DW_OP_GNU_parameter_ref = 0xfa;
    public static final int DW_OP_GNU_addr_index = 0xfb;
    public static final int DW_OP_GNU_const_index = 0xfc;
    public static final int DW_OP_GNU_variable_value = 0xfd;

    // Location list entries (7.7.3)
    public static final int DW_LLE_end_of_list = 0x00;
    public static final int DW_LLE_base_addressx = 0x01;
    public static final int DW_LLE_startx_endx = 0x02;
    public static final int DW_LLE_startx_length = 0x03;
    public static final int DW_LLE_offset_pair = 0x04;
    public static final int DW_LLE_default_location = 0x05;
    public static final int DW_LLE_base_address = 0x06;
    public static final int DW_LLE_start_end = 0x07;
    public static final int DW_LLE_start_length = 0x08;
    public static final int DW_LLE_GNU_view_pair = 0x09;

    // Base type encodings (7.8)
    public static final int DW_ATE_address = 0x01;
    public static final int DW_ATE_boolean = 0x02;
    public static final int DW_ATE_complex_float = 0x03;
    public static final int DW_ATE_float = 0x04;
    public static final int DW_ATE_signed = 0x05;
    public static final int DW_ATE_signed_char = 0x06;
    public static final int DW_ATE_unsigned = 0x07;
    public static final int DW_ATE_unsigned_char = 0x08;
    public static final int DW_ATE_UTF = 0x10;

    // Accessibility (7.9)
    public static final int DW_ACCESS_public = 0x01;
    public static final int DW_ACCESS_protected = 0x02;
    public static final int DW_ACCESS_private = 0x03;

    // Languages (7.12)
    public static final int DW_LANG_C89 = 0x01;
    public static final int DW_LANG_C = 0x02;
    public static final int DW_LANG_C_plus_plus = 0x04;
    public static final int DW_LANG_Java = 0x0b;
    public static final int DW_LANG_C99 = 0x0c;
    public static final int DW_LANG_C11 = 0x1d;
    public static final int DW_LANG_C17 = 0x2c;
    public static final int DW_LANG_Mips_Assembler = 0x8001;

    // Inline codes (7.16)
    public static final int DW_INL_inlined = 0x01;

    // Standard line opcodes (7.22)
    public static final int DW_LNS_copy = 0x01;
    public static final int DW_LNS_advance_pc = 0x02;
    public static final int DW_LNS_advance_line = 0x03;
    public static final int DW_LNS_set_file = 0x04;
    public static final int DW_LNS_set_column = 0x05;
    public static final int DW_LNS_negate_stmt = 0x06;
    public static final int DW_LNS_set_basic_block = 0x07;
    public static final int DW_LNS_const_add_pc = 0x08;
    public static final int DW_LNS_fixed_advance_pc = 0x09;
    public static final int DW_LNS_set_prologue_end = 0x0a;
    public static final int DW_LNS_set_epilogue_begin = 0x0b;
    public static final int DW_LNS_set_isa = 0x0c;

    // Extended line opcodes (7.22)
    public static final int DW_LNE_end_sequence = 0x01;
    public static final int DW_LNE_set_address = 0x02;
    public static final int DW_LNE_define_file = 0x03;
    public static final int DW_LNE_set_discriminator = 0x04;

    // Line header contents (7.22)
    public static final int DW_LNCT_path = 0x01;
    public static final int DW_LNCT_directory_index = 0x02;
    public static final int DW_LNCT_timestamp = 0x03;
    public static final int DW_LNCT_size = 0x04;
    public static final int DW_LNCT_MD5 = 0x05;

    // Macro operations (7.23)
    public static final int DW_MACRO_define = 0x1;
    public static final int DW_MACRO_undef = 0x2;
    public static final int DW_MACRO_start_file = 0x3;
    public static final int DW_MACRO_end_file = 0x4;
    public static final int DW_MACRO_define_strp = 0x5;
    public static final int DW_MACRO_undef_strp = 0x6;
    public static final int DW_MACRO_import = 0x7;
    public static final int DW_MACRO_define_sup = 0x8;
    public static final int DW_MACRO_undef_sup = 0x9;
    public static final int DW_MACRO_import_sup = 0xa;
    public static final int DW_MACRO_define_strx = 0xb;
    public static final int DW_MACRO_undef_strx = 0xc;

    // Range list entries (7.25)
    public static final int DW_RLE_end_of_list = 0x00;
    public static final int DW_RLE_base_addressx = 0x01;
    public static final int DW_RLE_startx_endx = 0x02;
    public static final int DW_RLE_startx_length = 0x03;
    public static final int DW_RLE_offset_pair = 0x04;
    public static final int DW_RLE_base_address = 0x05;
    public static final int DW_RLE_start_end = 0x06;
    public static final int DW_RLE_start_length = 0x07;
}
