package org.dvalin.formats.object;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.pe.PdbReference;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/** The {@link ObjectFile} view of a PE image. */
final class PeObjectFile implements ObjectFile {
    private final PeFile file;
    private final List<Section> sections;
    private final List<Segment> segments;

    PeObjectFile(PeFile file) {
        this.file = file;
        sections = file.sections().stream()
                .map(header -> new Section(
                        header.name(),
                        file.imageBase() + header.rva(),
                        header.size(),
                        header.rawOffset(),
                        header.fileSize(),
                        header.isExecutable()))
                .toList();
        segments = sections.stream()
                .map(section -> new Segment(
                        section.address(), section.fileOffset(), section.fileSize(), section.isExecutable()))
                .toList();
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public Format format() {
        return Format.PE;
    }

    @Override
    public Architecture architecture() {
        return Architecture.X86_64;
    }

    @Override
    public ByteSource bytes() {
        return file.bytes();
    }

    @Override
    public List<Section> sections() {
        return sections;
    }

    @Override
    public List<Segment> segments() {
        return segments;
    }

    @Override
    public List<Symbol> symbols() {
        long imageBase = file.imageBase();
        return file.readSymbols().stream()
                .map(symbol -> new Symbol(symbol.name(), imageBase + symbol.rva(), 0, symbol.isExternal()))
                .toList();
    }

    @Override
    public @Nullable String buildId() {
        PdbReference reference = file.readPdbReference();
        return reference == null ? null : reference.guid();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
