package org.dvalin.unwind.symbols;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.dvalin.analysis.CallSiteAnalyzer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.reader.metadata.CallSite;
import org.dvalin.reader.metadata.CompiledMethod;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.reader.metadata.SourceMethod;
import org.dvalin.reader.names.FunctionName;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries about a native image from its runtime metadata. A method is decoded when an address first needs it,
 * and is then cached. Safe for many threads.
 */
public final class RecoveredImage {
    private final ObjectFile file;
    private final RuntimeMetadata metadata;
    private final AtomicReferenceArray<@Nullable RecoveredCode> decoded;
    private final AtomicReferenceArray<@Nullable FunctionName> names;
    private final Queue<CallSiteAnalyzer> idleAnalyzers = new ConcurrentLinkedQueue<>();

    /**
     * Reads the tables of {@code file}, which must stay open while this is in use.
     *
     * @throws BadInputException if {@code file} has no readable runtime metadata
     */
    RecoveredImage(ObjectFile file) {
        this.file = file;
        metadata = RuntimeMetadata.read(file);
        decoded = new AtomicReferenceArray<>(metadata.compiledMethods().size());
        names = new AtomicReferenceArray<>(metadata.methods().size());
    }

    /**
     * Reads the tables of a native image.
     *
     * @param file any binary, which must stay open while the result is in use
     * @param warnings receives the cause if {@code file} is packed, or is a native image with unreadable tables
     * @return null if {@code file} has no readable tables
     */
    public static @Nullable RecoveredImage find(ObjectFile file, Consumer<String> warnings) {
        try {
            return RuntimeMetadata.isNativeImage(file) || RuntimeMetadata.isPackedByUpx(file)
                    ? new RecoveredImage(file)
                    : null;
        } catch (BadInputException e) {
            warnings.accept(String.valueOf(e.getMessage()));
            return null;
        }
    }

    /** As {@link #find}, but returns null if the DWARF of {@code files} describes the Java code. */
    static @Nullable RecoveredImage findIfNeeded(DebugFiles files, Consumer<String> warnings) {
        boolean hasJavaUnits = Producer.isGraalVmImage(files.binary())
                && files.dwarf().units().stream()
                        .anyMatch(unit -> Producer.of(unit.getRoot()).isJava());
        return hasJavaUnits ? null : find(ObjectFile.of(files.binary()), warnings);
    }

    /**
     * Returns the methods at the virtual address {@code address}, innermost first; none if it is not in Java code. Only
     * an address in a call instruction has lines and inlined methods.
     */
    public List<SourceFrame> getFrames(long address) {
        CompiledMethod compiled = metadata.findCompiledMethod(address);
        if (compiled == null) {
            return List.of();
        }
        CallSite site = decode(compiled).findCallSite((int) (address - compiled.address()));
        if (site == null) {
            return List.of(createFrame(compiled.method(), 0, false));
        }
        List<SourceFrame> frames = new ArrayList<>();
        for (CallSite.InlineFrame frame : site.frames()) {
            frames.add(createFrame(
                    frame.method(), frame.line(), frames.size() < site.frames().size() - 1));
        }
        return frames;
    }

    /** Returns the frame state at {@code address}, or null if it is not in Java code or the frame is unproven. */
    public @Nullable FrameState findFrameState(long address) {
        CompiledMethod compiled = metadata.findCompiledMethod(address);
        FrameDescription frame = compiled == null ? null : decode(compiled).frame();
        return compiled == null || frame == null ? null : frame.getStateAt((int) (address - compiled.address()));
    }

    private SourceFrame createFrame(SourceMethod method, int line, boolean isInlined) {
        FunctionName name = names.get(method.index());
        if (name == null) {
            name = new FunctionName(method.getLinkageName());
            names.set(method.index(), name);
        }
        return new SourceFrame(name, method.source(), method.source() == null ? 0 : line, 0, isInlined);
    }

    private RecoveredCode decode(CompiledMethod compiled) {
        RecoveredCode code = decoded.get(compiled.index());
        if (code == null) {
            CallSiteAnalyzer idle = idleAnalyzers.poll();
            CallSiteAnalyzer analyzer = idle != null ? idle : new CallSiteAnalyzer(file.architecture());
            code = RecoveredCode.analyze(file, metadata, compiled, analyzer);
            idleAnalyzers.add(analyzer);
            decoded.set(compiled.index(), code);
        }
        return code;
    }
}
