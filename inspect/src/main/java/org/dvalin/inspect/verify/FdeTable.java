package org.dvalin.inspect.verify;

import java.util.List;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FdeIndex;
import org.dvalin.reader.frame.FrameSection;
import org.jspecify.annotations.Nullable;

/** The FDEs of one call frame section, indexed by address. */
record FdeTable(String name, FrameSection section, FdeIndex index) {
    /** Returns the tables of {@code .eh_frame} and {@code .debug_frame}, in that order. */
    static List<FdeTable> readAll(Image image) {
        return List.of(
                of(".eh_frame", FrameSection.ofEhFrame(image.binary())),
                of(".debug_frame", FrameSection.ofDebugFrame(image.debug())));
    }

    private static FdeTable of(String name, FrameSection section) {
        return new FdeTable(name, section, new FdeIndex(section));
    }

    @Nullable
    Fde findFde(long address) {
        return index.findFde(address);
    }
}
