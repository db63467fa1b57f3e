package org.dvalin.graal;

import static org.dvalin.model.X64Register.RBP;

import com.oracle.svm.core.graal.code.SubstrateBackend;
import com.oracle.svm.core.graal.code.SubstrateBackend.SubstrateMarkId;
import com.oracle.svm.core.graal.code.SubstrateCallingConventionKind;
import com.oracle.svm.core.graal.meta.RuntimeConfiguration;
import com.oracle.svm.hosted.meta.HostedMethod;
import com.oracle.svm.hosted.meta.HostedType;
import java.util.List;
import jdk.graal.compiler.code.CompilationResult;
import jdk.vm.ci.code.CallingConvention;
import jdk.vm.ci.meta.JavaKind;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.FrameBuilder;
import org.dvalin.model.FrameState;
import org.dvalin.model.Location;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.Variable;

/** Describes a method's prologue and epilogues: the argument locations at entry, and the changes of the CFA offset. */
final class PrologueImporter {
    private final RuntimeConfiguration runtime;
    private final GraalValueConverter values;

    PrologueImporter(RuntimeConfiguration runtime, GraalValueConverter values) {
        this.runtime = runtime;
        this.values = values;
    }

    /** No infopoint covers the code before {@code end}, so the calling convention determines the locations there. */
    void describeArguments(HostedMethod method, CompilationResult compilation, int end, CodeBuilder code) {
        if (compilation.getMarks().stream()
                .noneMatch(mark -> mark.id == SubstrateMarkId.PROLOGUE_END && mark.pcOffset <= end)) {
            return;
        }
        CallingConvention convention = getCallingConvention(method);
        List<Variable> parameters = code.root().method().parameters();
        for (Variable parameter : parameters) {
            Location location = values.locate(
                    convention.getArgument(parameter.index()), JavaKind.Long, compilation.getTotalFrameSize());
            if (location != null) {
                code.variable(code.root(), parameter, 0, end, location);
            }
        }
    }

    private CallingConvention getCallingConvention(HostedMethod method) {
        SubstrateCallingConventionKind kind = method.getCallingConventionKind();
        SubstrateBackend backend = runtime.lookupBackend(method);
        HostedType receiver = method.isStatic() ? null : method.getDeclaringClass();
        return backend.getCodeCache()
                .getRegisterConfig()
                .getCallingConvention(
                        kind.isCustom() ? method.getCustomCallingConventionType() : kind.toType(false),
                        method.getSignature().getReturnType(),
                        method.getSignature().toParameterTypes(receiver),
                        backend);
    }

    /** Whether a method has an epilogue, or no standard prologue. */
    static boolean mayReturn(CompilationResult compilation) {
        return compilation.getMarks().stream().anyMatch(mark -> mark.id == SubstrateMarkId.EPILOGUE_INCD_RSP)
                || compilation.getMarks().stream().noneMatch(mark -> mark.id == SubstrateMarkId.PROLOGUE_DECD_RSP);
    }

    /**
     * Derives unwind rules from the compiler's code marks. Stack changes between marks, as in stubs, need machine code
     * analysis.
     */
    static void describeFrame(CompilationResult compilation, FrameBuilder frame) {
        FrameState entry = frame.getCurrentState();
        FrameState body = entry;
        for (CompilationResult.CodeMark mark : compilation.getMarks()) {
            if (!(mark.id instanceof SubstrateMarkId id)) {
                continue;
            }
            int offset = mark.pcOffset;
            switch (id) {
                case PROLOGUE_PUSH_RBP -> frame.push(offset, RBP);
                case PROLOGUE_DECD_RSP -> {
                    body = frame.getCurrentState().withHeight(compilation.getTotalFrameSize());
                    frame.state(offset, body);
                }
                case EPILOGUE_INCD_RSP -> {
                    boolean pushed = body.registers().get(RBP) instanceof RegisterRule.Saved;
                    frame.state(offset, body.withHeight(entry.height() + (pushed ? Architecture.WORD_SIZE : 0)));
                }
                case EPILOGUE_POP_RBP -> frame.state(offset, entry);
                case EPILOGUE_END -> frame.state(offset, body);
                default -> {}
            }
        }
    }
}
