package org.dvalin.reader.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.ProgramBuilder;

/**
 * A pass for {@link ProgramBuilder#refineCode} that sets the frame of each code range from the FDE with exactly the
 * same range. Thread-safe.
 */
public final class FrameImporter implements Consumer<CodeColumns> {
    private record IndexedSection(FdeIndex fdes, FrameConverter converter) {}

    private final List<IndexedSection> sources = new ArrayList<>();

    /** Searches {@code sections} in the given order. */
    public FrameImporter(Architecture architecture, FrameSection... sections) {
        for (FrameSection section : sections) {
            sources.add(new IndexedSection(new FdeIndex(section), new FrameConverter(section, architecture)));
        }
    }

    /** Whether an FDE starts at {@code address}, and its frame {@linkplain FrameDescription#lacksEpilogue lacks an epilogue}. */
    public synchronized boolean lacksEpilogue(long address) {
        for (IndexedSection source : sources) {
            Fde fde = source.fdes.findFde(address);
            if (fde != null && fde.address() == address && fde.size() <= Integer.MAX_VALUE) {
                FrameDescription frame = source.converter.convert(fde, address, (int) fde.size());
                return frame != null && frame.lacksEpilogue();
            }
        }
        return false;
    }

    @Override
    public synchronized void accept(CodeColumns code) {
        for (IndexedSection source : sources) {
            Fde fde = source.fdes.findFde(code.address().offset());
            if (fde != null && fde.address() == code.address().offset() && fde.size() == code.size()) {
                FrameDescription frame = source.converter.convert(fde, fde.address(), code.size());
                if (frame != null) {
                    code.setFrame(frame);
                    return;
                }
            }
        }
    }
}
