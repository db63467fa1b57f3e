package org.dvalin.writer.macho.dsym;

import static org.dvalin.formats.macho.MachO.*;
import static org.dvalin.writer.macho.file.LoadCommands.*;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.formats.macho.MachOFile.LoadCommand;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.writer.dwarf.DwarfEncoder;
import org.dvalin.writer.dwarf.SectionBuffers;
import org.dvalin.writer.macho.file.ChunkList;
import org.dvalin.writer.macho.file.LoadCommands;
import org.dvalin.writer.macho.file.NlistTable;

/**
 * The {@code MH_DSYM} file for one architecture. It has the binary's UUID, its segments without their content, a symbol
 * table and a {@code __DWARF} segment. Large sections are stored in temporary files, which {@link #close} deletes.
 */
public final class DsymSlice implements Closeable {
    static final int PAGE_SIZE = 0x4000;

    private static final String LINKEDIT_SEGMENT = "__LINKEDIT";

    /**
     * What the dSYM contains besides the program's units and method symbols.
     *
     * @param sections the content that precedes the program's in each section; {@code FRAME} must be complete
     * @param symbols the other symbols of the binary
     * @param resolver resolves the program's data symbols; any thread may call it
     */
    public record Content(
            Map<DebugSection, ByteSource> sections, List<ObjectFile.Symbol> symbols, ToLongFunction<String> resolver) {}

    private final MachOFile binary;
    private final SectionBuffers buffers;
    private final ChunkList chunks = new ChunkList();
    private long debugSize;

    /**
     * Creates an empty slice.
     *
     * @param binary the linked file that it describes
     * @param scratchDirectory the directory for temporary files
     * @throws BadInputException if {@code binary} has no UUID
     */
    public DsymSlice(MachOFile binary, Path scratchDirectory) {
        if (binary.uuid() == null) {
            throw new BadInputException(
                    binary.path(), "has no LC_UUID, by which debuggers match a dSYM; link it without -no_uuid");
        }
        this.binary = binary;
        buffers = new SectionBuffers(scratchDirectory);
    }

    /** Encodes the file. The code of {@code emission} must be at absolute addresses. */
    public void encode(Emission emission, Content content) throws IOException {
        for (Map.Entry<DebugSection, ByteSource> section : content.sections.entrySet()) {
            buffers.getBuffer(section.getKey()).append(section.getValue());
        }
        // lldb trusts these tables to be complete, so a file that also has copied units gets none.
        boolean isIndexed = buffers.getBuffer(DebugSection.INFO).size() == 0;
        DwarfEncoder encoder = DwarfEncoder.forLinkedFile(content.resolver);
        AppleIndex index = new AppleIndex();
        (isIndexed ? encoder.withNamedDies() : encoder).encode(emission, buffers, index);
        Map<String, ByteSource> sections = new LinkedHashMap<>();
        for (DebugSection section : buffers.listNonEmptySections()) {
            sections.put(
                    toSectionName(section.sectionName()),
                    buffers.getBuffer(section).getContents());
        }
        if (isIndexed) {
            index.addSections(sections);
        }
        debugSize = sections.values().stream().mapToLong(ByteSource::size).sum();
        NlistTable symbols = DsymSymbols.build(emission, binary.sections(), content.symbols);
        ByteSource symbolBytes = symbols.encode().asSource("symbols");
        // The size of the load commands does not depend on the offsets in them.
        long symbolOffset =
                alignUp(encodeHeader(symbols, 0, symbolBytes.size(), sections).size(), PAGE_SIZE);
        chunks.append(
                encodeHeader(symbols, symbolOffset, symbolBytes.size(), sections)
                        .asSource("header"),
                1);
        chunks.append(symbolBytes, PAGE_SIZE);
        chunks.align(PAGE_SIZE);
        sections.values().forEach(section -> chunks.append(section, 1));
    }

    private ByteSink encodeHeader(
            NlistTable symbols, long symbolOffset, long symbolSize, Map<String, ByteSource> sections) {
        LoadCommands commands = new LoadCommands();
        long linkEditAddress = 0;
        long end = 0;
        for (LoadCommand command : binary.commands()) {
            ByteSink body = new ByteSink().bytes(command.body().toArray());
            switch (command.type()) {
                case LC_UUID, LC_BUILD_VERSION, LC_VERSION_MIN_MACOSX -> commands.add(command.type(), body);
                case LC_SEGMENT_64 -> {
                    Cursor in = command.body().cursor();
                    String name = in.paddedString(16);
                    long segmentEnd = in.u64() + in.u64();
                    end = Math.max(end, segmentEnd);
                    if (!name.equals(LINKEDIT_SEGMENT) && !name.equals(DWARF_SEGMENT)) {
                        linkEditAddress = Math.max(linkEditAddress, segmentEnd);
                        commands.add(LC_SEGMENT_64, clearFileRanges(body));
                    }
                }
                default -> {}
            }
        }
        long linkEditSize = alignUp(symbolSize, PAGE_SIZE);
        commands.add(LC_SYMTAB, symbols.encodeCommand(symbolOffset));
        commands.add(
                LC_SEGMENT_64,
                encodeSegment(
                        LINKEDIT_SEGMENT, linkEditAddress, linkEditSize, symbolOffset, symbolSize, VM_PROT_READ, 0));
        // lldb merges the segments of both files, so this one must not overlap the binary's __LINKEDIT either.
        long address = alignUp(Math.max(end, linkEditAddress + linkEditSize), PAGE_SIZE);
        commands.add(LC_SEGMENT_64, encodeDwarfSegment(address, symbolOffset + linkEditSize, sections));
        MachOFile.Header header = binary.header();
        return commands.encode(new MachOFile.Header(header.cpuType(), header.cpuSubtype(), MH_DSYM, 0));
    }

    /** Readers recognize a section without content by its file offset of 0. */
    private static ByteSink clearFileRanges(ByteSink segment) {
        segment.setU64(SEGMENT_FILE_OFFSET, 0);
        segment.setU64(SEGMENT_FILE_SIZE, 0);
        for (int section = SEGMENT_SECTIONS; section + SECTION_SIZE <= segment.size(); section += SECTION_SIZE) {
            segment.setU32(section + SECTION_FILE_OFFSET, 0);
            segment.setU64(section + SECTION_RELOCATIONS, 0);
        }
        return segment;
    }

    private ByteSink encodeDwarfSegment(long address, long fileOffset, Map<String, ByteSource> sections) {
        ByteSink body = encodeSegment(
                DWARF_SEGMENT,
                address,
                alignUp(debugSize, PAGE_SIZE),
                fileOffset,
                debugSize,
                VM_PROT_READ,
                sections.size());
        long offset = 0;
        for (Map.Entry<String, ByteSource> section : sections.entrySet()) {
            long size = section.getValue().size();
            new SectionFields(DWARF_SEGMENT, section.getKey(), address + offset, size, fileOffset + offset, 0, 0)
                    .write(body, 0, 0);
            offset += size;
        }
        return body;
    }

    /** Returns the size of the sections in the {@code __DWARF} segment. */
    public long getDebugSize() {
        return debugSize;
    }

    MachOFile.Header getBinaryHeader() {
        return binary.header();
    }

    ChunkList chunks() {
        return chunks;
    }

    @Override
    public void close() throws IOException {
        buffers.close();
    }
}
