package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.classfile.Completion;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.frame.FrameImporter;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.recovery.MetadataImporter;
import org.jspecify.annotations.Nullable;

/**
 * The program of a Mach-O image: from the Java units of its dSYM, or else recovered from its runtime metadata.
 *
 * @param otherUnits the units of {@code dwarf} from other compilers
 * @param recovery null if the program comes from DWARF
 */
record MachOModel(
        Program program,
        DwarfFile dwarf,
        List<DwarfUnit> otherUnits,
        int skippedClassFiles,
        MetadataImporter.@Nullable Result recovery) {

    static MachOModel read(MachOImage image, List<Path> classPath, Workers workers) throws IOException {
        DwarfFile dwarf = image.readDwarf();
        ProgramBuilder builder = Program.builder(image.getTarget())
                .refineCode(new FrameImporter(image.file().architecture(), image.readDebugFrame()));
        List<DwarfUnit> otherUnits = ModelReader.read(dwarf, builder, workers);
        if (otherUnits.size() < dwarf.units().size()) {
            Program program = builder.build();
            if (image.isDebugOnly() || classPath.isEmpty() || !ImportedImage.wasRecovered(program)) {
                Completion.Result completed = Completion.complete(program, classPath, workers);
                return new MachOModel(completed.program(), dwarf, otherUnits, completed.skippedClassFiles(), null);
            }
        }
        if (image.isDebugOnly()) {
            throw new BadInputException(image.file().path(), "has no debug info for Java code");
        }
        MetadataImporter.Result result = MetadataImporter.importImage(ObjectFile.of(image.file()), classPath, workers);
        return new MachOModel(result.program(), dwarf, otherUnits, 0, result);
    }
}
