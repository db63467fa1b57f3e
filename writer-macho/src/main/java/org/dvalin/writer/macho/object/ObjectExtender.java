package org.dvalin.writer.macho.object;

import static org.dvalin.formats.macho.MachO.*;
import static org.dvalin.writer.macho.file.LoadCommands.*;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.formats.macho.MachOFile.LoadCommand;
import org.dvalin.writer.macho.file.ChunkList;
import org.dvalin.writer.macho.file.LoadCommands;

/**
 * Copies an object and appends sections to its only segment. The existing sections retain their ordinals and addresses,
 * so only the file offsets in the load commands change.
 */
final class ObjectExtender {
    private static final int ALIGNMENT_LOG2 = 3;

    private record AddedSection(
            String segment, String name, int flags, long offset, long size, RelocationTable relocations) {}

    private final MachOFile object;
    private final List<AddedSection> added = new ArrayList<>();
    private final ChunkList content = new ChunkList();
    private final long firstAddress;

    ObjectExtender(MachOFile object) {
        this.object = object;
        long end = object.sections().stream()
                .mapToLong(section -> section.address() + section.size())
                .max()
                .orElse(0);
        // The segment now spans the whole input, and its size in memory must not be less than that in the file.
        long segmentAddress = object.segments().get(0).address();
        firstAddress = alignUp(Math.max(end, segmentAddress + object.bytes().size()), Long.BYTES);
    }

    /** Returns the address of the next section that is added. */
    long getNextAddress() {
        return firstAddress + content.align(Long.BYTES);
    }

    void addSection(String segment, String name, int flags, ByteSource bytes, RelocationTable relocations) {
        added.add(new AddedSection(segment, name, flags, content.append(bytes, Long.BYTES), bytes.size(), relocations));
    }

    void writeTo(WritableByteChannel out) throws IOException {
        long shift = (long) SECTION_SIZE * added.size();
        long contentOffset = alignUp(object.bytes().size(), Long.BYTES) + shift;
        LoadCommands commands = new LoadCommands();
        long headerSize = HEADER_SIZE;
        for (LoadCommand command : object.commands()) {
            if (command.body().size() % Long.BYTES != 0) {
                throw new BadInputException(command.body(), "the size is not a multiple of 8");
            }
            headerSize += command.body().size() + 8;
            ByteSink body = shiftFileOffsets(command, shift);
            if (command.type() == LC_SEGMENT_64) {
                extendSegment(body, object.segments().get(0).fileOffset() + shift, contentOffset);
            }
            commands.add(command.type(), body);
        }
        ChunkList file = new ChunkList();
        file.append(commands.encode(object.header()).asSource("header"), 1);
        ByteSource input = object.bytes();
        file.append(input.slice(input.name(), headerSize, input.size() - headerSize), 1);
        file.append(content, Long.BYTES);
        added.forEach(section -> file.append(section.relocations.bytes.asSource("relocations"), Long.BYTES));
        file.writeTo(out);
    }

    private void extendSegment(ByteSink segment, long fileOffset, long contentOffset) {
        long contentSize = content.align(Long.BYTES);
        segment.setU64(
                SEGMENT_MEMORY_SIZE,
                firstAddress + contentSize - object.segments().get(0).address());
        segment.setU64(SEGMENT_FILE_OFFSET, fileOffset);
        segment.setU64(SEGMENT_FILE_SIZE, contentOffset + contentSize - fileOffset);
        segment.setU32(SEGMENT_SECTION_COUNT, object.sections().size() + added.size());
        long relocations = contentOffset + contentSize;
        for (AddedSection section : added) {
            int count = section.relocations.getCount();
            new SectionFields(
                            section.segment,
                            section.name,
                            firstAddress + section.offset,
                            section.size,
                            contentOffset + section.offset,
                            ALIGNMENT_LOG2,
                            section.flags)
                    .write(segment, count == 0 ? 0 : relocations, count);
            relocations += section.relocations.bytes.size();
        }
    }

    private ByteSink shiftFileOffsets(LoadCommand command, long shift) {
        ByteSink body = new ByteSink().bytes(command.body().toArray());
        for (int field : listOffsetFields(command)) {
            long offset = command.body().cursor(field).u32();
            body.setU32(field, offset == 0 ? 0 : requireFileOffset(offset + shift));
        }
        return body;
    }

    /** Returns the positions of the 32-bit file offsets in the body of {@code command}. */
    private List<Integer> listOffsetFields(LoadCommand command) {
        return switch (command.type()) {
            case LC_SEGMENT_64 -> {
                List<Integer> fields = new ArrayList<>();
                for (int i = 0; i < object.sections().size(); i++) {
                    fields.add(SEGMENT_SECTIONS + i * SECTION_SIZE + SECTION_FILE_OFFSET);
                    fields.add(SEGMENT_SECTIONS + i * SECTION_SIZE + SECTION_RELOCATIONS);
                }
                yield fields;
            }
            case LC_SYMTAB -> List.of(0, 8);
            case LC_DYSYMTAB -> List.of(24, 32, 40, 48, 56, 64);
            case LC_DATA_IN_CODE, LC_LINKER_OPTIMIZATION_HINT -> List.of(0);
            case LC_BUILD_VERSION, LC_VERSION_MIN_MACOSX, LC_LINKER_OPTION, LC_UUID -> List.of();
            default ->
                throw new BadInputException(
                        command.body(), "unsupported type 0x" + Integer.toHexString(command.type()));
        };
    }
}
