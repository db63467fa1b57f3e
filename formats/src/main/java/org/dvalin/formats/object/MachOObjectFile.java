package org.dvalin.formats.object;

import static org.dvalin.formats.macho.MachO.N_EXT;
import static org.dvalin.formats.macho.MachO.N_SECT;
import static org.dvalin.formats.macho.MachO.N_STAB;
import static org.dvalin.formats.macho.MachO.N_TYPE;
import static org.dvalin.formats.macho.MachO.SECTION_TYPE;
import static org.dvalin.formats.macho.MachO.S_GB_ZEROFILL;
import static org.dvalin.formats.macho.MachO.S_THREAD_LOCAL_ZEROFILL;
import static org.dvalin.formats.macho.MachO.S_ZEROFILL;
import static org.dvalin.formats.macho.MachO.VM_PROT_EXECUTE;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/** The {@link ObjectFile} view of a Mach-O file. */
final class MachOObjectFile implements ObjectFile {
    private final MachOFile file;
    private final List<Segment> segments;

    MachOObjectFile(MachOFile file) {
        this.file = file;
        segments = file.segments().stream()
                .map(command -> new Segment(
                        command.address(),
                        command.fileOffset(),
                        command.fileSize(),
                        (command.protection() & VM_PROT_EXECUTE) != 0))
                .toList();
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public Format format() {
        return Format.MACH_O;
    }

    @Override
    public Architecture architecture() {
        return file.architecture();
    }

    @Override
    public ByteSource bytes() {
        return file.bytes();
    }

    @Override
    public List<Section> sections() {
        return file.sections().stream().map(MachOObjectFile::toSection).toList();
    }

    private static Section toSection(MachOFile.SectionEntry entry) {
        int type = entry.flags() & SECTION_TYPE;
        boolean isZeroFill = type == S_ZEROFILL || type == S_GB_ZEROFILL || type == S_THREAD_LOCAL_ZEROFILL;
        return new Section(
                entry.name(),
                entry.address(),
                entry.size(),
                entry.fileOffset(),
                isZeroFill ? 0 : entry.size(),
                entry.isExecutable());
    }

    @Override
    public List<Segment> segments() {
        return segments;
    }

    @Override
    public List<Symbol> symbols() {
        return file.readSymbols().stream()
                .filter(entry -> (entry.type() & (N_STAB | N_TYPE)) == N_SECT)
                .map(entry -> new Symbol(entry.name(), entry.value(), 0, (entry.type() & N_EXT) != 0))
                .toList();
    }

    @Override
    public @Nullable String buildId() {
        return file.uuid();
    }

    @Override
    public long readPointer(long address) {
        Segment segment = findSegment(address, Architecture.WORD_SIZE);
        return segment == null ? 0 : file.readPointer(segments.indexOf(segment), address - segment.address());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
