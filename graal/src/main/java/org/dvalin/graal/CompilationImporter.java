package org.dvalin.graal;

import com.oracle.svm.core.SubstrateOptions;
import com.oracle.svm.hosted.meta.HostedMethod;
import java.util.Arrays;
import jdk.graal.compiler.code.CompilationResult;
import jdk.graal.compiler.graph.NodeSourcePosition;
import jdk.vm.ci.code.BytecodeFrame;
import jdk.vm.ci.code.BytecodePosition;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Scope;
import org.jspecify.annotations.Nullable;

/** Converts compiled methods to scopes, rows and live ranges, in one pass over their positions. One per thread. */
@SuppressWarnings("ReferenceEquality") // The builder has one object for each method.
final class CompilationImporter {
    private final HostedMethodImporter methods;
    private final GraalValueConverter values;
    private final boolean useMappings = SubstrateOptions.DebugCodeInfoUseSourceMappings.getValue();
    private final BytecodePositionTable positions = new BytecodePositionTable();
    /** The inline stack at the previous position, outermost first. */
    private final OpenScope[] openScopes = new OpenScope[CodeBuilder.MAX_INLINE_DEPTH + 1];

    private int depth;
    /** The frames of the current position, innermost first. */
    private BytecodePosition[] chain = new BytecodePosition[64];

    private int outermost;
    private int frameSize;
    private @Nullable Scope lastScope;
    private @Nullable String lastFile;
    private int lastLine;
    private boolean lastWasStatement;

    CompilationImporter(HostedMethodImporter methods, GraalValueConverter values) {
        this.methods = methods;
        this.values = values;
    }

    /** Returns the offset of the first position, which is the prologue end, or the code size if there is none. */
    int describeCode(HostedMethod method, CompilationResult compilation, CodeBuilder code) {
        int size = compilation.getTargetCodeSize();
        frameSize = compilation.getTotalFrameSize();
        positions.read(compilation, useMappings);
        openScopes[0] = new OpenScope(method, methods.getOrDefine(method), code.root(), 0, false);
        depth = 1;
        lastScope = null;
        lastFile = code.root().method().source();
        lastLine = code.root().method().line();
        int first = size;
        for (int i = 0; i < positions.count(); i++) {
            if (collectFrames(positions.position(i))) {
                int offset = positions.offset(i);
                first = Math.min(first, offset);
                closeScopesFrom(computeCommonDepth(), code, offset);
                openCalls(code);
                updateVariables(code, offset);
                addRow(code, offset);
            }
        }
        closeScopesFrom(0, code, size);
        return first;
    }

    /**
     * Fills {@link #chain}. Returns false for a truncated position, whose outermost frame is not the compiled method.
     */
    private boolean collectFrames(BytecodePosition innermost) {
        int count = 0;
        BytecodePosition frame = innermost;
        for (BytecodePosition caller; (caller = frame.getCaller()) != null; frame = caller) {
            // The compiler marks an intrinsic or a snippet with a frame for the method that it replaces.
            if (frame.getBCI() != -1 || !(frame instanceof NodeSourcePosition source && source.isSubstitution())) {
                chain[count++] = frame;
                if (count == chain.length) {
                    chain = Arrays.copyOf(chain, 2 * count);
                }
            }
        }
        chain[count] = frame;
        outermost = count;
        return isSameMethod(frame, openScopes[0]);
    }

    private BytecodePosition getFrame(int level) {
        return chain[outermost - level];
    }

    private boolean isSameMethod(BytecodePosition frame, OpenScope scope) {
        return frame.getMethod() == scope.key || methods.find(frame.getMethod()) == scope.bytecode;
    }

    /** The same callee at the same bytecode index continues a call. Any other frame starts a new one. */
    private int computeCommonDepth() {
        int level = 1;
        while (level <= outermost
                && level < depth
                && getFrame(level - 1).getBCI() == openScopes[level].callIndex
                && isSameMethod(getFrame(level), openScopes[level])) {
            level++;
        }
        return level;
    }

    private void closeScopesFrom(int level, CodeBuilder code, int offset) {
        while (depth > level) {
            openScopes[--depth].closeStaleRanges(code, offset);
        }
    }

    private void openCalls(CodeBuilder code) {
        for (; depth <= outermost && depth < openScopes.length; depth++) {
            BytecodePosition frame = getFrame(depth);
            BytecodeInfo callee = methods.find(frame.getMethod());
            if (callee == null) {
                return;
            }
            OpenScope caller = openScopes[depth - 1];
            int callIndex = getFrame(depth - 1).getBCI();
            Scope scope = code.inline(caller.scope, callee.method, caller.bytecode.getLine(callIndex));
            if (callIndex >= 0) {
                code.discriminator(scope, callIndex + 1);
            }
            openScopes[depth] =
                    new OpenScope(frame.getMethod(), callee, scope, callIndex, frame instanceof BytecodeFrame);
        }
    }

    private void updateVariables(CodeBuilder code, int offset) {
        for (int level = 0; level < depth; level++) {
            if (getFrame(level) instanceof BytecodeFrame frame) {
                openScopes[level].update(code, offset, frame, values, frameSize);
            } else if (level == depth - 1 || !openScopes[level + 1].keepsCallerValues) {
                openScopes[level].closeStaleRanges(code, offset);
            }
        }
    }

    /** Code without a line inherits the previous row's, as in GraalVM's output, but is not a statement. */
    private void addRow(CodeBuilder code, int offset) {
        OpenScope leaf = openScopes[depth - 1];
        int line = leaf.bytecode.getLine(getFrame(depth - 1).getBCI());
        boolean statement = line != 0;
        if (leaf.scope == lastScope && (!statement || (line == lastLine && lastWasStatement))) {
            return;
        }
        if (statement) {
            lastFile = leaf.bytecode.method.source();
            lastLine = line;
        }
        code.line(offset, leaf.scope, lastFile, lastLine, statement);
        lastScope = leaf.scope;
        lastWasStatement = statement;
    }
}
