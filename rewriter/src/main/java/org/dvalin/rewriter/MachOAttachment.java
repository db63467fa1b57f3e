package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.Program;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.macho.MachOImage;
import org.jspecify.annotations.Nullable;

/** Writes a program's debug info as the dSYM of a linked Mach-O file. */
final class MachOAttachment {
    private MachOAttachment() {}

    /** Writes {@code output} and its dSYM or, if {@code output} is null, the dSYM of {@code binary}. */
    static List<Path> write(Emission emission, Path binary, @Nullable Path output) throws IOException {
        List<Architecture> architectures = MachOFile.listArchitectures(MachOImage.resolveBundle(binary));
        if (architectures.size() > 1) {
            throw new BadInputException(binary, "is universal, and a model describes one slice; attach before lipo");
        }
        try (MachOOutput files = new MachOOutput(binary, output)) {
            MachOImage image = files.openSlice(architectures.get(0));
            Program program = emission.program();
            Attachment.requireTarget(binary, image.getTarget(), program);
            LinkedCode code =
                    new LinkedCode(binary, MachOOutput.listSymbols(image), image.file()::containsCode, program);
            DwarfFile dwarf = image.readDwarf();
            files.addSlice(
                    image,
                    emission.options(),
                    code.program(),
                    code::resolveSymbol,
                    dwarf,
                    Attachment.findUnitsToCopy(dwarf, image.debug().path(), code));
            return files.commit();
        }
    }
}
