package org.dvalin.rewriter.recovery;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.dvalin.analysis.CallSiteAnalyzer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Scopes;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.classfile.MethodResolver;
import org.dvalin.reader.metadata.CallSite;
import org.dvalin.reader.metadata.CompiledMethod;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.reader.metadata.SourceMethod;
import org.dvalin.unwind.symbols.RecoveredCode;
import org.jspecify.annotations.Nullable;

/** Imports the runtime metadata of a native image into the model. */
public final class MetadataImporter {
    /** The methods that one task imports, which keeps the overhead of the worker pool low. */
    private static final int BATCH_SIZE = 64;

    private static final byte X86_NOP = (byte) 0x90;

    private final ObjectFile file;
    private final RuntimeMetadata metadata;
    private final ProgramBuilder program;
    private final MethodResolver.@Nullable Declaration[] declarations;

    /** By {@link SourceMethod#index}. */
    private final Method[] methods;

    private final Queue<CallSiteAnalyzer> idleAnalyzers = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unprovenFrames = new AtomicInteger();

    /**
     * The imported program.
     *
     * @param unprovenFrames the number of methods whose machine code does not prove the frame at every instruction
     * @param signatures the number of compiled methods whose signature the class path supplied
     */
    public record Result(Program program, int unprovenFrames, int signatures) {}

    private MetadataImporter(ObjectFile file, List<Path> classPath, Workers workers) throws IOException {
        this.file = file;
        metadata = RuntimeMetadata.read(file);
        program = Program.builder(getTarget(file));
        declarations = SignatureMatcher.match(metadata, classPath, workers);
        methods = new Method[metadata.methods().size()];
    }

    /**
     * Imports an image.
     *
     * @param file a native image in any object format
     * @param classPath jars, directories or JDK homes that supply signatures; may be empty
     * @param workers the threads to use
     * @return the program
     * @throws BadInputException if {@code file} has no readable runtime metadata
     * @throws IOException if an entry of {@code classPath} cannot be read
     */
    public static Result importImage(ObjectFile file, List<Path> classPath, Workers workers) throws IOException {
        try {
            return new MetadataImporter(file, classPath, workers).run(workers);
        } catch (ModelException e) {
            throw new BadInputException(file.path(), "the runtime metadata is damaged: " + e.getMessage());
        }
    }

    private static Target getTarget(ObjectFile file) {
        boolean isX64 = file.architecture() == Architecture.X86_64;
        return switch (file.format()) {
            case ELF -> isX64 ? Target.LINUX_X86_64 : Target.LINUX_AARCH64;
            case MACH_O -> isX64 ? Target.MACOS_X86_64 : Target.MACOS_AARCH64;
            case PE -> Target.WINDOWS_X86_64;
        };
    }

    private Result run(Workers workers) {
        metadata.defineClasses(program);
        metadata.methods().forEach(this::defineMethod);
        List<CompiledMethod> compiled = metadata.compiledMethods();
        List<List<CompiledMethod>> batches = IntStream.iterate(
                        0, start -> start < compiled.size(), start -> start + BATCH_SIZE)
                .mapToObj(start -> compiled.subList(start, Math.min(compiled.size(), start + BATCH_SIZE)))
                .toList();
        program.refineCodeDuring(
                this::fillCode,
                () -> workers.<List<CompiledMethod>>forEach("recovering code", batches, () -> batch -> {
                    for (CompiledMethod method : batch) {
                        program.code(
                                methods[method.method().index()],
                                Address.of(method.address()),
                                method.size(),
                                code -> {});
                    }
                }));
        long signatures = compiled.stream()
                .filter(method -> declarations[method.method().index()] != null)
                .count();
        return new Result(program.build(), unprovenFrames.get(), (int) signatures);
    }

    private void defineMethod(SourceMethod method) {
        MethodResolver.Declaration declaration = declarations[method.index()];
        methods[method.index()] = program.defineMethod(method.owner(), method.name(), builder -> {
            if (declaration == null) {
                builder.linkageName(method.getLinkageName());
            } else {
                declaration.describe(builder);
            }
        });
    }

    private void fillCode(CodeColumns code) {
        CompiledMethod compiled = Objects.requireNonNull(
                metadata.findCompiledMethod(code.address().offset()));
        CallSiteAnalyzer idle = idleAnalyzers.poll();
        CallSiteAnalyzer analyzer = idle != null ? idle : new CallSiteAnalyzer(file.architecture());
        RecoveredCode recovered = RecoveredCode.analyze(file, metadata, compiled, analyzer);
        code.setFrame(recovered.frame());
        if (!recovered.isProven()) {
            unprovenFrames.incrementAndGet();
        }
        code.rows().truncate(0);
        // Windows debuggers look up a return address without subtracting 1, so a call's row includes the nop after it.
        boolean isWindows = file.format() == ObjectFile.Format.PE;
        byte[] bytes = analyzer.getBuffer(code.size());
        new CallSiteRows(code, method -> methods[method.index()], this::getSourceLine)
                .append(addEntry(code, recovered), recovered.calls(), offset -> isWindows && bytes[offset] == X86_NOP);
        idleAnalyzers.add(analyzer);
    }

    /** Gives the first instruction the declaration line and the parameter locations, and returns the end of its row. */
    private int addEntry(CodeColumns code, RecoveredCode recovered) {
        Method method = code.method();
        int size = recovered.entrySize();
        if (size == 0
                || (!recovered.calls().isEmpty() && recovered.calls().get(0).offset() < size)) {
            return 0;
        }
        CallingConvention.getParameterRegisters(program.target(), method)
                .forEach((parameter, register) ->
                        code.liveRanges().add(Scopes.ROOT, parameter, 0, size, Location.register(register)));
        if (method.line() == 0 || method.source() == null) {
            return 0;
        }
        code.rows().add(0, Scopes.ROOT, method.source(), method.line(), true);
        // A breakpoint on the method must stop where the locations hold.
        code.setPrologueEnd(0);
        return size;
    }

    private MethodResolver.SourceLine getSourceLine(CallSite.InlineFrame frame) {
        MethodResolver.Declaration declaration = declarations[frame.method().index()];
        return declaration == null || frame.method().source() == null
                ? CallSiteRows.getRecordedLine(frame)
                : declaration.mapLine(frame.line());
    }
}
