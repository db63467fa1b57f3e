package org.dvalin.writer.codeview;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.MachineCode;
import org.dvalin.emitter.Output;
import org.dvalin.formats.io.InputFile;
import org.dvalin.model.ModelException;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.codeview.coff.CoffWriter;
import org.dvalin.writer.codeview.records.OmissionCounts;
import org.jspecify.annotations.Nullable;

/**
 * An x64 COFF object with a program's CodeView and unwind data, from which a linker builds an image and a PDB.
 *
 * <pre>{@code
 * emitter.emit(program, CoffObject.at(path).including(backendObject));   // link this instead of backendObject
 * emitter.emit(program, CoffObject.at(path).withCode(machineCode));       // for a backend with no object writer
 * emitter.emit(program, CoffObject.at(path));                             // link this in addition to the code
 * }</pre>
 *
 * <p>Prefer an object that contains the code: llvm-symbolizer and lldb look up an address only in the debug info of the
 * object that contributed its code. An object without code also cannot reference local symbols.
 */
public final class CoffObject implements Output<Omissions> {
    private final Path path;
    private final List<MachineCode> code;
    private final @Nullable Path codeObject;
    private final InlineSites inlineSites;
    private final @Nullable String origin;
    private final Consumer<ModelException> unsupportedFrameHandler;

    private CoffObject(
            Path path,
            List<MachineCode> code,
            @Nullable Path codeObject,
            InlineSites inlineSites,
            @Nullable String origin,
            Consumer<ModelException> unsupportedFrameHandler) {
        this.path = path;
        this.code = code;
        this.codeObject = codeObject;
        this.inlineSites = inlineSites;
        this.origin = origin;
        this.unsupportedFrameHandler = unsupportedFrameHandler;
    }

    /**
     * Creates an output without code.
     *
     * @param path the object file, which is replaced atomically
     * @return an output with the default options
     */
    public static CoffObject at(Path path) {
        return new CoffObject(path, List.of(), null, InlineSites.FLAT, null, error -> {
            throw error;
        });
    }

    /**
     * Embeds the program's machine code. This overrides {@link #including}.
     *
     * @param functions the code of the {@code .text} section, with distinct symbols
     * @return a copy with this option
     */
    public CoffObject withCode(List<MachineCode> functions) {
        return new CoffObject(path, List.copyOf(functions), null, inlineSites, origin, unsupportedFrameHandler);
    }

    /**
     * Makes the output a copy of an existing object, with the debug and unwind sections added. This overrides {@link
     * #withCode}.
     *
     * @param object the x64 COFF object that contains the program's code; it may be the output path
     * @return a copy with this option
     */
    public CoffObject including(Path object) {
        return new CoffObject(path, List.of(), object, inlineSites, origin, unsupportedFrameHandler);
    }

    /**
     * Sets the layout of inlined calls.
     *
     * @param layout the layout; {@link InlineSites#FLAT} by default
     * @return a copy with this option
     */
    public CoffObject inlineSites(InlineSites layout) {
        return new CoffObject(path, code, codeObject, layout, origin, unsupportedFrameHandler);
    }

    /**
     * Makes the program's constant addresses relative to a symbol. Without an origin, constant addresses are rejected.
     *
     * @param symbol the symbol at constant address 0
     * @return a copy with this option
     */
    public CoffObject origin(String symbol) {
        return new CoffObject(path, code, codeObject, inlineSites, symbol, unsupportedFrameHandler);
    }

    /**
     * Omits the unwind data of methods whose frames Windows unwind codes cannot represent. Unwinding through such a
     * method produces wrong frames, so by default it is rejected with a {@link ModelException}.
     *
     * @param listener receives a message with the method and the reason for each omission
     * @return a copy with this option
     */
    public CoffObject skipUndescribableFrames(Consumer<String> listener) {
        return new CoffObject(
                path,
                code,
                codeObject,
                inlineSites,
                origin,
                error -> listener.accept(String.valueOf(error.getMessage())));
    }

    @Override
    public Omissions write(Emission emission) throws IOException {
        try (InputFile original = codeObject == null ? null : InputFile.open(codeObject);
                OutputFile output = OutputFile.create(path).withAttributesIfReplacing(codeObject)) {
            OmissionCounts omissions = new CoffWriter(emission, inlineSites == InlineSites.NESTED, origin)
                    .write(original == null ? null : original.bytes(), code, unsupportedFrameHandler, output);
            output.commit();
            return Omissions.of(omissions);
        }
    }
}
