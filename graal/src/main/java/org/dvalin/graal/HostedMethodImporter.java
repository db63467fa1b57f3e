package org.dvalin.graal;

import com.oracle.graal.pointsto.meta.AnalysisMethod;
import com.oracle.svm.hosted.image.NativeImage;
import com.oracle.svm.hosted.meta.HostedMethod;
import com.oracle.svm.hosted.meta.HostedType;
import com.oracle.svm.hosted.meta.HostedUniverse;
import com.oracle.svm.hosted.substitute.SubstitutionMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.vm.ci.meta.LineNumberTable;
import jdk.vm.ci.meta.Local;
import jdk.vm.ci.meta.LocalVariableTable;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;
import org.dvalin.model.naming.ConstructorNames;
import org.jspecify.annotations.Nullable;

/** Defines each method once, when any thread first encounters its code. */
final class HostedMethodImporter {
    private final ProgramBuilder program;
    private final HostedTypeMapper names;
    private final SourceCacheWriter sources;
    private final HostedUniverse universe;
    private final Map<HostedMethod, BytecodeInfo> defined;

    private record LocalKey(String name, Type type) {}

    HostedMethodImporter(
            ProgramBuilder program, HostedTypeMapper names, SourceCacheWriter sources, HostedUniverse universe) {
        this.program = program;
        this.names = names;
        this.sources = sources;
        this.universe = universe;
        defined = new ConcurrentHashMap<>(universe.getMethods().size());
    }

    BytecodeInfo getOrDefine(HostedMethod method) {
        BytecodeInfo cached = defined.get(method);
        return cached != null ? cached : defined.computeIfAbsent(method, this::define);
    }

    /**
     * Source positions may still reference an {@code AnalysisMethod}. Returns null for a method that is not in the
     * image.
     */
    @Nullable
    BytecodeInfo find(ResolvedJavaMethod method) {
        if (method instanceof HostedMethod hosted) {
            return getOrDefine(hosted);
        }
        HostedMethod hosted = method instanceof AnalysisMethod ? universe.optionalLookup(method) : null;
        return hosted == null ? null : getOrDefine(hosted);
    }

    private BytecodeInfo define(HostedMethod hosted) {
        ResolvedJavaMethod wrapped = hosted.getWrapped().getWrapped();
        ResolvedJavaMethod declared =
                wrapped instanceof SubstitutionMethod substitution ? substitution.getOriginal() : wrapped;
        ResolvedJavaMethod annotated =
                wrapped instanceof SubstitutionMethod substitution ? substitution.getAnnotated() : wrapped;
        ClassRef owner = names.getClassRef(hosted.getDeclaringClass());
        LineNumberTable lines = hosted.getLineNumberTable();
        List<BytecodeInfo.Slot> slots = new ArrayList<>();
        String name =
                declared.getName().equals("<init>") ? ConstructorNames.toGraalVmName(owner.name()) : declared.getName();
        Method method = program.defineMethod(owner, name, builder -> {
            builder.source(sources.getSourcePath(annotated.getDeclaringClass()))
                    .line(BytecodeInfo.getLine(lines, 0))
                    .access(HostedClassImporter.convertAccess(annotated.getModifiers()))
                    .returns(names.getValueType(hosted.getSignature().getReturnType()));
            if (!hosted.getName().equals(declared.getName()) || mayHaveNameCollision(hosted, owner)) {
                builder.linkageName(NativeImage.localSymbolNameForMethod(hosted));
            }
            declareVariables(hosted, lines, builder, slots);
        });
        return new BytecodeInfo(method, lines, slots.toArray(new BytecodeInfo.Slot[0]));
    }

    /**
     * Whether another method may have the same name and parameters in the model, where a receiver is a parameter and a
     * constructor is named after its class. Such a method uses the builder's symbol, as do variants with a name suffix.
     */
    private static boolean mayHaveNameCollision(HostedMethod method, ClassRef owner) {
        HostedType type = method.getDeclaringClass();
        if (!method.isStatic()) {
            return owner.name().endsWith(method.getName());
        }
        return method.getSignature().getParameterCount(false) > 0
                && type.equals(method.getSignature().getParameterType(0))
                && (owner.name().endsWith(method.getName())
                        || Arrays.stream(type.getAllDeclaredMethods())
                                .anyMatch(other ->
                                        !other.isStatic() && other.getName().equals(method.getName())));
    }

    private void declareVariables(
            HostedMethod method,
            @Nullable LineNumberTable lines,
            MethodBuilder builder,
            List<BytecodeInfo.Slot> slots) {
        LocalVariableTable table = method.getLocalVariableTable();
        Local[] locals = table == null ? new Local[0] : table.getLocals();
        int slot = 0;
        if (!method.isStatic()) {
            builder.receiver();
            addParameter(slots, slot++, method.getDeclaringClass(), table == null ? null : table.getLocal(0, 0));
        }
        for (int i = 0; i < method.getSignature().getParameterCount(false); i++) {
            HostedType type = method.getSignature().getParameterType(i);
            Local local = table == null ? null : table.getLocal(slot, 0);
            builder.parameter(local == null ? "__" + i : local.getName(), names.getValueType(type));
            addParameter(slots, slot, type, local);
            slot += type.getJavaKind().getSlotCount();
        }
        // Locals with the same name and type are merged, because a debugger would find only the first of them.
        Map<LocalKey, Integer> indices = new HashMap<>();
        int parameters = slots.size();
        for (Local local : locals) {
            if (local.getSlot() >= slot || local.getStartBCI() > 0) {
                HostedType type = (HostedType) local.getType();
                int variable =
                        indices.computeIfAbsent(new LocalKey(local.getName(), names.getValueType(type)), added -> {
                            builder.variable(
                                    Variable.Kind.LOCAL,
                                    added.name(),
                                    added.type(),
                                    BytecodeInfo.getLine(lines, local.getStartBCI()));
                            return parameters + indices.size();
                        });
                slots.add(new BytecodeInfo.Slot(
                        local.getSlot(), local.getStartBCI(), local.getEndBCI(), variable, type.getStorageKind()));
            }
        }
    }

    /** Without a local variable table, a slot is known to hold its parameter only at bytecode index 0. */
    private static void addParameter(List<BytecodeInfo.Slot> slots, int slot, HostedType type, @Nullable Local local) {
        int last = local == null ? 0 : local.getEndBCI();
        slots.add(new BytecodeInfo.Slot(slot, 0, last, slots.size(), type.getStorageKind()));
    }
}
