package org.dvalin.rewriter;

import java.util.function.Consumer;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.Location;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FdeIndex;
import org.dvalin.reader.frame.FrameConverter;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.reader.section.PeSections;
import org.dvalin.unwind.FunctionTable;
import org.dvalin.unwind.WindowsFrameImporter;

/** Sets the unwind info of each code range from {@code .debug_frame}, or else from the image's {@code .pdata}. */
final class PeFrameImporter implements Consumer<CodeColumns> {
    private final FdeIndex fdes;
    private final FrameConverter converter;
    private final FunctionTable table;
    private final long imageBase;

    PeFrameImporter(PeFile image, PeFile debugFile) {
        FrameSection section = FrameSection.ofDebugFrame(
                PeSections.readSection(debugFile, ".debug_frame").loadIntoMemory());
        fdes = new FdeIndex(section);
        converter = new FrameConverter(section, Architecture.X86_64);
        // A corrupt {@code RUNTIME_FUNCTION} only leaves its function without a frame size.
        table = FunctionTable.of(image, error -> {});
        imageBase = image.imageBase();
    }

    @Override
    public synchronized void accept(CodeColumns code) {
        long address = code.address().offset();
        Fde fde = fdes.findFde(address);
        FrameDescription frame = fde == null ? null : converter.convert(fde, address, code.size());
        if (frame == null) {
            // Windows unwind data does not describe epilogues, where a CFA-relative location would be wrong.
            frame = hasCfaRelativeLocations(code)
                    ? null
                    : WindowsFrameImporter.of(table, address - imageBase, code.size());
        }
        code.setFrame(frame);
    }

    private static boolean hasCfaRelativeLocations(CodeColumns code) {
        for (int range = 0; range < code.liveRanges().count(); range++) {
            if (code.liveRanges().location(range) instanceof Location.InFrame) {
                return true;
            }
        }
        return false;
    }
}
