package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.io.IOException;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DIEs and the abbreviations derived from them (DWARF 5, 7.5.2 to 7.5.6). */
class DieWriterTest {
    private final SectionContribution info = new SectionContribution(64);
    private final AbbreviationBuilder abbreviations = new AbbreviationBuilder();
    private DieWriter dies;

    @BeforeEach
    void createWriter() throws IOException {
        Program program = Program.builder(Target.LINUX_X86_64).build();
        dies = new DieWriter(
                info,
                abbreviations,
                DwarfFixtures.createLinkedAddresses(),
                Emitter.withDefaults().emit(program, DeclarationCache::new));
    }

    /** Both listings are complete, except for the 0 that terminates the abbreviation table. */
    private void assertEncoding(String expectedInfo, String expectedAbbreviations) {
        assertBytes(info.bytes.toArray(), expectedInfo);
        assertBytes(abbreviations.finish().bytes.toArray(), expectedAbbreviations + "\n00");
    }

    @Test
    void equalAttributeListsShareAbbreviation() {
        dies.begin(DW_TAG_base_type).number(DW_AT_byte_size, 4).end(false);
        dies.begin(DW_TAG_base_type).number(DW_AT_byte_size, 300).end(false);
        assertEncoding("01 04  01 ac02", "01 24 00 0b0f 0000  # DW_TAG_base_type, no children, DW_AT_byte_size udata");
    }

    @Test
    void childrenFlagDistinguishesAbbreviations() {
        dies.begin(DW_TAG_class_type).end(true);
        dies.begin(DW_TAG_class_type).end(false);
        dies.endChildren();
        assertEncoding("01 02 00", "01 02 01 0000  02 02 00 0000");
    }

    @Test
    void implicitConstantIsInAbbreviation() {
        dies.begin(DW_TAG_base_type).constant(DW_AT_byte_size, 64).end(false);
        dies.begin(DW_TAG_base_type).constant(DW_AT_byte_size, 8).end(false);
        assertEncoding("01 02", """
                01 24 00 0b21 c000 0000  # DW_FORM_implicit_const, followed by an SLEB128
                02 24 00 0b21 08 0000
                """);
    }

    @Test
    void flagTakesNoByteAndIsOmittedIfFalse() {
        dies.begin(DW_TAG_subprogram)
                .flag(DW_AT_external, true)
                .flag(DW_AT_declaration, false)
                .end(false);
        assertEncoding("01", "01 2e 00 3f19 0000  # DW_AT_external, DW_FORM_flag_present");
    }

    @ParameterizedTest
    @CsvSource({"0xff, 11, ff", "0x100, 12, 0001", "0xffff, 12, ffff", "0x10000, 13, 00000100"})
    void backwardReferenceTakesSmallestOfRef1Ref2AndRef4(int offset, String form, String value) {
        dies.begin(DW_TAG_pointer_type).reference(DW_AT_type, offset).end(false);
        assertEncoding("01" + value, "01 0f 00 49" + form + "0000");
    }

    @Test
    void forwardReferencesArePatchedWhenLabelIsBound() {
        DieLabel target = new DieLabel();
        dies.begin(DW_TAG_pointer_type).reference(DW_AT_type, target).end(false);
        dies.begin(DW_TAG_pointer_type).reference(DW_AT_type, target).end(false);
        dies.bindLabel(target).begin(DW_TAG_class_type).end(false);
        assertEncoding("01 0a000000  01 0a000000  02", "01 0f 00 4913 0000  02 02 00 0000  # DW_FORM_ref4");
    }

    @Test
    void expressionHasLengthPrefix() {
        dies.begin(DW_TAG_variable)
                .expression(DW_AT_location, new ByteSink().u8(0x91).u8(0x70))
                .end(false);
        assertEncoding("01 02 9170", "01 34 00 0218 0000  # DW_AT_location, DW_FORM_exprloc");
    }

    @Test
    void addressAndData4HaveFixedSizes() {
        dies.begin(DW_TAG_subprogram)
                .address(DW_AT_low_pc, Address.symbol("run"))
                .data4(DW_AT_high_pc, 16)
                .end(false);
        assertEncoding("01 0010400000000000 10000000", "01 2e 00 1101 1206 0000  # DW_FORM_addr, DW_FORM_data4");
    }

    @Test
    void frequentCallSiteMovesIntoAbbreviation() {
        for (int i = 0; i < 13; i++) {
            dies.begin(DW_TAG_inlined_subroutine).callSite(2, 70).end(false);
        }
        assertEncoding("01 02 46 ".repeat(11) + "02 02", """
                01 1d 00 580f 590f 0000          # DW_AT_call_file and DW_AT_call_line as udata
                02 1d 00 5821 02 5921 c600 0000  # as implicit_const
                """);
    }

    @Test
    void abbreviationCode128TakesTwoBytes() {
        for (int size = 1; size <= 128; size++) {
            info.bytes.clear();
            dies.begin(DW_TAG_base_type).constant(DW_AT_byte_size, size).end(false);
        }
        assertBytes(info.bytes.toArray(), "8001");
    }

    @Test
    void nextUnitListsOnlyItsOwnAbbreviations() {
        dies.begin(DW_TAG_base_type).end(false);
        dies.begin(DW_TAG_class_type).end(false);
        abbreviations.finish();
        info.bytes.clear();
        dies.begin(DW_TAG_class_type).end(false);
        assertEncoding("01", "01 02 00 0000");
    }
}
