package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.Program;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.classfile.Completion;
import org.dvalin.reader.classfile.MethodResolver;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.elf.DebugLink;
import org.dvalin.reader.elf.DwzSupplementaryFile;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.recovery.MetadataImporter;
import org.jspecify.annotations.Nullable;

/**
 * The program of an image: from its Java DWARF, or else recovered from its runtime metadata. Class files complete either.
 *
 * @param skippedClassFiles the class files that were not used, because they disagree with the image
 * @param recovery null if the program comes from DWARF
 */
public record ImportedImage(
        ImageModel model, Program program, int skippedClassFiles, RewriteSummary.@Nullable Recovery recovery) {

    /**
     * Reads the program of a binary in any object format, or of either file of a pair.
     *
     * @param input the file
     * @param slice the slice to select from a universal Mach-O binary, or null
     * @param classPath jars, directories or JDK homes; may be empty
     * @param workers the threads to use
     * @param warnings receives what the program cannot express, and what was ignored
     * @return the program
     * @throws BadInputException if {@code input} has neither Java DWARF nor readable runtime metadata
     * @throws IOException if a file cannot be read
     */
    public static Program readProgram(
            Path input, @Nullable Architecture slice, List<Path> classPath, Workers workers, Consumer<String> warnings)
            throws IOException {
        if (MachOImage.isMachO(input)) {
            try (MachOImage image = MachOImage.open(input, slice, warnings)) {
                MachOModel model = MachOModel.read(image, classPath, workers);
                reportOmissions(input, model.dwarf(), model.skippedClassFiles(), warnings);
                return model.program();
            }
        }
        try (ObjectFile file = ObjectFile.open(input, slice)) {
            if (file.format() != ObjectFile.Format.ELF) {
                return MetadataImporter.importImage(file, classPath, workers).program();
            }
        }
        try (Image image = Image.openRecoverable(input)) {
            DwzSupplementaryFile.rejectJavaUnits(image);
            ImportedImage imported = read(image, classPath, workers);
            if (imported.recovery == null && !hasJavaUnits(imported.model)) {
                throw new BadInputException(input, "has no debug info for Java code");
            }
            if (imported.recovery != null && imported.recovery.missingDebugFile() != null) {
                warnings.accept(input + ": " + imported.recovery);
            }
            reportOmissions(input, imported.model.dwarf(), imported.skippedClassFiles, warnings);
            return imported.program;
        }
    }

    private static void reportOmissions(Path input, DwarfFile dwarf, int skippedClassFiles, Consumer<String> warnings) {
        if (ModelReader.isLinesOnly(dwarf)) {
            warnings.accept(input + ": has no layouts, so emit this model with --lines-only");
        }
        if (skippedClassFiles > 0) {
            warnings.accept("--class-path: " + Completion.formatSkippedCount(skippedClassFiles));
        }
    }

    static ImportedImage read(Image image, List<Path> classPath, Workers workers) throws IOException {
        ImageModel model = ImageModel.read(image, workers);
        ObjectFile binary = ObjectFile.of(image.binary());
        if (!RuntimeMetadata.isNativeImage(binary)
                || (hasJavaUnits(model) && (classPath.isEmpty() || !wasRecovered(model.program())))) {
            Completion.Result completed = Completion.complete(model.program(), classPath, workers);
            return new ImportedImage(model, completed.program(), completed.skippedClassFiles(), null);
        }
        MetadataImporter.Result result = MetadataImporter.importImage(binary, classPath, workers);
        DebugLink link = image.isPair() || !model.dwarf().units().isEmpty() ? null : DebugLink.of(image.binary());
        return new ImportedImage(
                new ImageModel(
                        result.program(),
                        model.dwarf(),
                        model.otherUnits(),
                        model.debugFrame(),
                        new ImageModel.Repairs(0, result.unprovenFrames(), 0, 0, List.of())),
                result.program(),
                0,
                new RewriteSummary.Recovery(result.signatures(), link == null ? null : link.fileName()));
    }

    private static boolean hasJavaUnits(ImageModel model) {
        return model.otherUnits().size() < model.dwarf().units().size();
    }

    /** Only the tables have the bytecode indexes that match an earlier recovery's methods with a class path. */
    static boolean wasRecovered(Program program) {
        return program.code().stream().anyMatch(code -> MethodResolver.hasUnknownSignature(code.method()));
    }
}
