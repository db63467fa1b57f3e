package org.dvalin.reader.dwarf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_const_value;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_name;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_ranges;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_stmt_list;
import static org.dvalin.formats.dwarf.Dwarf.DW_AT_type;
import static org.dvalin.formats.dwarf.Dwarf.DW_FORM_sec_offset;
import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_compile_unit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parses sections that are written out byte by byte from DWARF 5, chapter 7. */
class DwarfParserTest {
    private final Map<String, ByteSink> sections = new HashMap<>();

    private static byte[] parseHex(String text) {
        return HexFormat.of().parseHex(text.replace(" ", ""));
    }

    private static ByteSink withLength(ByteSink body) {
        return new ByteSink().u32(body.size()).bytes(body);
    }

    private void putSection(String name, String hex) {
        sections.put(name, new ByteSink().bytes(parseHex(hex)));
    }

    /** Opens a unit whose only DIE has one attribute. */
    private DieCursor openUnit(int version, int attribute, int form, String value) {
        sections.put(
                ".debug_abbrev",
                new ByteSink()
                        .u8(1)
                        .u8(DW_TAG_compile_unit)
                        .u8(0)
                        .uleb(attribute)
                        .uleb(form)
                        .zeros(3));
        ByteSink unit = new ByteSink().u16(version).bytes(parseHex(version == 5 ? "01 08 00000000" : "00000000 08"));
        sections.put(".debug_info", withLength(unit.u8(1).bytes(parseHex(value))));
        DwarfFile file = new DwarfFile(
                name -> sections.containsKey(name) ? sections.get(name).asSource(name) : ByteSource.empty(name));
        return new DieCursor(file).openUnit(file.units().get(0));
    }

    @ParameterizedTest
    @CsvSource({
        "0x0b, ff, 255", // data1
        "0x05, 3412, 0x1234", // data2
        "0x06, ffffffff, 4294967295", // data4
        "0x07, 0100000001000000, 4294967297", // data8
        "0x0f, b964, 12857", // udata
        "0x0d, ff7e, -129", // sdata
        "0x16, 0b 07, 7", // indirect
    })
    void readsConstantForms(int form, String value, long expected) {
        assertThat(openUnit(5, DW_AT_const_value, form, value).getNumber(DW_AT_const_value, 0))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"0x08, e5ba9700, 店", "0x0e, 01000000, bc", "0x1f, 00000000, d"})
    void readsStringForms(int form, String value, String expected) {
        putSection(".debug_str", "61 62 63 00");
        putSection(".debug_line_str", "64 00");

        assertThat(openUnit(5, DW_AT_name, form, value).getString(DW_AT_name)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"0x11, 0c", "0x13, 0c000000", "0x15, 0c", "0x10, 0c000000"})
    void readsReferenceForms(int form, String value) {
        assertThat(openUnit(5, DW_AT_type, form, value).getReference(DW_AT_type))
                .isEqualTo(12);
    }

    @Test
    void truncatedAttributeNamesItsSectionAndOffset() {
        assertThatThrownBy(() -> openUnit(5, DW_AT_const_value, 0x07, "0102")).hasMessageStartingWith(".debug_info+0x");
    }

    private static List<String> formatRanges(DieCursor die) {
        AddressRanges ranges = new AddressRanges().read(die);
        List<String> text = new ArrayList<>();
        for (int i = 0; i < ranges.count(); i++) {
            text.add("%x-%x".formatted(ranges.start(i), ranges.end(i)));
        }
        return text;
    }

    @Test
    void readsVersion5RangeList() {
        // base_address, offset_pair, start_length, start_end, end_of_list
        putSection(
                ".debug_rnglists",
                "05 0010000000000000 04 10 20 07 0020000000000000 08 06 0030000000000000 0430000000000000 00");

        assertThat(formatRanges(openUnit(5, DW_AT_ranges, DW_FORM_sec_offset, "00000000")))
                .containsExactly("1010-1020", "2000-2008", "3000-3004");
    }

    @Test
    void readsVersion4RangeListWithBaseAddressSelection() {
        sections.put(
                ".debug_ranges",
                new ByteSink().u64(-1).u64(0x1000).u64(0x10).u64(0x20).zeros(16));

        assertThat(formatRanges(openUnit(4, DW_AT_ranges, DW_FORM_sec_offset, "00000000")))
                .containsExactly("1010-1020");
    }

    /** Reads a version 4 table with line_base -5, line_range 14, opcode_base 13 and the file a.c. */
    private LineTable readLineTable(String program) {
        ByteSink header =
                new ByteSink().bytes(parseHex("01 01 01 fb 0e 0d 000101010100000001000001 00 612e6300 000000 00"));
        sections.put(
                ".debug_line",
                withLength(new ByteSink().u16(4).bytes(withLength(header)).bytes(parseHex(program))));
        DieCursor die = openUnit(4, DW_AT_stmt_list, DW_FORM_sec_offset, "00000000");
        assertThat(LineHeader.of(die).getFile(1)).isEqualTo("a.c");
        return new LineTable().read(die, LineHeader.of(die));
    }

    @Test
    void specialOpcodeAdvancesAddressAndLine() {
        // set_address 0x1000; copy; special 0x4c = 13 + 4 * 14 + (2 + 5); advance_pc 4; end_sequence
        LineTable table = readLineTable("000902 0010000000000000 01 4c 0204 000101");

        assertThat(table.line(table.findRow(0x1003))).isEqualTo(1);
        assertThat(table.line(table.findRow(0x1004))).isEqualTo(3);
        assertThat(table.findRow(0x1008)).isEqualTo(-1);
        assertThat(table.findRow(0xfff)).isEqualTo(-1);
    }

    @Test
    void lastRowAtAnAddressWinsAndPrologueEndIsReset() {
        // set_address; set_prologue_end; copy; negate_stmt; advance_line 9; copy; const_add_pc (17); end_sequence
        LineTable table = readLineTable("000902 0010000000000000 0a 01 06 0309 01 08 000101");
        int row = table.findRow(0x1010);

        assertThat(table.line(row)).isEqualTo(10);
        assertThat(table.hasFlag(row, LineTable.STATEMENT)).isFalse();
        assertThat(table.hasFlag(row, LineTable.PROLOGUE_END)).isFalse();
        assertThat(table.hasFlag(row - 1, LineTable.PROLOGUE_END)).isTrue();
        assertThat(table.findRow(0x1011)).isEqualTo(-1);
    }

    @Test
    void sequencesMayBeInAnyOrder() {
        LineTable table =
                readLineTable("000902 0020000000000000 01 0204 000101 000902 0010000000000000 0304 01 0204 000101");

        assertThat(table.line(table.findRow(0x1000))).isEqualTo(5);
        assertThat(table.line(table.findRow(0x2000))).isEqualTo(1);
    }
}
