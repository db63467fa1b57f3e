package org.dvalin.rewriter.recovery;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.dvalin.analysis.CallSiteAnalyzer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Method;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Scopes;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.metadata.CallSite;
import org.dvalin.reader.metadata.CompiledMethod;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.reader.metadata.SourceMethod;
import org.dvalin.support.AsyncTask;
import org.dvalin.unwind.symbols.RecoveredCode;

/**
 * A pass for {@link ProgramBuilder#refineCode} that fills the methods for which GraalVM's DWARF has neither lines nor
 * inlined calls from the runtime metadata. These are the methods of proxies, and of classes whose source file the image
 * builder did not find. Safe for many threads.
 */
public final class GapFiller implements Consumer<CodeColumns>, AutoCloseable {
    private final ObjectFile file;
    private final ProgramBuilder program;
    private final AsyncTask<Optional<RuntimeMetadata>> metadata;
    private final Map<SourceMethod, Method> inlinedMethods = new ConcurrentHashMap<>();

    /** Starts to read the tables of {@code file} concurrently, if {@code dwarf} has a unit that GraalVM wrote. */
    public GapFiller(ObjectFile file, DwarfFile dwarf, ProgramBuilder program, Workers workers) {
        this.file = file;
        this.program = program;
        metadata = workers.submitAsync(() -> {
            try {
                boolean isNeeded =
                        dwarf.units().stream().anyMatch(unit -> Producer.of(unit.getRoot()) == Producer.GRAALVM);
                return isNeeded && RuntimeMetadata.isNativeImage(file)
                        ? Optional.of(RuntimeMetadata.read(file))
                        : Optional.empty();
            } catch (BadInputException e) {
                // The DWARF of an image with unknown tables is still worth rewriting.
                return Optional.empty();
            }
        });
    }

    @Override
    public void accept(CodeColumns code) {
        if (code.scopes().count() == 1
                && IntStream.range(0, code.rows().count())
                        .allMatch(row -> code.rows().line(row) == 0)) {
            metadata.awaitResult().ifPresent(tables -> fill(code, tables));
        }
    }

    private void fill(CodeColumns code, RuntimeMetadata tables) {
        CompiledMethod compiled = tables.findCompiledMethod(code.address().offset());
        if (compiled == null || compiled.address() != code.address().offset()) {
            return;
        }
        List<RecoveredCode.Call> calls =
                RecoveredCode.analyze(file, tables, compiled, new CallSiteAnalyzer(file.architecture()))
                        .calls()
                        .stream()
                        .filter(call -> call.site().returnOffset() <= code.size() && isUsable(call.site()))
                        .toList();
        if (!calls.isEmpty()) {
            code.rows().truncate(0);
            code.setPrologueEnd(Scopes.NONE);
            new CallSiteRows(code, this::getInlinedMethod, CallSiteRows::getRecordedLine).append(0, calls);
        }
    }

    /** The DWARF and the tables name class loaders differently, so the class of an inlined method may be missing. */
    private boolean isUsable(CallSite site) {
        List<CallSite.InlineFrame> frames = site.frames();
        return frames.size() == 1
                ? CallSiteRows.getRecordedLine(frames.get(0)).line() != 0
                : frames.stream()
                        .limit(frames.size() - 1L)
                        .allMatch(frame -> program.isDefined(frame.method().owner()));
    }

    /** The tables have no signature by which to select among the overloads in the DWARF, so this is a further method. */
    private Method getInlinedMethod(SourceMethod method) {
        return inlinedMethods.computeIfAbsent(
                method,
                key -> program.defineMethod(
                        key.owner(),
                        key.name(),
                        builder -> builder.linkageName(key.getLinkageName()).source(key.source())));
    }

    @Override
    public void close() {
        metadata.close();
    }
}
