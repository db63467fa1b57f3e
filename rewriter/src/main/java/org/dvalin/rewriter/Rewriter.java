package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.reader.classfile.Completion;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.elf.DwzSupplementaryFile;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.RewritePipeline.EhFrame;
import org.dvalin.rewriter.RewritePipeline.Input;
import org.dvalin.writer.codeview.InlineSites;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the debug info of a linked image: it reads the Java units into the model and emits them again. A rewriter
 * is an immutable set of options.
 *
 * <pre>{@code
 * RewriteSummary summary = Rewriter.withDefaults().rewrite(Path.of("app"), Path.of("app-fast"));
 * }</pre>
 */
public final class Rewriter {
    /** Mutable, but each option is set on a copy before that copy is published. */
    private static final class Options {
        Emitter emitter = Emitter.withDefaults();
        List<Path> classPath = List.of();
        Packaging packaging = Packaging.AS_INPUT;
        Compression compression = Compression.AS_INPUT;
        InlineSites inlineSites = InlineSites.FLAT;
        boolean ehFrame = true;
        boolean symbols;
        boolean keepBuildId;

        Options copy() {
            Options copy = new Options();
            copy.emitter = emitter;
            copy.classPath = classPath;
            copy.packaging = packaging;
            copy.compression = compression;
            copy.inlineSites = inlineSites;
            copy.ehFrame = ehFrame;
            copy.symbols = symbols;
            copy.keepBuildId = keepBuildId;
            return copy;
        }
    }

    private final Options options;

    private Rewriter(Options options) {
        this.options = options;
    }

    /**
     * Returns the default options.
     *
     * @return a rewriter that retains all debug info, and the input's packaging and compression
     */
    public static Rewriter withDefaults() {
        return new Rewriter(new Options());
    }

    /**
     * Sets the inline depth limit, the unit layout, the thread count and the progress listener.
     *
     * @param emitter the emitter that has these settings
     * @return a rewriter with this option
     */
    public Rewriter emitter(Emitter emitter) {
        return with(updated -> updated.emitter = emitter);
    }

    /**
     * Splits the debug info into {@code OUT.debug}, or joins a pair.
     *
     * @param packaging {@link Packaging#AS_INPUT} by default
     * @return a rewriter with this option
     */
    public Rewriter packaging(Packaging packaging) {
        return with(updated -> updated.packaging = packaging);
    }

    /**
     * Sets the compression of the debug sections.
     *
     * @param compression {@link Compression#AS_INPUT} by default
     * @return a rewriter with this option
     */
    public Rewriter compression(Compression compression) {
        return with(updated -> updated.compression = compression);
    }

    /**
     * Sets whether the methods' FDEs are added to a loadable {@code .eh_frame}.
     *
     * @param add true by default; if false, loadable segments are not modified
     * @return a rewriter with this option
     */
    public Rewriter ehFrame(boolean add) {
        return with(updated -> updated.ehFrame = add);
    }

    /**
     * Sets whether the output keeps the input's build id although its loaded bytes change.
     *
     * @param keep false, the default, to derive a new build id from the content
     * @return a rewriter with this option
     */
    public Rewriter keepBuildId(boolean keep) {
        return with(updated -> updated.keepBuildId = keep);
    }

    /**
     * Sets whether the stripped binary of a pair gets method symbols. The file with the debug info always does.
     *
     * @param add false by default
     * @return a rewriter with this option
     */
    public Rewriter symbols(boolean add) {
        return with(updated -> updated.symbols = add);
    }

    /**
     * Completes the image's debug info from class files. See {@link Completion}.
     *
     * @param entries jars, directories or JDK homes
     * @return a rewriter with this option
     */
    public Rewriter classPath(List<Path> entries) {
        return with(updated -> updated.classPath = List.copyOf(entries));
    }

    /**
     * Sets how the PDB of a Windows image represents inlined calls. It has no effect on other formats.
     *
     * @param layout {@link InlineSites#FLAT} by default
     * @return a rewriter with this option
     */
    public Rewriter inlineSites(InlineSites layout) {
        return with(updated -> updated.inlineSites = layout);
    }

