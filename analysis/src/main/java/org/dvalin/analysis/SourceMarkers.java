package org.dvalin.analysis;

import java.util.Arrays;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;

/**
 * Per-row and per-scope results of scanning a method's markers. With full source mappings, GraalVM emits its shortest
 * {@code nop} at the start of each call and each line. These markers stay in source order and are never optimized away,
 * while computations are scheduled freely around them. Compiler-generated code has none.
 *
 * <p>A set of lines is a bit mask, indexed by the offset from the method's first line modulo 64.
 */
final class SourceMarkers {
    private static final int NONE = Scopes.NONE;

    private final InstructionSet instructions;
    private final ControlFlow flow;
    private int[] firstOffsets = new int[0];
    private int[] endOffsets = new int[0];
    private int[] starts = new int[0];
    private boolean[] definiteStarts = new boolean[0];
    private long[] markedLines = new long[0];
    private long[] effectiveLines = new long[0];

    SourceMarkers(InstructionSet instructions, ControlFlow flow) {
        this.instructions = instructions;
        this.flow = flow;
    }

    /** Scans a method, and returns false if it was compiled without markers. */
    boolean findMarkers(CodeColumns code) {
        if (!hasDoubleMarker(code)) {
            return false;
        }
        Scopes scopes = code.scopes();
        reset(scopes.count());
        int lineOwner = Scopes.ROOT;
        for (int row = 0; row < code.rows().count(); row++) {
            lineOwner = code.rows().continuesLine(row) ? lineOwner : code.rows().scope(row);
            scanRow(code, row, lineOwner == code.rows().scope(row));
        }
        for (int scope = scopes.count() - 1; scope > Scopes.ROOT; scope--) {
            int parent = scopes.parent(scope);
            firstOffsets[parent] = Math.min(firstOffsets[parent], firstOffsets[scope]);
            endOffsets[parent] = Math.max(endOffsets[parent], endOffsets[scope]);
        }
        return true;
    }

    /** The start of a method, inlined or not, and its first line make two markers in a row. */
    private boolean hasDoubleMarker(CodeColumns code) {
        Rows rows = code.rows();
        for (int row = 0; row < rows.count(); row++) {
            boolean isFirstLine = rows.scope(row) == Scopes.ROOT && rows.line(row) == rows.line(0);
            int marker = isFirstLine || flow.kinds[rows.offset(row)] == ControlFlow.MARKER_NOP
                    ? findMarker(code, row)
                    : NONE;
            if (marker != NONE && isMarkerPair(code, row, marker)) {
                return true;
            }
        }
        return false;
    }

    private void reset(int scopes) {
        if (starts.length < scopes) {
            firstOffsets = new int[2 * scopes];
            endOffsets = new int[2 * scopes];
            starts = new int[2 * scopes];
            definiteStarts = new boolean[2 * scopes];
            markedLines = new long[2 * scopes];
            effectiveLines = new long[2 * scopes];
        }
        Arrays.fill(firstOffsets, 0, scopes, Integer.MAX_VALUE);
        Arrays.fill(endOffsets, 0, scopes, 0);
        Arrays.fill(starts, 0, scopes, NONE);
        Arrays.fill(definiteStarts, 0, scopes, false);
        Arrays.fill(markedLines, 0, scopes, 0);
        Arrays.fill(effectiveLines, 0, scopes, 0);
    }

    private void scanRow(CodeColumns code, int row, boolean hasOwnLine) {
        Rows rows = code.rows();
        int scope = rows.scope(row);
        firstOffsets[scope] = Math.min(firstOffsets[scope], rows.offset(row));
        endOffsets[scope] = code.getRowEnd(row);
        int kinds = flow.collectKinds(rows.offset(row), endOffsets[scope]);
        int marker = (kinds & ControlFlow.MARKER_NOP) != 0 ? findMarker(code, row) : NONE;
        boolean effective = (kinds & (ControlFlow.MARKER_NOP | ControlFlow.CALL | ControlFlow.ENDS_BLOCK)) != 0;
        int firstLine = code.scopes().method(scope).line();
        if (effective && rows.isStatement(row)) {
            long bit = 1L << rows.line(row) - firstLine;
            effectiveLines[scope] |= bit;
            markedLines[scope] |= marker != NONE ? bit : 0;
        }
        if (marker != NONE) {
            boolean onFirstLine = hasOwnLine && firstLine != 0 && rows.line(row) == firstLine;
            boolean mayStart = onFirstLine || !hasOwnLine || firstLine == 0 || rows.line(row) == 0;
            starts[scope] = mayStart && starts[scope] == NONE ? marker : starts[scope];
            definiteStarts[scope] |= onFirstLine && isMarkerPair(code, row, marker);
        }
    }

    private int findMarker(CodeColumns code, int row) {
        byte[] kinds = flow.kinds;
        for (int offset = code.rows().offset(row), end = code.getRowEnd(row); offset < end; offset++) {
            if (kinds[offset] == ControlFlow.MARKER_NOP) {
                return offset;
            }
        }
        return NONE;
    }

    private boolean isMarkerPair(CodeColumns code, int row, int marker) {
        int next = instructions.skipNop(marker);
        return next < code.getRowEnd(row)
                && flow.kinds[next] == ControlFlow.MARKER_NOP
                && !instructions.mayBeAlignment(marker, flow);
    }

    /** The lowest offset of a scope's code. */
    int firstOffset(int scope) {
        return firstOffsets[scope];
    }

    int endOffset(int scope) {
        return endOffsets[scope];
    }

    /** The first marker in a scope that may be the start of a call, or {@link Scopes#NONE}. */
    int start(int scope) {
        return starts[scope];
    }

    /** Whether a call definitely starts in the scope, which proves that calls of this method have markers. */
    boolean hasDefiniteStart(int scope) {
        return definiteStarts[scope];
    }

    long markedLines(int scope) {
        return markedLines[scope];
    }

    long effectiveLines(int scope) {
        return effectiveLines[scope];
    }

    /** Adds the effective lines of {@code fragment} to those of {@code scope}, into which it is merged. */
    void mergeLines(int scope, int fragment) {
        effectiveLines[scope] |= effectiveLines[fragment];
    }
}
