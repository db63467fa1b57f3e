package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.IntSet;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.reader.dwarf.Abbreviation;
import org.dvalin.reader.dwarf.DieCursor;

/** The attributes of Java units that the model stores or can derive. Any other is rejected, so that none is lost. */
final class SupportedAttributes {
    static final SupportedAttributes UNIT = new SupportedAttributes(
            DW_AT_producer,
            DW_AT_language,
            DW_AT_use_UTF8,
            DW_AT_name,
            DW_AT_comp_dir,
            DW_AT_stmt_list,
            DW_AT_low_pc,
            DW_AT_high_pc,
            DW_AT_ranges,
            DW_AT_str_offsets_base,
            DW_AT_addr_base,
            DW_AT_rnglists_base,
            DW_AT_loclists_base);

    static final SupportedAttributes DECLARATION = new SupportedAttributes(
            DW_AT_sibling,
            DW_AT_name,
            DW_AT_linkage_name,
            DW_AT_type,
            DW_AT_signature,
            DW_AT_specification,
            DW_AT_byte_size,
            DW_AT_bit_size,
            DW_AT_encoding,
            DW_AT_count,
            DW_AT_data_member_location,
            DW_AT_data_location,
            DW_AT_location,
            DW_AT_decl_file,
            DW_AT_decl_line,
            DW_AT_accessibility,
            DW_AT_declaration,
            DW_AT_external,
            DW_AT_artificial,
            DW_AT_inline,
            DW_AT_containing_type,
            DW_AT_object_pointer);

    static final SupportedAttributes CODE = new SupportedAttributes(
            DW_AT_sibling,
            DW_AT_specification,
            DW_AT_abstract_origin,
            DW_AT_low_pc,
            DW_AT_high_pc,
            DW_AT_ranges,
            DW_AT_external,
            DW_AT_frame_base,
            DW_AT_call_file,
            DW_AT_call_line,
            DW_AT_GNU_discriminator,
            DW_AT_name,
            DW_AT_declaration,
            DW_AT_location);

    private final IntSet attributes;

    private SupportedAttributes(int... attributes) {
        this.attributes = IntSet.of(attributes);
    }

    void requireSupported(DieCursor die) {
        if (!die.abbreviation().wasCheckedBy(this)) {
            validateAbbreviation(die, die.abbreviation());
        }
    }

    private void validateAbbreviation(DieCursor die, Abbreviation abbreviation) {
        for (int index = 0; index < abbreviation.attributeCount(); index++) {
            if (!attributes.contains(abbreviation.attribute(index))) {
                throw createUnsupportedError(
                        die,
                        Dwarf.formatConstant("DW_AT_", abbreviation.attribute(index)) + " on " + getTagName(die.tag()));
            }
        }
        abbreviation.markCheckedBy(this);
    }

    static BadInputException createUnsupportedError(DieCursor die, String construct) {
        return die.createError(formatUnsupported(construct));
    }

    static BadInputException createUnsupportedError(JavaDie die, String construct) {
        return die.createError(formatUnsupported(construct));
    }

    private static String formatUnsupported(String construct) {
        return "a Java unit has " + construct + ", which dvalin cannot keep";
    }

    static String getTagName(int tag) {
        return Dwarf.formatConstant("DW_TAG_", tag);
    }
}
