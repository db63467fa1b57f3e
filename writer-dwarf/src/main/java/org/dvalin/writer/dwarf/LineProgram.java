package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNE_end_sequence;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNE_set_address;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNS_advance_line;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNS_advance_pc;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNS_const_add_pc;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNS_negate_stmt;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNS_set_file;
import static org.dvalin.formats.dwarf.Dwarf.DW_LNS_set_prologue_end;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Rows;

/** Encodes one unit's line number program, with a sequence for each code range (DWARF 5 section 6.2). */
final class LineProgram {
    private static final int LINE_BASE = -4;
    private static final int LINE_RANGE = 10;
    private static final byte[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    private static final int OPCODE_BASE = OPERAND_COUNTS.length + 1;
    /** The address advance of {@code DW_LNS_const_add_pc} (DWARF 5 section 6.2.5.2). */
    private static final int CONST_ADD_PC_ADVANCE = (255 - OPCODE_BASE) / LINE_RANGE;

    private final FileTable files;
    private final AddressEncoder addresses;
    private final SectionContribution program = new SectionContribution(256);
    private final ByteSink out = program.bytes;

    private int offset;
    private int file;
    private int line;
    private boolean statement;

    LineProgram(FileTable files, AddressEncoder addresses) {
        this.files = files;
        this.addresses = addresses;
    }

    void addSequence(CodeColumns code) {
        Rows rows = code.rows();
        if (!hasFile(rows)) {
            return;
        }
        boolean isInSequence = false;
        int prologueEnd = code.prologueEnd();
        Method lineOwner = null;
        for (int row = 0; row < rows.count(); row++) {
            String path = rows.file(row);
            boolean holdsPrologueEnd = prologueEnd >= rows.offset(row) && prologueEnd < code.getRowEnd(row);
            // gdb ignores a row with line 0 and shows the previous line, so code without a source is in no sequence.
            if (path == null && !rows.isStatement(row) && !holdsPrologueEnd) {
                if (isInSequence) {
                    endSequence(rows.offset(row));
                }
                isInSequence = false;
                continue;
            }
            boolean startsSequence = !isInSequence;
            if (startsSequence) {
                startSequence(code.address(), rows.offset(row));
                isInSequence = true;
            }
            int rowFile = path == null ? file : files.getIndex(path);
            int rowLine = path == null ? 0 : rows.line(row);
            int start = rows.offset(row);
            Method method = code.scopes().method(rows.scope(row));
            if (rowLine != 0) {
                lineOwner = method;
            } else if (lineOwner != null && !startsSequence && lineOwner != method && path != null) {
                // gdb skips a row with line 0, and would show another method's line. Other readers take the last row.
                int ownFile = method.source() == null ? rowFile : files.getIndex(method.source());
                addRow(start, ownFile, Math.max(1, method.line()), false);
                lineOwner = method;
            }
            boolean changes = startsSequence || rows.isStatement(row) || rowFile != file || rowLine != line;
            if (changes && start != prologueEnd) {
                addRow(start, rowFile, rowLine, rows.isStatement(row));
            }
            if (holdsPrologueEnd) {
                out.u8(DW_LNS_set_prologue_end);
                addRow(prologueEnd, rowFile, rowLine, true);
            }
        }
        if (isInSequence) {
            endSequence(code.size());
        }
    }

    private void startSequence(Address codeAddress, int startOffset) {
        out.u8(0).u8(1 + Architecture.WORD_SIZE).u8(DW_LNE_set_address);
        addresses.write(program, codeAddress.plus(startOffset));
        offset = startOffset;
        file = 1;
        line = 1;
        statement = true;
    }

    private void endSequence(int endOffset) {
        out.u8(DW_LNS_advance_pc).uleb(endOffset - offset);
        out.u8(0).u8(1).u8(DW_LNE_end_sequence);
    }

    private static boolean hasFile(Rows rows) {
        for (int row = 0; row < rows.count(); row++) {
            if (rows.file(row) != null) {
                return true;
            }
        }
        return false;
    }

    private void addRow(int newOffset, int newFile, int newLine, boolean isStatement) {
        if (newFile != file) {
            out.u8(DW_LNS_set_file).uleb(newFile);
        }
        if (isStatement != statement) {
            out.u8(DW_LNS_negate_stmt);
        }
        int lineAdvance = newLine - line;
        if (lineAdvance < LINE_BASE || lineAdvance >= LINE_BASE + LINE_RANGE) {
            out.u8(DW_LNS_advance_line).sleb(lineAdvance);
            lineAdvance = 0;
        }
        int opcode = OPCODE_BASE + lineAdvance - LINE_BASE;
        int maxAddressAdvance = (255 - opcode) / LINE_RANGE;
        int addressAdvance = newOffset - offset;
        if (addressAdvance > maxAddressAdvance + CONST_ADD_PC_ADVANCE) {
            out.u8(DW_LNS_advance_pc).uleb(addressAdvance);
            addressAdvance = 0;
        } else if (addressAdvance > maxAddressAdvance) {
            out.u8(DW_LNS_const_add_pc);
            addressAdvance -= CONST_ADD_PC_ADVANCE;
        }
        out.u8(opcode + addressAdvance * LINE_RANGE);
        offset = newOffset;
        file = newFile;
        line = newLine;
        statement = isStatement;
    }

    SectionContribution finish() {
        SectionContribution table = new SectionContribution(out.size() + 256);
        ByteSink header = table.bytes;
        int length = header.beginLength();
        int headerLength = header.u16(5).u8(Architecture.WORD_SIZE).u8(0).beginLength();
        header.u8(1).u8(1).u8(1).u8(LINE_BASE).u8(LINE_RANGE).u8(OPCODE_BASE).bytes(OPERAND_COUNTS);
        files.write(table, addresses.isRelocatable());
        header.endLength(headerLength);
        table.append(program);
        header.endLength(length);
        return table;
    }
}
