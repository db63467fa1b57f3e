package org.dvalin.writer.elf.dwarf;

import static org.dvalin.formats.dwarf.DebugSection.GDB_SCRIPTS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.Output;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.ModelException;
import org.dvalin.writer.dwarf.DwarfEncoder;
import org.dvalin.writer.dwarf.SectionBuffers;
import org.dvalin.writer.elf.index.GdbIndex;
import org.dvalin.writer.elf.printers.Printers;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a program as DWARF 5 sections, for a caller that puts them into a file of its own.
 *
 * <pre>{@code
 * try (DwarfSections dwarf = emitter.emit(program, DwarfOutput.relocatable(scratch))) {
 *     for (DebugSection section : dwarf.sections()) {
 *         object.add(section.sectionName(), dwarf.content(section), dwarf.relocations(section));
 *     }
 * }
 * }</pre>
 */
public final class DwarfOutput implements Output<DwarfSections> {
    private final Path scratchDirectory;
    private final @Nullable ToLongFunction<String> symbols;
    private final Map<DebugSection, ByteSource> existing;
    private final @Nullable GdbIndex index;

    private DwarfOutput(
            Path scratchDirectory,
            @Nullable ToLongFunction<String> symbols,
            Map<DebugSection, ByteSource> existing,
            @Nullable GdbIndex index) {
        this.scratchDirectory = scratchDirectory;
        this.symbols = symbols;
        this.existing = existing;
        this.index = index;
    }

    /**
     * Creates an output for an object file. It uses DWARF 5's indexed forms, so there are relocations for each unit,
     * method and distinct name, but none for an inlined call, a row or a location.
     *
     * @param scratchDirectory the directory for the temporary files of large sections
     * @return an output that yields relocatable sections
     */
    public static DwarfOutput relocatable(Path scratchDirectory) {
        return new DwarfOutput(scratchDirectory, null, Map.of(), null);
    }

    /** Creates an output for a linked file, from a program whose addresses are all absolute. */
    public static DwarfOutput linked(Path scratchDirectory) {
        return linked(scratchDirectory, symbol -> {
            throw new ModelException(symbol, "unknown symbol");
        });
    }

    /**
     * Creates an output for a linked file, in the direct forms that every tool reads. Any thread may call {@code
     * symbols}.
     */
    public static DwarfOutput linked(Path scratchDirectory, ToLongFunction<String> symbols) {
        return new DwarfOutput(scratchDirectory, symbols, Map.of(), null);
    }

    /** Appends the units to a linked file's existing section content, whose offsets remain valid. */
    public DwarfOutput after(Map<DebugSection, ByteSource> content) {
        return after(content, null);
    }

    /**
     * As {@link #after(Map)}, and also adds the units to {@code contentIndex}, the index of {@code content}, if not
     * null.
     */
    public DwarfOutput after(Map<DebugSection, ByteSource> content, @Nullable GdbIndex contentIndex) {
        if (symbols == null) {
            throw new IllegalStateException("only linked sections can follow existing ones");
        }
        return new DwarfOutput(scratchDirectory, symbols, Map.copyOf(content), contentIndex);
    }

    @Override
    public DwarfSections write(Emission emission) throws IOException {
        DwarfSections sections = new DwarfSections(scratchDirectory);
        SectionBuffers buffers = sections.buffers();
        try {
            for (Map.Entry<DebugSection, ByteSource> section : existing.entrySet()) {
                if (section.getKey() != GDB_SCRIPTS) {
                    buffers.getBuffer(section.getKey()).append(section.getValue());
                }
            }
            ByteSource scripts = existing.getOrDefault(GDB_SCRIPTS, ByteSource.empty(GDB_SCRIPTS.sectionName()));
            buffers.getBuffer(GDB_SCRIPTS)
                    .append(
                            emission.options().isLinesOnly()
                                    ? Printers.removeDvalinScripts(scripts)
                                    : Printers.encodeGdbScripts(emission.program(), scripts));
            DwarfEncoder encoder = symbols == null
                    ? DwarfEncoder.forObjectFile(sections.createRelocationSink())
                    : DwarfEncoder.forLinkedFile(symbols);
            DwarfEncoder.UnitListener indexer = index == null || symbols == null
                    ? (unit, offset, size) -> {}
                    : new UnitIndexer(index, emission.program(), symbols)::addUnit;
            encoder.encode(emission, buffers, indexer);
            return sections;
        } catch (IOException | RuntimeException | Error e) {
            sections.close();
            throw e;
        }
    }
}
