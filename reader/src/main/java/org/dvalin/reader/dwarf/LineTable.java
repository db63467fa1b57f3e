package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.Cursor;
import org.dvalin.support.BinarySearch;

/** The rows of an executed line program, stored as columns (DWARF 5 section 6.2.5). Reusable across units. */
public final class LineTable {
    public static final int STATEMENT = 1;
    public static final int PROLOGUE_END = 2;
    public static final int EPILOGUE_BEGIN = 4;
    /** The row is the first address past a sequence, and has no line. */
    public static final int END_SEQUENCE = 8;

    private static final int FLAG_BITS = 4;

    private int count;
    private long[] addresses = new long[64];
    private int[] files = new int[64];
    private int[] lines = new int[64];
    private int[] columnsAndFlags = new int[64];
    private int[] discriminators = new int[64];
    /** The first and the last row of each sequence. */
    private final IntArrayList firstRows = new IntArrayList();

    private final IntArrayList lastRows = new IntArrayList();
    /** Indices of sequences, by address. */
    private final IntArrayList order = new IntArrayList();

    private long address;
    private int file;
    private int line;
    private int column;
    private int discriminator;
    private int flags;

    public void clear() {
        count = 0;
        firstRows.clear();
        lastRows.clear();
        order.clear();
    }

    /** Replaces the content with the rows of the program that {@code header} starts. */
    public LineTable read(DieCursor die, LineHeader header) {
        clear();
        die.unit()
                .file()
                .getExpansionLimit(DebugSection.LINE)
                .recordReference(die.unit().offset(), header.getProgramSize());
        Cursor in = die.getSectionCursor(DebugSection.LINE).limit(header.end()).seek(header.programStart);
        int opcodeBase = header.operandCounts.length + 1;
        startSequence(header);
        while (in.hasMore()) {
            int opcode = in.u8();
            if (opcode >= opcodeBase) {
                int step = (opcode - opcodeBase) / header.lineRange;
                address += (long) step * header.minimumInstructionLength;
                line += header.lineBase + opcode - opcodeBase - step * header.lineRange;
                addRow();
            } else if (opcode == 0) {
                executeExtendedOpcode(in, header);
            } else {
                executeStandardOpcode(opcode, in, header);
            }
        }
        order.sort((a, b) -> Long.compareUnsigned(addresses[firstRows.getInt(a)], addresses[firstRows.getInt(b)]));
        return this;
    }

    /** DWARF 5 section 6.2.5.2. */
    private void executeStandardOpcode(int opcode, Cursor in, LineHeader header) {
        switch (opcode) {
            case DW_LNS_copy -> addRow();
            case DW_LNS_advance_pc -> address += in.uleb() * header.minimumInstructionLength;
            case DW_LNS_advance_line -> line += (int) in.sleb();
            case DW_LNS_set_file -> file = (int) in.uleb();
            case DW_LNS_set_column -> column = (int) in.uleb();
            case DW_LNS_negate_stmt -> flags ^= STATEMENT;
            case DW_LNS_const_add_pc ->
                address += (long) ((254 - header.operandCounts.length) / header.lineRange)
                        * header.minimumInstructionLength;
            case DW_LNS_fixed_advance_pc -> address += in.u16();
            case DW_LNS_set_prologue_end -> flags |= PROLOGUE_END;
            case DW_LNS_set_epilogue_begin -> flags |= EPILOGUE_BEGIN;
            default -> {
                for (int remaining = header.operandCounts[opcode - 1] & 0xff; remaining > 0; remaining--) {
                    in.uleb();
                }
            }
        }
    }

    /** DWARF 5 section 6.2.5.3. */
    private void executeExtendedOpcode(Cursor in, LineHeader header) {
        int length = in.requireCount(in.uleb(), 1);
        long next = in.position() + length;
        switch (length == 0 ? 0 : in.u8()) {
            case DW_LNE_end_sequence -> {
                flags |= END_SEQUENCE;
                addRow();
                endSequence(in);
                startSequence(header);
            }
            case DW_LNE_set_address -> address = in.unsigned(Math.min(8, length - 1));
            case DW_LNE_define_file -> header.readDwarf4File(in, in.string());
            case DW_LNE_set_discriminator -> discriminator = (int) in.uleb();
            default -> {}
        }
        in.seek(next);
    }

    private void startSequence(LineHeader header) {
        address = 0;
        file = 1;
        line = 1;
        column = 0;
        flags = header.defaultIsStatement ? STATEMENT : 0;
    }

    private void endSequence(Cursor in) {
        int first = lastRows.isEmpty() ? 0 : lastRows.getInt(lastRows.size() - 1) + 1;
        // Linkers relocate discarded code to the maximum address, so its rows wrap around.
        if (Long.compareUnsigned(addresses[first], address) >= 0) {
            count = first;
            return;
        }
        for (int row = first + 1; row < count; row++) {
            if (Long.compareUnsigned(addresses[row], addresses[row - 1]) < 0) {
                throw in.error("the addresses of a line sequence go backwards");
            }
        }
        order.add(firstRows.size());
        firstRows.add(first);
        lastRows.add(count - 1);
    }

    private void addRow() {
        if (count == addresses.length) {
            grow();
        }
        addresses[count] = address;
        files[count] = file;
        lines[count] = line;
        columnsAndFlags[count] = column << FLAG_BITS | flags;
        discriminators[count++] = discriminator;
        discriminator = 0;
        flags &= STATEMENT;
    }

    private void grow() {
        addresses = Arrays.copyOf(addresses, 2 * count);
        files = Arrays.copyOf(files, 2 * count);
        lines = Arrays.copyOf(lines, 2 * count);
        columnsAndFlags = Arrays.copyOf(columnsAndFlags, 2 * count);
        discriminators = Arrays.copyOf(discriminators, 2 * count);
    }

    public int sequenceCount() {
        return order.size();
    }

    /** The first row of a sequence. Sequences are numbered by address. */
    public int firstRow(int sequence) {
        return firstRows.getInt(order.getInt(sequence));
    }

    /** The row that ends a sequence. */
    public int endRow(int sequence) {
        return lastRows.getInt(order.getInt(sequence));
    }

    /** The last sequence that starts at or before an address, or -1. */
    public int findFloorSequence(long target) {
        return BinarySearch.findPartitionPoint(0, order.size(), i -> isAtOrBefore(firstRow(i), target)) - 1;
    }

    private boolean isAtOrBefore(int row, long target) {
        return Long.compareUnsigned(addresses[row], target) <= 0;
    }

    /** Returns the row that covers {@code target}, or -1. Of several rows at one address, it returns the last. */
    public int findRow(long target) {
        int sequence = findFloorSequence(target);
        if (sequence < 0 || Long.compareUnsigned(target, addresses[endRow(sequence)]) >= 0) {
            return -1;
        }
        return BinarySearch.findPartitionPoint(
                        firstRow(sequence) + 1, endRow(sequence), row -> isAtOrBefore(row, target))
                - 1;
    }

    public long address(int row) {
        return addresses[row];
    }

    /** An index for {@link LineHeader#getFile}. */
    public int file(int row) {
        return files[row];
    }

    public int line(int row) {
        return lines[row];
    }

    public int column(int row) {
        return columnsAndFlags[row] >>> FLAG_BITS;
    }

    public int discriminator(int row) {
        return discriminators[row];
    }

    /** Whether the row has a flag such as {@link #STATEMENT}. */
    public boolean hasFlag(int row, int flag) {
        return (columnsAndFlags[row] & flag) != 0;
    }
}
