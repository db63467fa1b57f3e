package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.dvalin.emitter.VisibleLocals;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.Register;
import org.dvalin.model.Scopes;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/**
 * Writes the parameters and locals ({@code S_LOCAL}) of a procedure or inline site, with their live ranges ({@code
 * S_DEFRANGE_*}).
 */
final class LocalSymbolEncoder {
    /** The maximum code length that one record covers. */
    private static final int MAX_RANGE_LENGTH = 0xf000;

    private final Program program;
    private final CodeViewIndex codeViewIndex;
    private final CodeViewAddress.Resolver resolver;
    private final RecordSink out;
    private final CodeColumns code;
    private final Map<String, byte[]> names = new HashMap<>();
    private final Function<String, byte[]> encoder;
    private long omittedCount;
    /** For each scope, the index of its first live range. */
    private int[] firstRanges = new int[0];

    // The address of the current procedure, and the code range of the current procedure or site.
    private CodeViewAddress procedure = new CodeViewAddress(null, 0, 0);
    private int low;
    private int high;
    /** A local of a block is written even without a location, since it hides any other variable of its name. */
    private boolean inBlock;

    LocalSymbolEncoder(
            Program program,
            CodeViewIndex codeViewIndex,
            CodeViewAddress.Resolver resolver,
            RecordSink out,
            CodeColumns code) {
        this.program = program;
        this.codeViewIndex = codeViewIndex;
        this.resolver = resolver;
        this.out = out;
        this.code = code;
        encoder = codeViewIndex.names()::encode;
    }

    long takeOmittedCount() {
        long count = omittedCount;
        omittedCount = 0;
        return count;
    }

    /** Writes all variables, live or not, since readers pair the parameters with the signature by position. */
    void writeProcedureVariables(CodeViewAddress start, @Nullable VisibleLocals visible) {
        procedure = start;
        low = 0;
        high = code.size();
        for (int variable = 0;
                variable < codeViewIndex.getMethodInfo(code.method()).variableCount();
                variable++) {
            if (visible == null || visible.isDirectChild(variable)) {
                writeVariable(Scopes.ROOT, variable, code.findLiveRange(Scopes.ROOT, variable, 0));
            }
        }
        indexRanges();
    }

    private void indexRanges() {
        int scopes = code.scopes().count();
        LiveRanges ranges = code.liveRanges();
        if (firstRanges.length <= scopes) {
            firstRanges = new int[2 * scopes];
        }
        for (int scope = 0, range = 0; scope <= scopes; scope++) {
            while (range < ranges.count() && ranges.scope(range) < scope) {
                range++;
            }
            firstRanges[scope] = range;
        }
    }

    /** Writes only the variables that have a location in the site. Most have none, and omitting them saves space. */
    void writeSiteVariables(int scope, int siteLow, int siteHigh, @Nullable VisibleLocals visible) {
        low = siteLow;
        high = siteHigh;
        for (int range = firstRanges[scope]; range < firstRanges[scope + 1]; ) {
            int variable = code.liveRanges().variable(range);
            range = visible == null || visible.isDirectChild(variable)
                    ? writeVariable(scope, variable, range)
                    : range + 1;
        }
    }

    /** Writes the locals of a lexical block of {@code scope} that covers {@code start} up to {@code end}. */
    void writeOfBlock(int scope, IntList locals, int start, int end) {
        low = start;
        high = end;
        inBlock = true;
        locals.forEach((int local) -> writeVariable(scope, local, code.findLiveRange(scope, local, start)));
        inBlock = false;
    }

