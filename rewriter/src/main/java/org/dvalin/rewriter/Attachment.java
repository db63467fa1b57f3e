package org.dvalin.rewriter;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.Output;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.model.ModelException;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.elf.DebugLink;
import org.dvalin.reader.elf.DwzSupplementaryFile;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.RewritePipeline.EhFrame;
import org.dvalin.rewriter.RewritePipeline.Input;
import org.jspecify.annotations.Nullable;

/**
 * Adds a program's debug info to a linked executable or shared library, whose symbol table supplies the code addresses.
 *
 * <pre>{@code
 * emitter.emit(program, Attachment.to(Path.of("shop"), Path.of("shop-debuggable")));
 * }</pre>
 *
 * <p>Non-Java units are copied. Java units are replaced, provided that the program describes their code. A Mach-O
 * binary is not modified, and its debug info is written to a sibling dSYM bundle.
 */
public final class Attachment implements Output<Attachment.Summary> {
    private final Path binary;
    private final @Nullable Path output;
    private final boolean ehFrame;
    private final boolean keepBuildId;

    /**
     * The result of an attachment.
     *
     * @param files the binary, and its debug file if it has one
     * @param framesLoaded false if the FDEs are only in {@code .debug_frame}, either on request or because the binary
     *     is a Mach-O file, or has no unwind table and no space for one
     */
    public record Summary(List<Path> files, boolean framesLoaded) {}

    private Attachment(Path binary, @Nullable Path output, boolean ehFrame, boolean keepBuildId) {
        this.binary = binary;
        this.output = output;
        this.ehFrame = ehFrame;
        this.keepBuildId = keepBuildId;
    }

    /**
     * Creates an output that writes a copy of a binary.
     *
     * @param binary the input, which is not modified
     * @param output the copy; if {@code binary} has a separate debug file, {@code output.debug} is written too
     * @return an attachment with the default options
     */
    public static Attachment to(Path binary, Path output) {
        return new Attachment(binary, output, true, false);
    }

    /**
     * Creates an output that replaces a binary.
     *
     * @param binary the file to replace, which is unchanged after a failure
     * @return an attachment with the default options
     */
    public static Attachment inPlace(Path binary) {
        return new Attachment(binary, null, true, false);
    }

    /**
     * Sets whether the program's FDEs are added to a loadable {@code .eh_frame}.
     *
     * @param add true by default
     * @return an attachment with this option
     */
    public Attachment ehFrame(boolean add) {
        return new Attachment(binary, output, add, keepBuildId);
    }

    /**
     * Sets whether the output keeps the input's build id although its loaded bytes change.
     *
     * @param keep false, the default, to derive a new build id from the content
     * @return an attachment with this option
     */
    public Attachment keepBuildId(boolean keep) {
        return new Attachment(binary, output, ehFrame, keep);
    }

    @Override
    public Summary write(Emission emission) throws IOException {
        if (MachOImage.isMachO(binary)) {
            return new Summary(MachOAttachment.write(emission, binary, output), false);
        }
        try (Image image = openImage()) {
            DwzSupplementaryFile.rejectJavaUnits(image);
            Program program = emission.program();
            requireTarget(binary, ModelReader.getTarget(image.binary()), program);
            OutputPaths paths = output == null
                    ? OutputPaths.inPlace(image, image.isPair())
                    : OutputPaths.forCopy(image, output, image.isPair());
            try (ImageOutput files = new ImageOutput(image, paths)) {
                LinkedCode code = new LinkedCode(image, program);
                DwarfFile dwarf = DwarfFile.of(image.debug());
                Input input = new Input(
                        code.program(),
                        code::resolveSymbol,
                        dwarf,
                        findUnitsToCopy(dwarf, image.debug().path(), code),
                        FrameSection.ofDebugFrame(image.debug()));
                EhFrame mode = ehFrame ? EhFrame.PREFERRED : EhFrame.UNCHANGED;
                RewritePipeline pipeline =
                        new RewritePipeline(emission.options(), Compression.AS_INPUT, mode, keepBuildId, false);
                files.removeDebugLink();
                return new Summary(paths.toList(), pipeline.write(image, input, files));
            }
        }
    }

    private Image openImage() throws IOException {
        try (ElfFile file = ElfFile.open(binary)) {
            DebugLink link = DebugLink.of(file);
            if (file.isDebugOnly() || (link != null && link.findFirstCandidate(binary) != null)) {
                return Image.open(binary);
            }
        }
        ElfFile file = ElfFile.open(binary);
        return new Image(file, file);
    }

    static void requireTarget(Path binary, Target target, Program program) {
        if (program.target() != target) {
            throw new ModelException(binary, "is for " + target + ", not " + program.target());
        }
    }

    static List<DwarfUnit> findUnitsToCopy(DwarfFile dwarf, Path debugFile, LinkedCode code) {
        DieCursor die = new DieCursor(dwarf);
        AddressRanges ranges = new AddressRanges();
        List<DwarfUnit> copiedUnits = new ArrayList<>();
        for (DwarfUnit unit : dwarf.units()) {
            if (!Producer.of(unit.getRoot()).isJava()) {
                copiedUnits.add(unit);
                continue;
            }
            ranges.read(die.openUnit(unit));
            for (int i = 0; i < ranges.count(); i++) {
                if (!code.containsAddress(ranges.start(i))) {
                    throw new BadInputException(
                            debugFile,
                            "would lose its debug info for " + unit.getRoot().name() + " at 0x"
                                    + Long.toHexString(ranges.start(i)) + ", which the model does not describe");
                }
            }
        }
        return copiedUnits;
    }
}
