package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.PF_X;
import static org.dvalin.formats.elf.Elf.PT_LOAD;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;

/**
 * The byte ranges of a binary that are loaded, and their offsets in its copy. patchelf appends a segment after the
 * debug sections, so the gaps between segments are not copied, and such a segment moves down in the file.
 */
final class FileChunks {
    /** The longest gap that counts as padding: one huge page of alignment and a small {@code .bss}. */
    static final long MAX_PADDING = (2 << 20) + (64 << 10);

    /**
     * @param pinned whether the offset must not change: profilers record that of code, and AT_PHDR depends on e_phoff
     */
    private record Range(long start, long end, long alignment, boolean pinned) {
        Range merge(Range next) {
            return new Range(
                    start, Math.max(end, next.end), Math.max(alignment, next.alignment), pinned || next.pinned);
        }
    }

    private record Chunk(ByteSource bytes, long outputOffset) {}

    private final ElfFile binary;
    private final NavigableSet<Long> unloadedOffsets = new TreeSet<>();
    private final NavigableMap<Long, Chunk> chunksByInputOffset = new TreeMap<>();

    FileChunks(ElfFile binary, List<ProgramHeader> segments, List<SectionHeader> allocatedSections) {
        this.binary = binary;
        unloadedOffsets.add(binary.sectionHeaderOffset());
        for (SectionHeader header : binary.sections()) {
            if (!header.isAllocated() && header.fileSize() != 0) {
                unloadedOffsets.add(header.offset());
            }
        }
        long inputEnd = 0;
        long outputEnd = 0;
        for (Range range : mergeRanges(listRanges(segments, allocatedSections))) {
            boolean followsPadding = range.start - outputEnd <= MAX_PADDING && !hasUnloadedData(inputEnd, range.start);
            long offset = range.pinned || followsPadding
                    ? range.start
                    : outputEnd + Math.floorMod(range.start - outputEnd, range.alignment);
            chunksByInputOffset.put(range.start, new Chunk(slice(range.start, range.end - range.start), offset));
            inputEnd = range.end;
            outputEnd = offset + range.end - range.start;
        }
    }

    private List<Range> listRanges(List<ProgramHeader> segments, List<SectionHeader> allocatedSections) {
        List<Range> ranges = new ArrayList<>();
        addRange(ranges, 0, ElfFile.HEADER_SIZE, 1, true);
        addRange(ranges, binary.programHeaderOffset(), (long) binary.segments().size() * ProgramHeader.SIZE, 1, true);
        for (SectionHeader header : allocatedSections) {
            addRange(ranges, header.offset(), binary.getContents(header).size(), 1, false);
        }
        for (ProgramHeader segment : segments) {
            boolean isCode = segment.type() == PT_LOAD && (segment.flags() & PF_X) != 0;
            addRange(ranges, segment.offset(), segment.fileSize(), segment.alignment(), isCode);
        }
        ranges.sort(Comparator.comparingLong(Range::start));
        return ranges;
    }

    private void addRange(List<Range> ranges, long offset, long size, long alignment, boolean pinned) {
        if (size != 0) {
            long end = offset + slice(offset, size).size();
            ranges.add(new Range(offset, end, Math.max(alignment, LoadedImage.getPageSize(binary)), pinned));
        }
    }

    /** Padding within a page is mapped with its segment, and lld fills it with trap instructions, so it is copied. */
    private List<Range> mergeRanges(List<Range> sorted) {
        List<Range> merged = new ArrayList<>();
        Range current = sorted.get(0);
        for (Range next : sorted) {
            if (next.start - current.end < LoadedImage.getPageSize(binary)
                    && !hasUnloadedData(current.end, next.start)) {
                current = current.merge(next);
            } else {
                merged.add(current);
                current = next;
            }
        }
        merged.add(current);
        return merged;
    }

    private boolean hasUnloadedData(long previousEnd, long nextStart) {
        Long offset = unloadedOffsets.ceiling(previousEnd);
        return offset != null && offset < nextStart;
    }

    private ByteSource slice(long offset, long size) {
        return binary.bytes().slice(binary.path().toString(), offset, size);
    }

    /** The output offset of the byte at {@code inputOffset}, minus {@code inputOffset}. */
    long getDisplacement(long inputOffset) {
        Map.Entry<Long, Chunk> chunk = chunksByInputOffset.floorEntry(inputOffset);
        return chunk == null ? 0 : chunk.getValue().outputOffset - chunk.getKey();
    }

    void shift(long distance) {
        chunksByInputOffset.replaceAll((start, chunk) -> new Chunk(chunk.bytes, chunk.outputOffset + distance));
    }

    long getEnd() {
        Chunk last = chunksByInputOffset.lastEntry().getValue();
        return last.outputOffset + last.bytes.size();
    }

    void write(FileChannel out) throws IOException {
        for (Chunk chunk : chunksByInputOffset.values()) {
            chunk.bytes.writeTo(out.position(chunk.outputOffset));
        }
    }
}
