package org.dvalin.graal;

import java.util.Arrays;
import java.util.List;
import jdk.graal.compiler.code.CompilationResult;
import jdk.graal.compiler.code.SourceMapping;
import jdk.vm.ci.code.BytecodePosition;
import jdk.vm.ci.code.site.Call;
import jdk.vm.ci.code.site.Infopoint;
import jdk.vm.ci.code.site.InfopointReason;

/**
 * The bytecode positions of one compilation, in code order. Each applies until the next. They come from infopoints,
 * which also have the values of variables, and from source mappings, which are far more numerous.
 *
 * <p>Overlaps are resolved as in GraalVM's emitter, so that backtraces are identical.
 */
final class BytecodePositionTable {
    /** The source of a position, in ascending priority. */
    private enum Origin {
        EMPTY_MAPPING,
        MAPPING,
        INFOPOINT,
        STATEMENT
    }

    private int count;
    private int[] offsets = new int[256];
    private BytecodePosition[] positions = new BytecodePosition[256];
    private Origin lastOrigin = Origin.MAPPING;
    private int lastEnd;
    private int codeSize;

    /** The compiler records both lists as it emits code, so they only need merging. */
    void read(CompilationResult compilation, boolean useMappings) {
        count = 0;
        lastEnd = 0;
        codeSize = compilation.getTargetCodeSize();
        List<SourceMapping> mappings = useMappings ? compilation.getSourceMappings() : List.of();
        int next = 0;
        for (Infopoint point : compilation.getInfopoints()) {
            if (point.debugInfo != null && point.debugInfo.getBytecodePosition() != null) {
                while (next < mappings.size() && mappings.get(next).getStartOffset() <= point.pcOffset) {
                    add(mappings.get(next++));
                }
                add(
                        point.pcOffset,
                        point instanceof Call call ? call.size : 1,
                        point.debugInfo.getBytecodePosition(),
                        point.reason == InfopointReason.BYTECODE_POSITION ? Origin.STATEMENT : Origin.INFOPOINT);
            }
        }
        while (next < mappings.size()) {
            add(mappings.get(next++));
        }
    }

    private void add(SourceMapping mapping) {
        if (mapping.getSourcePosition() != null) {
            int size = mapping.getEndOffset() - mapping.getStartOffset();
            add(
                    mapping.getStartOffset(),
                    Math.max(1, size),
                    mapping.getSourcePosition(),
                    size > 0 ? Origin.MAPPING : Origin.EMPTY_MAPPING);
        }
    }

    private void add(int offset, int size, BytecodePosition position, Origin origin) {
        if (offset >= codeSize) {
            return;
        }
        if (offset < lastEnd) {
            if (offset < offsets[count - 1] || !overridesLast(position, origin)) {
                return;
            }
            count--;
        }
        if (count == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * count);
            positions = Arrays.copyOf(positions, 2 * count);
        }
        offsets[count] = offset;
        positions[count++] = position;
        lastEnd = offset + Math.max(1, size);
        lastOrigin = origin;
    }

    private boolean overridesLast(BytecodePosition position, Origin origin) {
        if (origin == Origin.EMPTY_MAPPING && lastOrigin == Origin.EMPTY_MAPPING) {
            return computeDepth(position) > computeDepth(positions[count - 1]);
        }
        return origin.compareTo(lastOrigin) > 0;
    }

    private static int computeDepth(BytecodePosition innermost) {
        int depth = 0;
        for (BytecodePosition frame = innermost; frame != null; frame = frame.getCaller()) {
            depth++;
        }
        return depth;
    }

    int count() {
        return count;
    }

    int offset(int index) {
        return offsets[index];
    }

    /** The innermost frame. */
    BytecodePosition position(int index) {
        return positions[index];
    }
}
