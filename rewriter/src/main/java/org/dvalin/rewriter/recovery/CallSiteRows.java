package org.dvalin.rewriter.recovery;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;
import org.dvalin.reader.classfile.MethodResolver;
import org.dvalin.reader.metadata.CallSite;
import org.dvalin.reader.metadata.SourceMethod;
import org.dvalin.unwind.symbols.RecoveredCode;
import org.jspecify.annotations.Nullable;

/**
 * Writes the call sites of one compiled method into its rows and scopes. A call instruction has its inline stack and
 * lines. All other code has the method and no line.
 */
final class CallSiteRows {
    /** gdb hides an inlined call that has no call file, and shows its line under the caller's name. */
    private static final String UNKNOWN_FILE = "<unknown>";

    private final CodeColumns code;
    private final Function<SourceMethod, Method> methods;
    private final Function<CallSite.InlineFrame, MethodResolver.SourceLine> lines;
    private final Map<InlinedCall, Integer> scopes = new HashMap<>();

    /** Identifies an inlined call within the scope of its caller. */
    private record InlinedCall(int caller, int callee, int line, int bytecodeIndex) {
        // The generated methods are slow until the JIT has compiled them.
        @Override
        public boolean equals(Object other) {
            return other instanceof InlinedCall that
                    && caller == that.caller
                    && callee == that.callee
                    && line == that.line
                    && bytecodeIndex == that.bytecodeIndex;
        }

        @Override
        public int hashCode() {
            return ((caller * 31 + callee) * 31 + line) * 31 + bytecodeIndex;
        }
    }

    /**
     * @param methods returns the model's method for an inlined one
     * @param lines returns the source line of a frame
     */
    CallSiteRows(
            CodeColumns code,
            Function<SourceMethod, Method> methods,
            Function<CallSite.InlineFrame, MethodResolver.SourceLine> lines) {
        this.code = code;
        this.methods = methods;
        this.lines = lines;
    }

    /** Returns the line of {@code frame} in the source file of its class. A line without a file is of no use. */
    static MethodResolver.SourceLine getRecordedLine(CallSite.InlineFrame frame) {
        String source = frame.method().source();
        return new MethodResolver.SourceLine(source, source == null ? 0 : frame.line());
    }

    /** Appends the rows from {@code startOffset} to the end of the code, and normalizes it. */
    void append(int startOffset, List<RecoveredCode.Call> calls) {
        append(startOffset, calls, returnOffset -> false);
    }

    /** Also extends a call's row over the byte at its return offset, if {@code coversReturnAddress} accepts that offset. */
    void append(int startOffset, List<RecoveredCode.Call> calls, IntPredicate coversReturnAddress) {
        int end = startOffset;
        for (RecoveredCode.Call call : calls) {
            addGap(end, call.offset());
            addCall(call);
            end = call.site().returnOffset();
            end += end < code.size() && coversReturnAddress.test(end) ? 1 : 0;
        }
        addGap(end, code.size());
        code.normalize();
    }

    private void addGap(int start, int end) {
        if (start < end) {
            addRow(start, Scopes.ROOT, null, 0);
        }
    }

    private void addCall(RecoveredCode.Call call) {
        List<CallSite.InlineFrame> frames = call.site().frames();
        int scope = Scopes.ROOT;
        for (int i = frames.size() - 1; i > 0; i--) {
            CallSite.InlineFrame caller = frames.get(i);
            SourceMethod callee = frames.get(i - 1).method();
            InlinedCall key = new InlinedCall(scope, callee.index(), caller.line(), caller.bytecodeIndex());
            Integer known = scopes.get(key);
            if (known == null) {
                MethodResolver.SourceLine line = lines.apply(caller);
                known = code.scopes()
                        .add(
                                scope,
                                methods.apply(callee),
                                Objects.requireNonNullElse(line.file(), UNKNOWN_FILE),
                                line.line());
                scopes.put(key, known);
            }
            scope = known;
        }
        MethodResolver.SourceLine line = lines.apply(frames.get(0));
        addRow(call.offset(), scope, line.line() == 0 ? null : line.file(), line.line());
    }

    private void addRow(int offset, int scope, @Nullable String file, int line) {
        Rows rows = code.rows();
        int last = rows.count() - 1;
        if (line != 0 || last < 0 || rows.line(last) != 0 || rows.scope(last) != scope) {
            rows.add(offset, scope, file, line, line != 0);
        }
    }
}
