package org.dvalin.inspect.verify;

import static org.dvalin.inspect.verify.FindingCollector.formatHex;
import static org.dvalin.reader.dwarf.LineTable.PROLOGUE_END;
import static org.dvalin.reader.dwarf.LineTable.STATEMENT;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares the line table flags that determine breakpoint addresses, for one unit of the original. They must be equal,
 * except that a rewrite refines GraalVM's: it adds prologue ends, and clears {@code is_stmt} where the line has another
 * statement in the same inline stack or the row only repeats the preceding line.
 */
final class BreakpointComparison {
    private record Statement(long address, @Nullable String file, int line) {}

    private final boolean allowsRefinement;
    private final FindingCollector findings;
    /** Both are keyed by {@link NormalizedUnit.AddressCursor#hashStackAndLine}. */
    private final Long2ObjectLinkedOpenHashMap<Statement> clearedStatements = new Long2ObjectLinkedOpenHashMap<>();

    private final LongArrayList remainingStatements = new LongArrayList();

    private @Nullable String previousFile;
    private int previousLine;

    BreakpointComparison(boolean allowsRefinement, FindingCollector findings) {
        this.allowsRefinement = allowsRefinement;
        this.findings = findings;
    }

    /** Whether the stack or line at {@code address} differs by one of the {@link PositionCorrections}, which it counts. */
    boolean acceptsCorrection(
            long address, NormalizedUnit.AddressCursor original, NormalizedUnit.AddressCursor actual) {
        if (!allowsRefinement
                || original.stackHash() == 0
                || (original.stackHash() == actual.stackHash() && original.line() == 0 && actual.line() == 0)
                || original.hashStackAndLine() == actual.hashStackAndLine()) {
            return false;
        }
        Correction correction;
        if (original.getCorrections().isAssignedInstruction(original, actual)) {
            correction = Correction.STATEMENT;
        } else if (original.stackHash() == actual.stackHash()
                && original.getCorrections().isCorrectedLine(original, actual)) {
            correction = Correction.LINE;
        } else {
            return false;
        }
        if (actual.hasFlag(address, STATEMENT)) {
            remainingStatements.add(actual.hashStackAndLine());
        }
        if (address == actual.getRowStart()) {
            findings.countCorrection(correction);
        }
        previousFile = original.file();
        previousLine = original.line();
        return true;
    }

    /** Compares the flags at an {@code address} where both files have the same stack and line. */
    void compareFlags(long address, NormalizedUnit.AddressCursor original, NormalizedUnit.AddressCursor actual) {
        boolean wasPrologueEnd = original.hasFlag(address, PROLOGUE_END);
        if (wasPrologueEnd != actual.hasFlag(address, PROLOGUE_END) && (wasPrologueEnd || !allowsRefinement)) {
            reportChange(Check.CHANGED_PROLOGUE_END, address, original, wasPrologueEnd, "a prologue end");
        }
        boolean repeatsLine = original.line() == previousLine && Objects.equals(original.file(), previousFile);
        previousFile = original.file();
        previousLine = original.line();
        if (original.line() == 0) {
            return;
        }
        boolean wasStatement = original.hasFlag(address, STATEMENT);
        boolean isStatement = actual.hasFlag(address, STATEMENT);
        if (allowsRefinement && wasStatement != isStatement) {
            findings.countCorrection(Correction.STATEMENT);
        }
        if (!allowsRefinement) {
            if (wasStatement != isStatement) {
                reportChange(Check.CHANGED_STATEMENT, address, original, wasStatement, "a statement");
            }
        } else if (isStatement) {
            remainingStatements.add(original.hashStackAndLine());
        } else if (wasStatement && !repeatsLine) {
            clearedStatements.putIfAbsent(
                    original.hashStackAndLine(), new Statement(address, original.file(), original.line()));
        }
    }

    private void reportChange(
            Check check, long address, NormalizedUnit.AddressCursor row, boolean inOriginal, String flag) {
        findings.report(
                check,
                () -> "at " + formatHex(address) + ", " + row.formatPosition() + " is " + flag + " only in "
                        + (inOriginal ? "the original" : "this file"));
    }

    /** Reports the lines that have no statement left. Call it after the last address. */
    void reportLostStatements() {
        for (int i = 0; i < remainingStatements.size() && !clearedStatements.isEmpty(); i++) {
            clearedStatements.remove(remainingStatements.getLong(i));
        }
        for (Statement lost : clearedStatements.values()) {
            findings.report(
                    Check.CHANGED_STATEMENT,
                    () -> "at " + formatHex(lost.address()) + ", " + lost.file() + ":" + lost.line()
                            + " is a statement only in the original");
        }
    }
}
