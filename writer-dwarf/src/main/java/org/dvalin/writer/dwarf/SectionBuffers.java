package org.dvalin.writer.dwarf;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.SpillBuffer;

/** The content of each debug section. Large sections spill to scratch files, which {@link #close} deletes. */
public final class SectionBuffers implements Closeable {
    private final Map<DebugSection, SpillBuffer> buffers = new EnumMap<>(DebugSection.class);
    private final Path scratchDirectory;

    public SectionBuffers(Path scratchDirectory) {
        this.scratchDirectory = scratchDirectory;
    }

    /** Returns the buffer of {@code section}, which is initially empty. */
    public SpillBuffer getBuffer(DebugSection section) {
        return buffers.computeIfAbsent(section, key -> new SpillBuffer(key.sectionName(), scratchDirectory));
    }

    public List<DebugSection> listNonEmptySections() {
        return buffers.keySet().stream()
                .filter(section -> getBuffer(section).size() != 0)
                .toList();
    }

    @Override
    public void close() throws IOException {
        for (SpillBuffer buffer : buffers.values()) {
            buffer.close();
        }
    }
}
