package org.dvalin.inspect.verify;

import static org.dvalin.reader.dwarf.LineTable.STATEMENT;
import static org.dvalin.reader.dwarf.UnitStacks.NONE;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.BitSet;
import java.util.Objects;
import org.dvalin.reader.dwarf.UnitStacks;
import org.dvalin.reader.names.FunctionName;

/**
 * Recognizes the changes that a rewrite makes to the stacks and lines of one of GraalVM's units. Each is accepted only
 * where the original itself shows the error, and only for a new position that the original supports.
 */
final class PositionCorrections {
    private static final int MAX_INSTRUCTION_LENGTH = 15;

    private final UnitStacks stacks;
    /** Each line of each frame of the original, as {@link NormalizedUnit#hashPosition} identifies it. */
    private final LongSet positions = new LongOpenHashSet();
    /** The rows whose line was left in force by another function. */
    private final BitSet inheritedRows = new BitSet();
    /** By scope: the line of its first row. */
    private final int[] entryLines;

    PositionCorrections(NormalizedUnit original, UnitStacks stacks) {
        this.stacks = stacks;
        UnitStacks.SourcePositions calls = stacks.calls();
        for (int scope = 0; scope < calls.count(); scope++) {
            if (calls.scope(scope) != NONE) {
                positions.add(original.hashPosition(calls.scope(scope), calls.file(scope), calls.line(scope)));
            }
        }
        entryLines = new int[calls.count()];
        UnitStacks.SourcePositions rows = stacks.rows();
        FunctionName lineOwner = null;
        for (int row = 0; row < rows.count(); row++) {
            int scope = rows.scope(row);
            if (scope == NONE) {
                lineOwner = null;
                continue;
            }
            positions.add(original.hashPosition(scope, rows.file(row), rows.line(row)));
            if (lineOwner == null
                    || rows.line(row) != rows.line(row - 1)
                    || !Objects.equals(rows.file(row), rows.file(row - 1))) {
                lineOwner = stacks.function(scope);
            }
            inheritedRows.set(row, !stacks.function(scope).equals(lineOwner));
            entryLines[scope] = entryLines[scope] == 0 && !inheritedRows.get(row) ? rows.line(row) : entryLines[scope];
        }
    }

    /** Whether {@code actual} is one instruction inside a row of the original, made a statement of a known line. */
    boolean isAssignedInstruction(NormalizedUnit.AddressCursor original, NormalizedUnit.AddressCursor actual) {
        return actual.hasFlag(actual.getRowStart(), STATEMENT)
                && Math.min(original.getRowEnd(), actual.getRowEnd()) - actual.getRowStart() <= MAX_INSTRUCTION_LENGTH
                && original.getRowStart() < actual.getRowStart()
                && positions.contains(actual.hashStackAndLine());
    }

    /** Whether the different line of {@code actual}, whose stack is that of {@code original}, is a correction. */
    boolean isCorrectedLine(NormalizedUnit.AddressCursor original, NormalizedUnit.AddressCursor actual) {
        int row = original.getRow();
        if (row == NONE || stacks.rows().scope(row) == NONE) {
            return false;
        }
        if (inheritedRows.get(row) && (actual.line() == 0 || positions.contains(actual.hashStackAndLine()))) {
            return true;
        }
        // GraalVM starts a Kotlin method at its last line.
        String file = original.file();
        return file != null
                && file.endsWith(".kt")
                && file.equals(actual.file())
                && original.line() == entryLines[stacks.rows().scope(row)]
                && actual.line() != 0
                && actual.line() < original.line();
    }
}
