package org.dvalin.rewriter;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.Program;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.rewriter.foreign.NonJavaUnitCopier;
import org.dvalin.rewriter.frames.EhFrameUpdater;
import org.dvalin.support.AsyncTask;
import org.dvalin.writer.elf.dwarf.DwarfOutput;
import org.dvalin.writer.elf.dwarf.DwarfSections;
import org.dvalin.writer.elf.file.ElfEditor;
import org.dvalin.writer.elf.file.MethodSymbols;
import org.jspecify.annotations.Nullable;

/**
 * Emits an imported program into a linked ELF file: DWARF, the index, unwind tables and symbols.
 *
 * @param symbolsInBinary whether the stripped binary of a pair gets method symbols too
 */
record RewritePipeline(
        Emitter emitter, Compression compression, EhFrame ehFrame, boolean keepBuildId, boolean symbolsInBinary) {
    /** Whether the FDEs are added to a loadable {@code .eh_frame}. */
    enum EhFrame {
        UNCHANGED,
        REQUIRED,
        /** As {@link #REQUIRED}, except that a binary with no unwind table at all may stay without one. */
        PREFERRED
    }

    /**
     * The result of an import.
     *
     * @param program the program with its code at absolute addresses
     * @param symbols resolves the program's data symbols, or null if it has none
     * @param copiedUnits the units of {@code dwarf} that are copied to the output
     */
    record Input(
            Program program,
            @Nullable ToLongFunction<String> symbols,
            DwarfFile dwarf,
            List<DwarfUnit> copiedUnits,
            FrameSection debugFrame) {}

    private record UnwindData(ByteSource debugFrame, boolean isLoaded) {}

    /** Writes and commits {@code output}, and returns whether the program's frames are in its {@code .eh_frame}. */
    boolean write(Image image, Input input, ImageOutput output) throws IOException {
        Map<DebugSection, ByteSource> copied = NonJavaUnitCopier.extract(input.dwarf, input.copiedUnits);
        DwarfOutput units = input.symbols == null
                ? DwarfOutput.linked(output.getScratchDirectory())
                : DwarfOutput.linked(output.getScratchDirectory(), input.symbols);
        try (AsyncTask<UnwindData> task = emitter.workers().submitAsync(() -> addUnwindData(image, input, output));
                DwarfSections dwarf = output.encodeUnits(emitter, input.program, units, copied)) {
            UnwindData unwindData = task.awaitResult();
            if (!input.program.classes().isEmpty()
                    || input.copiedUnits.size() < input.dwarf.units().size()) {
                output.removeIndexes();
            }
            output.write(dwarf, unwindData.debugFrame, compression, emitter.workers());
            return unwindData.isLoaded;
        }
    }

    private UnwindData addUnwindData(Image image, Input input, ImageOutput output) {
        List<ElfEditor> files = output.getEditors();
        EhFrameUpdater frames = new EhFrameUpdater(image.binary(), input.program);
        boolean isLoaded = ehFrame == EhFrame.UNCHANGED ? frames.isUpToDate() : addEhFrame(image, frames, files);
        ElfEditor debugFile = files.get(files.size() - 1);
        (symbolsInBinary ? files : List.of(debugFile)).forEach(file -> MethodSymbols.addTo(file, input.program));
        return new UnwindData(frames.encodeDebugFrame(input.debugFrame), isLoaded);
    }

    private boolean addEhFrame(Image image, EhFrameUpdater frames, List<ElfEditor> files) {
        try {
            frames.addTo(files, keepBuildId);
            return true;
        } catch (BadInputException e) {
            if (ehFrame == EhFrame.PREFERRED
                    && FrameSection.ofEhFrame(image.binary()).bytes().isEmpty()) {
                return false;
            }
            throw e;
        }
    }
}