    private Rewriter with(Consumer<Options> change) {
        Options updated = options.copy();
        change.accept(updated);
        return new Rewriter(updated);
    }

    /**
     * Writes {@code output}, and {@code output.debug} if the debug info is split off. The input is left as it is.
     * For a Mach-O input, {@code output} is an identical copy and the debug info is in {@code output.dSYM}.
     *
     * @param input a binary with its debug info inside, either file of a pair, or a native image without debug info
     * @throws BadInputException if the input cannot be read, or if the output would replace it
     */
    public RewriteSummary rewrite(Path input, Path output) throws IOException {
        if (MachOImage.isMachO(input)) {
            return rewriteMachO(input, output);
        }
        if (PeFile.isPe(input)) {
            return rewritePe(input, output);
        }
        try (Image image = Image.openRecoverable(input)) {
            return rewrite(image, OutputPaths.forCopy(image, output, writesPair(image)));
        }
    }

    /**
     * Replaces an image with its rewritten form. For a Mach-O image, it only writes the dSYM.
     *
     * @param input a binary that contains its debug info, or either file of a pair; it is unchanged after a failure
     * @return a summary of the output
     * @throws BadInputException if the input is invalid
     * @throws IOException if a file cannot be read or written
     */
    public RewriteSummary rewriteInPlace(Path input) throws IOException {
        if (MachOImage.isMachO(input)) {
            return rewriteMachO(input, null);
        }
        if (PeFile.isPe(input)) {
            return rewritePe(input, null);
        }
        try (Image image = Image.openRecoverable(input)) {
            return rewrite(image, OutputPaths.inPlace(image, writesPair(image)));
        }
    }

    private RewriteSummary rewriteMachO(Path input, @Nullable Path output) throws IOException {
        if (options.packaging == Packaging.JOINED || options.symbols) {
            throw new BadInputException(
                    input, "a Mach-O binary is never modified, so --join-debug and --symbols do not apply");
        }
        if (isCompressed()) {
            throw new BadInputException(input, "a dSYM cannot be compressed, so --compress does not apply");
        }
        return new MachORewriter(options.emitter, options.classPath).rewrite(input, output);
    }

    private RewriteSummary rewritePe(Path input, @Nullable Path output) throws IOException {
        if (options.packaging == Packaging.JOINED || options.symbols || isCompressed()) {
            throw new BadInputException(
                    input, "a Windows image gets a PDB, so --join-debug, --symbols and --compress do not apply");
        }
        return new PeRewriter(options.emitter, options.classPath, options.inlineSites).rewrite(input, output);
    }

    private boolean isCompressed() {
        return options.compression == Compression.ZLIB || options.compression == Compression.ZSTD;
    }

    private boolean writesPair(Image input) {
        return options.packaging == Packaging.AS_INPUT ? input.isPair() : options.packaging == Packaging.SPLIT;
    }

    private RewriteSummary rewrite(Image image, OutputPaths paths) throws IOException {
        DwzSupplementaryFile.rejectJavaUnits(image);
        try (ImageOutput output = new ImageOutput(image, paths)) {
            ImportedImage imported = ImportedImage.read(image, options.classPath, options.emitter.workers());
            ImageModel model = imported.model();
            DwarfFile input = model.dwarf();
            if (imported.recovery() != null) {
                output.removeDebugLink();
            }

            // A lines-only input has no class layouts, and must not get empty ones.
            Emitter emitter = ModelReader.isLinesOnly(input) ? options.emitter.linesOnly() : options.emitter;
            EhFrame ehFrame = options.ehFrame ? EhFrame.REQUIRED : EhFrame.UNCHANGED;
            Input content = new Input(imported.program(), null, input, model.otherUnits(), model.debugFrame());
            new RewritePipeline(emitter, options.compression, ehFrame, options.keepBuildId, options.symbols)
                    .write(image, content, output);
            return RewriteSummary.of(image, paths, imported);
        }
    }
}
