package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.InputFile;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.section.ElfSections;
import org.dvalin.writer.elf.printers.Printers;
import org.jspecify.annotations.Nullable;

final class PrintersCommand extends Subcommand {
    private final Value<Path> input = syntax.addFileParameter("IMAGE", "An image whose debug info dvalin wrote.");

    PrintersCommand() {
        super("Print the lldb formatters for an image's Java values. The gdb printers are embedded in the image.");
    }

    @Override
    public Integer call() throws IOException {
        String script = MachOImage.isMachO(input.get()) ? readFromDsym(input.get()) : readFromElf(input.get());
        if (script == null) {
            throw new BadInputException(input.get(), "has no printers; dvalin rewrite adds them to a GraalVM image");
        }
        out().print(script);
        return 0;
    }

    private static @Nullable String readFromElf(Path path) throws IOException {
        try (Image image = Image.open(path)) {
            return Printers.createLldbModule(
                    ElfSections.readSection(image.debug(), DebugSection.GDB_SCRIPTS.sectionName()));
        }
    }

    private static @Nullable String readFromDsym(Path path) throws IOException {
        Path script = MachOImage.findScript(path);
        if (script == null) {
            return null;
        }
        try (InputFile file = InputFile.open(script)) {
            return Printers.createLldbModule(file.bytes());
        }
    }
}
