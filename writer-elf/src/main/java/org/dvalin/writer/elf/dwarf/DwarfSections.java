package org.dvalin.writer.elf.dwarf;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.writer.dwarf.RelocationSink;
import org.dvalin.writer.dwarf.SectionBuffers;

/** Encoded DWARF. Large sections are stored in temporary files, which {@link #close} deletes. */
public final class DwarfSections implements Closeable {
    private final SectionBuffers buffers;
    private final Map<DebugSection, List<Relocation>> relocations = new EnumMap<>(DebugSection.class);

    DwarfSections(Path scratchDirectory) {
        buffers = new SectionBuffers(scratchDirectory);
    }

    SectionBuffers buffers() {
        return buffers;
    }

    /** Returns a sink that collects RELA relocations: they hold the addend, and the field holds 0. */
    RelocationSink createRelocationSink() {
        return new RelocationSink() {
            @Override
            public long addSymbolReference(DebugSection section, long offset, String symbol, long addend) {
                add(section, new Relocation.ToSymbol(offset, symbol, addend));
                return 0;
            }

            @Override
            public long addSectionReference(DebugSection section, long offset, DebugSection target, long addend) {
                add(section, new Relocation.ToSection(offset, target, addend));
                return 0;
            }
        };
    }

    private void add(DebugSection section, Relocation relocation) {
        relocations.computeIfAbsent(section, key -> new ArrayList<>()).add(relocation);
    }

    /**
     * Lists the sections.
     *
     * @return the sections that are not empty
     */
    public List<DebugSection> sections() {
        return buffers.listNonEmptySections();
    }

    /**
     * Returns the bytes of a section.
     *
     * @param section the section to read
     * @return its content, which is valid until {@link #close}
     * @throws IOException if its temporary file cannot be accessed
     */
    public ByteSource content(DebugSection section) throws IOException {
        return buffers.getBuffer(section).getContents();
    }

    /**
     * Returns the relocations of a section.
     *
     * @param section the section that they apply to
     * @return the relocations in offset order; empty for linked output
     */
    public List<Relocation> relocations(DebugSection section) {
        return Collections.unmodifiableList(relocations.getOrDefault(section, List.of()));
    }

    @Override
    public void close() throws IOException {
        buffers.close();
    }
}