    /** Writes the variable whose ranges start at {@code first}, and returns the range after them. */
    private int writeVariable(int scope, int index, int first) {
        LiveRanges ranges = code.liveRanges();
        int end = first;
        while (end < ranges.count()
                && ranges.scope(end) == scope
                && ranges.variable(end) == index
                && (!inBlock || ranges.start(end) < high)) {
            end++;
        }
        Method method = code.scopes().method(scope);
        MethodInfo info = codeViewIndex.getMethodInfo(method);
        boolean parameter = info.isParameter(index);
        byte[] name = encodeName(method, index);
        boolean fixed = end == first + 1 && ranges.start(first) <= low && ranges.end(first) >= high;
        if (fixed && !(parameter && scope == Scopes.ROOT) && writeFixed(method, index, ranges.location(first))) {
            return end;
        }
        int record = out.size();
        int flags = parameter ? fIsParam : 0;
        out.begin(S_LOCAL).u32(info.getTypeIndex(index)).u16(flags).bytes(name).u8(0);
        out.end();
        int declared = out.size();
        for (int range = first; range < end; range++) {
            int start = Math.max(low, ranges.start(range));
            int stop = Math.min(high, ranges.end(range));
            if (start < stop && !writeRange(ranges.location(range), info.getValueSize(index), start, stop)) {
                omittedCount++;
            }
        }
        if (out.size() == declared) {
            if (scope == Scopes.ROOT || inBlock) {
                out.bytes().setU16(record + 8, flags | fIsOptimizedOut);
            } else {
                out.bytes().truncate(record);
            }
        }
        return end;
    }

    /** A constant or a fixed address can be specified only for a whole scope. */
    private boolean writeFixed(Method method, int index, Location location) {
        if (location.register() != null || location instanceof Location.InFrame) {
            return false;
        }
        Type type = method.variables().get(index).type();
        return new FixedSymbol(
                        encodeName(method, index),
                        codeViewIndex.getMethodInfo(method).getTypeIndex(index),
                        type,
                        location)
                .writeTo(out, S_LDATA32, program, resolver);
    }

    private byte[] encodeName(Method method, int variable) {
        return names.computeIfAbsent(method.variables().get(variable).name(), encoder);
    }

    private boolean writeRange(Location location, int size, int start, int end) {
        if (location instanceof Location.InRegister in) {
            for (int position = start; position < end; position += MAX_RANGE_LENGTH) {
                out.begin(S_DEFRANGE_REGISTER).u32(WindowsRegisters.getCodeViewNumber(in.register(), size));
                endRange(position, end);
            }
            return true;
        }
        if (location instanceof Location.InMemory in) {
            return writeRelative(in.register(), in.offset(), start, end);
        }
        FrameDescription frame = code.frame();
        return location instanceof Location.InFrame in && frame != null && writeInFrame(frame, in.offset(), start, end);
    }

    /** CodeView has no CFA-relative location, so the range is split wherever the CFA rule changes. */
    private boolean writeInFrame(FrameDescription frame, long offset, int start, int end) {
        boolean written = true;
        int next = frame.findIndex(start);
        for (int position = start; position < end; ) {
            FrameState state = frame.state(next);
            while (next < frame.count()
                    && frame.offset(next) < end
                    && frame.state(next).base() == state.base()
                    && frame.state(next).slot() == state.slot()
                    && frame.state(next).offset() == state.offset()) {
                next++;
            }
            int stop = next < frame.count() ? Math.min(end, frame.offset(next)) : end;
            written &= state.slot() == FrameState.DIRECT
                    && writeRelative(state.base(), state.offset() + offset, position, stop);
            position = stop;
        }
        return written;
    }

    /** Uses an explicit register, because winedbg misreads the shorter {@code S_DEFRANGE_FRAMEPOINTER_REL}. */
    private boolean writeRelative(Register base, long offset, int start, int end) {
        if (offset != (int) offset) {
            return false;
        }
        for (int position = start; position < end; position += MAX_RANGE_LENGTH) {
            out.begin(S_DEFRANGE_REGISTER_REL)
                    .u32(WindowsRegisters.getCodeViewNumber(base, Architecture.WORD_SIZE))
                    .u32(offset);
            endRange(position, end);
        }
        return true;
    }

    private void endRange(int start, int end) {
        out.writeAddress(procedure, start).u16(Math.min(MAX_RANGE_LENGTH, end - start));
        out.end();
    }
}
