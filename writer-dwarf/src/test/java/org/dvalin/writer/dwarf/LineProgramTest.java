package org.dvalin.writer.dwarf;

import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.Consumer;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.model.Address;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * DWARF 5, 6.2. With line_base -4, line_range 10 and opcode_base 13, the special opcode of a row is 17 + line advance +
 * 10 * address advance (6.2.5.1), and DW_LNS_const_add_pc advances by (255 - 13) / 10 = 24.
 */
class LineProgramTest {
    private static final int SET_ADDRESS_SIZE = 11;

    @TempDir
    Path directory;

    private byte[] encodeTable(DwarfEncoder encoder, int size, Consumer<CodeBuilder> rows) throws IOException {
        Program program = DwarfFixtures.createProgram(Address.symbol("run"), size, rows);
        return DwarfFixtures.encodeSection(program, encoder, DebugSection.LINE, directory);
    }

    /** Returns the opcodes after DW_LNE_set_address. */
    private byte[] encodeRows(int size, Consumer<CodeBuilder> rows) throws IOException {
        byte[] table = encodeTable(DwarfFixtures.createLinkedEncoder(), size, rows);
        int headerLength = ByteBuffer.wrap(table).order(ByteOrder.LITTLE_ENDIAN).getInt(8);
        return Arrays.copyOfRange(table, 12 + headerLength + SET_ADDRESS_SIZE, table.length);
    }

    @Test
    void linkedTableReferencesLineStrings() throws IOException {
        assertBytes(encodeTable(DwarfFixtures.createLinkedEncoder(), 16, code -> {}), """
                47000000 0500 08 00        # unit_length 8 + 46 + 17, version, address and segment selector sizes
                2e000000                   # header_length 46
                01 01 01                   # minimum_instruction_length, maximum_operations, default_is_stmt
                fc 0a 0d                   # line_base, line_range, opcode_base
                000101010100000001000001   # operand counts of the 12 standard opcodes
                01 01 1f                   # directory format: DW_LNCT_path, DW_FORM_line_strp
                02 00000000 05000000       # /src, p
                02 01 1f 02 0f             # file format: the same, and DW_LNCT_directory_index, DW_FORM_udata
                02 07000000 01 07000000 01 # A.java as files 0 and 1
                00 09 02 0010400000000000  # DW_LNE_set_address
                11                         # line 1
                02 10 00 01 01             # DW_LNS_advance_pc, DW_LNE_end_sequence
                """);
    }

    @Test
    void relocatableTableHasInlineStrings() throws IOException {
        assertBytes(encodeTable(DwarfFixtures.createObjectEncoder(new ArrayList<>()), 16, code -> {}), """
                4c000000 0500 08 00 33000000  # unit_length 8 + 51 + 17; header_length 51
                ..*18                         # parameters and operand counts
                01 01 08                      # DW_LNCT_path, DW_FORM_string
                02 '/src' 00 'p' 00
                02 01 08 02 0f
                02 'A.java' 00 01 'A.java' 00 01
                00 09 02 00*8                 # DW_LNE_set_address, relocated
                11 02 10 00 01 01
                """);
    }

    @ParameterizedTest(name = "address +{0}, line +{1}")
    @CsvSource(delimiter = '|', textBlock = """
            # Special opcodes, at both ends of the line range and at the largest opcode.
            1   | 1   | 1c
            1   | 5   | 20
            1   | -4  | 17
            23  | 5   | fc
            24  | -2  | ff
            # DW_LNS_advance_line takes an SLEB128.
            1   | 6   | 03 06 1b
            1   | -5  | 03 7b 1b
            1   | 64  | 03 c000 1b
            # DW_LNS_const_add_pc, then the remainder.
            24  | -1  | 08 10
            47  | 1   | 08 f8
            48  | -2  | 08 ff
            # DW_LNS_advance_pc takes a ULEB128.
            48  | 1   | 02 30 12
            300 | 100 | 03 e400 02 ac02 11
            """)
    void encodesAdvance(int addressAdvance, int lineAdvance, String expected) throws IOException {
        byte[] opcodes = encodeRows(
                addressAdvance + 1,
                code -> code.line(0, code.root(), 10).line(addressAdvance, code.root(), 10 + lineAdvance));
        // The first row is DW_LNS_advance_line 9 and a special opcode. The sequence ends 1 byte after the second.
        assertBytes(opcodes, "03 09 11 " + expected + " 02 01 00 01 01");
    }

    @Test
    void setsFileOnlyWhenItChanges() throws IOException {
        assertBytes(
                encodeRows(
                        4,
                        code -> code.line(1, code.root(), "B.java", 2, true)
                                .line(2, code.root(), "B.java", 3, true)
                                .line(3, code.root(), 4)),
                """
                11
                04 02 1c  # DW_LNS_set_file 2
                1c
                04 01 1c  # DW_LNS_set_file 1
                02 01 00 01 01
                """);
    }

    @Test
    void negatesIsStmtAroundNonStatementRow() throws IOException {
        assertBytes(
                encodeRows(
                        3,
                        code -> code.line(1, code.root(), "p/A.java", 2, false).line(2, code.root(), 3)),
                """
                11
                06 1c  # DW_LNS_negate_stmt: false
                06 1c  # true again
                02 01 00 01 01
                """);
    }

    @Test
    void prologueEndMarksExistingRow() throws IOException {
        assertBytes(encodeRows(8, code -> code.prologueEnd(4).line(4, code.root(), 2)), """
                11
                0a 3a  # DW_LNS_set_prologue_end; 17 + 1 + 40
                02 04 00 01 01
                """);
    }

    @Test
    void prologueEndSplitsRow() throws IOException {
        assertBytes(encodeRows(8, code -> code.prologueEnd(4)), """
                11
                0a 39  # DW_LNS_set_prologue_end; 17 + 0 + 40
                02 04 00 01 01
                """);
    }

    @Test
    void rowWithoutFileHasLineZero() throws IOException {
        assertBytes(encodeRows(2, code -> code.line(1, code.root(), null, 7, true)), """
                11
                1a  # 17 - 1 + 10
                02 01 00 01 01
                """);
    }
}
