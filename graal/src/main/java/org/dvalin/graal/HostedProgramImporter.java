package org.dvalin.graal;

import com.oracle.svm.core.SubstrateOptions;
import com.oracle.svm.core.graal.code.CGlobalDataReference;
import com.oracle.svm.hosted.FeatureImpl.BeforeImageWriteAccessImpl;
import com.oracle.svm.hosted.image.NativeImage;
import com.oracle.svm.hosted.image.NativeImageHeap;
import com.oracle.svm.hosted.meta.HostedMethod;
import com.oracle.svm.hosted.meta.HostedType;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Collection;
import java.util.List;
import jdk.graal.compiler.code.CompilationResult;
import org.dvalin.analysis.Callee;
import org.dvalin.analysis.CodeRefiner;
import org.dvalin.analysis.IsolateGlobal;
import org.dvalin.analysis.RuntimeCall;
import org.dvalin.model.Address;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.graalvm.collections.Pair;

/** Imports the builder's types and compilation results into the model, on all of its threads. */
final class HostedProgramImporter {
    /** The builder defines a symbol for each section. One base for all code needs the fewest relocations. */
    private static final Address TEXT = Address.symbol(".text");

    private HostedProgramImporter() {}

    static Program read(BeforeImageWriteAccessImpl access, SourceCacheWriter sources, Workers workers) {
        NativeImageHeap image = access.getImage().getHeap();
        HostedHeapLayout heap = new HostedHeapLayout(image);
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64)
                .sourceRoot(SubstrateOptions.getDebugInfoSourceCacheRoot().toString());
        if (heap.references().base() != null) {
            program.references(heap.references());
        }

        Collection<HostedType> types = image.hUniverse.getTypes();
        HostedTypeMapper names = new HostedTypeMapper(types, heap.references());
        CTypeImporter cTypes =
                new CTypeImporter(program, names, image, access.getImage().getNativeLibs());
        new HostedClassImporter(
                        program, names, heap, sources, cTypes, new HostedStaticFieldImporter(image, heap, names))
                .define(types, workers);

        HostedMethodImporter methods = new HostedMethodImporter(program, names, sources, image.hUniverse);
        List<Pair<HostedMethod, CompilationResult>> compiled =
                access.getImage().getCodeCache().getOrderedCompilations();
        addHeapBaseGlobal(compiled, program);
        program.refineCode(createRefiner(compiled));
        workers.forEach("reading code", compiled, () -> {
            GraalValueConverter values = new GraalValueConverter(heap);
            PrologueImporter prologues = new PrologueImporter(access.getRuntimeConfiguration(), values);
            CompilationImporter compilations = new CompilationImporter(methods, values);
            return pair -> {
                HostedMethod method = pair.getLeft();
                CompilationResult compilation = pair.getRight();
                int size = compilation.getTargetCodeSize();
                program.code(
                        methods.getOrDefine(method).method, TEXT.plus(method.getCodeAddressOffset()), size, code -> {
                            int first = compilations.describeCode(method, compilation, code);
                            if (first < size) {
                                prologues.describeArguments(method, compilation, first, code);
                            }
                            PrologueImporter.describeFrame(compilation, code.frame());
                        });
            };
        });
        return program.build();
    }

    /** Declares the global that {@link IsolateGlobal} describes, as the one data reference of the method that writes it. */
    private static void addHeapBaseGlobal(
            List<Pair<HostedMethod, CompilationResult>> compiled, ProgramBuilder program) {
        int[] offsets = compiled.stream()
                .filter(pair -> IsolateGlobal.isWriter(
                        pair.getLeft().getDeclaringClass().toJavaName(),
                        pair.getLeft().getName()))
                .flatMap(pair -> pair.getRight().getDataPatches().stream())
                .filter(patch -> patch.reference instanceof CGlobalDataReference)
                .mapToInt(patch ->
                        ((CGlobalDataReference) patch.reference).getDataInfo().getOffset())
                .distinct()
                .toArray();
        if (offsets.length == 1 && program.references() != null) {
            Address address = Address.symbol(".data").plus(NativeImage.RWDATA_CGLOBALS_PARTITION_OFFSET + offsets[0]);
            program.global(ReferenceEncoding.BASE_GLOBAL, Primitive.LONG, Location.at(address));
        }
    }

    private static CodeRefiner createRefiner(List<Pair<HostedMethod, CompilationResult>> compiled) {
        Long2ObjectOpenHashMap<byte[]> bytes = new Long2ObjectOpenHashMap<>(compiled.size());
        Long2ObjectOpenHashMap<Callee> callees = new Long2ObjectOpenHashMap<>(compiled.size());
        Long2ObjectOpenHashMap<RuntimeCall> runtimeCalls = new Long2ObjectOpenHashMap<>();
        for (Pair<HostedMethod, CompilationResult> pair : compiled) {
            int address = pair.getLeft().getCodeAddressOffset();
            RuntimeCall call = RuntimeCall.of(
                    pair.getLeft().getDeclaringClass().toJavaName(),
                    pair.getLeft().getName());
            if (call != RuntimeCall.NONE) {
                runtimeCalls.put(address, call);
            }
            bytes.put(address, pair.getRight().getTargetCode());
            callees.put(
                    address,
                    Callee.of(
                            pair.getLeft().getDeclaringClass().toJavaName(),
                            PrologueImporter.mayReturn(pair.getRight())));
        }
        return new CodeRefiner(new CodeRefiner.MachineCode() {
            @Override
            public boolean read(CodeColumns code, byte[] buffer) {
                System.arraycopy(bytes.get(code.address().offset()), 0, buffer, 0, code.size());
                return true;
            }

            @Override
            public Callee classifyCallee(long address) {
                return callees.getOrDefault(address, Callee.RUNTIME);
            }

            @Override
            public RuntimeCall classifyRuntimeCall(long address) {
                return runtimeCalls.getOrDefault(address, RuntimeCall.NONE);
            }
        });
    }
}
