package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.model.Program;
import org.dvalin.reader.classfile.MethodResolver;
import org.dvalin.rewriter.recovery.MetadataImporter;
import org.dvalin.support.OutputFile;
import org.dvalin.unwind.pdb.PdbLocator;
import org.dvalin.unwind.pdb.PdbSymbolizer;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.jspecify.annotations.Nullable;

/** Writes the PDB of a Windows native image from its runtime metadata. */
record PeRewriter(Emitter emitter, List<Path> classPath, InlineSites inlineSites) {
    /** Replaces {@code input} if {@code requestedOutput} is null. A signed image is not modified. */
    RewriteSummary rewrite(Path input, @Nullable Path requestedOutput) throws IOException {
        if (requestedOutput != null) {
            InputFile.requireNotInput(requestedOutput, input);
        }
        Path output = requestedOutput == null ? input : requestedOutput;
        PdbFile destination = PdbFile.attach(input, output).inlineSites(inlineSites);
        Path pdb = PdbFile.beside(output);
        boolean writesImage = true;
        long bytesBefore;
        MetadataImporter.Result imported;
        try (PeFile image = PeFile.open(input)) {
            requireNoDwarf(image);
            if (image.isSigned()) {
                destination = destination.keepImage();
                pdb = PdbFile.resolveReferencedPdb(image, output);
                writesImage = requestedOutput != null;
            }
            bytesBefore = requireNoBetterPdb(image);
            requireReplaceable(pdb, output);
            imported = MetadataImporter.importImage(ObjectFile.of(image), classPath, emitter.workers());
        }
        Program program = imported.program();
        try {
            emitter.emit(program, destination);
        } catch (ModelException e) {
            throw new BadInputException(input, String.valueOf(e.getMessage()));
        }
        return new RewriteSummary(
                writesImage ? List.of(output, pdb) : List.of(pdb),
                program.classes().size(),
                program.code().size(),
                program.code().stream().mapToLong(Code::inlineCount).sum(),
                0,
                bytesBefore,
                Files.size(pdb),
                new ImageModel.Repairs(0, imported.unprovenFrames(), 0, 0, List.of()),
                0,
                new RewriteSummary.Recovery(imported.signatures(), null));
    }

    private static void requireNoDwarf(PeFile image) {
        if (image.sections().stream().anyMatch(section -> section.name().endsWith("debug_info"))) {
            throw new BadInputException(image.path(), "is a Windows image with DWARF; convert it with dvalin pdb");
        }
    }

    /** Rejects an image whose PDB has more than the runtime metadata. Returns the size of its PDB, or 0 without one. */
    private static long requireNoBetterPdb(PeFile image) throws IOException {
        try (PdbSymbolizer existing = PdbLocator.find(image, List.of(), warning -> {})) {
            if (existing == null) {
                return 0;
            }
            if (!wasRecovered(existing)) {
                throw new BadInputException(
                        image.path(),
                        "has the PDB " + existing.getPath() + ", whose lines and types would be lost; move that file"
                                + " away to write one from the runtime metadata");
            }
            return Files.size(existing.getPath());
        }
    }

    /** A signed image chooses the name of its PDB, which may be that of another program's. */
    private static void requireReplaceable(Path pdb, Path output) throws IOException {
        if (Files.exists(pdb) && !OutputFile.replaces(pdb, PdbFile.beside(output))) {
            try (PdbSymbolizer existing = PdbSymbolizer.open(pdb)) {
                if (!wasRecovered(existing)) {
                    throw new BadInputException(pdb, "would be replaced, but is the PDB of another image");
                }
            }
        }
    }

    private static boolean wasRecovered(PdbSymbolizer pdb) {
        return pdb.readPublicSymbols().stream()
                .anyMatch(symbol -> MethodResolver.isLinkageNameWithoutSignature(symbol.name()));
    }
}
