package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.pe.PdbReference;
import org.dvalin.formats.pe.Pe;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.reader.pe.PeDebugFile;
import org.dvalin.reader.pe.PeDwarfReader;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.jspecify.annotations.Nullable;

/**
 * Generates a PDB for a Windows image, from its DWARF or from a model. A converter is an immutable set of options.
 *
 * <pre>{@code
 * PdbConverter.withDefaults().convert(Path.of("app.exe"), Path.of("out/app.exe"));  // and out/app.pdb
 * }</pre>
 */
public final class PdbConverter {
    private final Emitter emitter;
    private final InlineSites inlineSites;
    private final @Nullable Program model;

    /**
     * The result of a conversion.
     *
     * @param pdb the path of the PDB
     * @param functions the number of functions
     * @param inlinedCalls the number of inlined calls, before any depth limit
     * @param leftOut one message for each kind of input data that the PDB omits
     */
    public record Summary(Path pdb, int functions, long inlinedCalls, List<String> leftOut) {}

    private PdbConverter(Emitter emitter, InlineSites inlineSites, @Nullable Program model) {
        this.emitter = emitter;
        this.inlineSites = inlineSites;
        this.model = model;
    }

    /**
     * Returns the default options.
     *
     * @return a converter that reads the image's DWARF and writes flat inline sites
     */
    public static PdbConverter withDefaults() {
        return new PdbConverter(Emitter.withDefaults(), InlineSites.FLAT, null);
    }

    /**
     * Sets the inline depth limit, the unit layout, the thread count and the progress listener.
     *
     * @param options the emitter that has these settings
     * @return a converter with this option
     */
    public PdbConverter emitter(Emitter options) {
        return new PdbConverter(options, inlineSites, model);
    }

    /**
     * Sets how inlined calls are represented.
     *
     * @param layout {@link InlineSites#FLAT} by default
     * @return a converter with this option
     */
    public PdbConverter inlineSites(InlineSites layout) {
        return new PdbConverter(emitter, layout, model);
    }

    /**
     * Uses a model instead of the image's DWARF.
     *
     * @param program the description of the image's code
     * @return a converter with this option
     */
    public PdbConverter model(Program program) {
        return new PdbConverter(emitter, inlineSites, program);
    }

    /**
     * Writes a copy of an image without DWARF, and its PDB in the same directory.
     *
     * @param input the image, which is not modified
     * @param output the path of the copy
     * @return a summary of the PDB
     * @throws BadInputException if the input is invalid, or if an output would replace it or its own PDB
     * @throws IOException if a file cannot be read or written
     */
    public Summary convert(Path input, Path output) throws IOException {
        InputFile.requireNotInput(output, input);
        return convert(input, output, false);
    }

    /**
     * Replaces an image, and writes its PDB in the same directory.
     *
     * @param input the image, which is unchanged after a failure
     * @return a summary of the PDB
     * @throws BadInputException if the input is invalid
     * @throws IOException if a file cannot be read or written
     */
    public Summary convertInPlace(Path input) throws IOException {
        return convert(input, input, true);
    }

    private Summary convert(Path input, Path output, boolean inPlace) throws IOException {
        Path pdb = PdbFile.beside(output);
        List<String> leftOut = new ArrayList<>();
        Program program;
        try (PeFile image = PeFile.open(input);
                PeFile separateDebugFile = model == null ? PeDebugFile.open(image, List.of()) : null) {
            for (Path target : List.of(output, pdb)) {
                if (separateDebugFile != null && OutputFile.replaces(target, separateDebugFile.path())) {
                    throw new BadInputException(target, "is the input's debug file; choose another output");
                }
            }
            PeFile debugFile = separateDebugFile == null ? image : separateDebugFile;
            // MinGW's linkers write this record without a name, as a build id.
            PdbReference existingPdb = image.readPdbReference();
            if (existingPdb != null && !existingPdb.path().isEmpty()) {
                String name = existingPdb.getFileName();
                if (!inPlace
                        && name.equals(String.valueOf(pdb.getFileName()))
                        && OutputFile.replaces(pdb, input.resolveSibling(name))) {
                    throw new BadInputException(pdb, "is the input's own PDB; use --in-place to replace it");
                }
                leftOut.add("what is in " + name + ", to which the image pointed before");
            }
            program = model != null ? model : readDwarf(image, debugFile, leftOut);
            reportDroppedSections(image, leftOut);
        }
        try {
            leftOut.addAll(emitter.emit(program, PdbFile.attach(input, output).inlineSites(inlineSites))
                    .messages());
        } catch (ModelException e) {
            throw model != null ? e : new BadInputException(input, String.valueOf(e.getMessage()));
        }
        int functions = (int)
                program.code().stream().filter(code -> code.partOf() == null).count();
        return new Summary(
                pdb,
                functions,
                program.code().stream().mapToLong(Code::inlineCount).sum(),
                List.copyOf(leftOut));
    }

    private Program readDwarf(PeFile image, PeFile debugFile, List<String> leftOut) {
        ProgramBuilder builder =
                Program.builder(Target.WINDOWS_X86_64).refineCode(new PeFrameImporter(image, debugFile));
        try {
            leftOut.addAll(PeDwarfReader.read(image, debugFile, builder, emitter.workers()));
            return builder.build();
        } catch (ModelException e) {
            throw new BadInputException(image.path(), String.valueOf(e.getMessage()));
        }
    }

    private void reportDroppedSections(PeFile image, List<String> leftOut) {
        List<String> names = image.sections().stream().map(PeSection::name).toList();
        if (model != null && names.stream().anyMatch(name -> name.endsWith("debug_info"))) {
            leftOut.add("the image's DWARF, which the model replaces");
        }
        if (names.stream().anyMatch(name -> name.endsWith("debug_frame"))
                && image.getDirectory(Pe.IMAGE_DIRECTORY_ENTRY_EXCEPTION).size() == 0) {
            leftOut.add("call frame information; the image has no .pdata, so debuggers cannot walk its stacks");
        }
    }
}
