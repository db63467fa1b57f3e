package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;
import static org.dvalin.writer.elf.file.LoadedImage.alignUp;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;

/**
 * Lays out the start of a binary again, for a longer program header table and a new note.
 *
 * <p>The table always follows the ELF header. Linux before 5.18 computes {@code AT_PHDR} as the first segment's base
 * plus {@code e_phoff}, and strip and patchelf do not preserve that relation for a table elsewhere. The notes follow
 * the table, because a core file has only the first page to find the build id in.
 */
final class HeaderArea {
    /**
     * The inserted padding and the linker's headers, where {@code __ehdr_start} points. Strip tools clear bytes that
     * are in no section, and patchelf treats them as unused.
     */
    private static final String LINKED_HEADERS = ".headers.linked";
    /** The default {@code vm.mmap_min_addr}, and the alignment of a native image's sections. */
    private static final long MIN_ADDRESS = 1 << 16;

    private static final long MAX_SIZE = 1 << 24;

    private final LoadedImage image;
    private final DynamicTables dynamicTables;
    private final long tableSize;
    private final long noteSize;
    /** The leading notes and {@code .interp}, which move as one block. */
    private final List<EditedSection> block = new ArrayList<>();

    private final List<EditedSection> following = new ArrayList<>();
    private final List<EditedSection> evicted = new ArrayList<>();
    private final long blockStart;
    private final long blockEnd;
    private long noteOffset;

    HeaderArea(LoadedImage image, DynamicTables dynamicTables, int segmentCount, long noteSize) {
        this.image = image;
        this.dynamicTables = dynamicTables;
        this.noteSize = noteSize;
        tableSize = (long) segmentCount * ProgramHeader.SIZE;
        List<EditedSection> sorted = image.sections.stream()
                .filter(section -> !section.removed && section.header.fileSize() != 0)
                .sorted(Comparator.comparingLong(section -> section.header.offset()))
                .toList();
        long end = 0;
        for (EditedSection section : sorted) {
            SectionHeader header = section.header;
            boolean inBlock = following.isEmpty()
                    && (header.type() == SHT_NOTE || header.name().equals(".interp"))
                    && getFirstLoad().containsAddress(header.address());
            (inBlock ? block : following).add(section);
            end = inBlock ? header.offset() + header.size() : end;
        }
        blockStart = block.isEmpty() ? 0 : block.get(0).header.offset();
        blockEnd = end;
    }

    /** Returns false, and changes nothing, if the layout has no capacity and cannot be extended. */
    boolean grow() {
        // patchelf adds up to one program header for each note and one more. It finds the sections that these
        // overwrite by assuming that section indices ascend with offsets, which no longer holds. So it gets padding.
        long noteCount = image.sections.stream()
                .filter(section -> section.header.type() == SHT_NOTE)
                .count();
        long padding = (noteCount + 4) * ProgramHeader.SIZE;
        if (getBaseAddress() < 0) {
            return false;
        }
        if (image.findFirstSegment(PT_DYNAMIC) == LoadedImage.NOT_FOUND) {
            return growInPlace(0) || growDownward();
        }
        // In a fixed executable, patchelf would move .dynamic into any read-only bytes that an eviction has freed.
        return growDownward() || growInPlace(padding) || growInPlace(0);
    }

    /** The offset that is reserved for the new note. */
    long getNoteOffset() {
        return noteOffset;
    }

    /** The address of file offset 0. */
    long getBaseAddress() {
        return getFirstLoad().address() - getFirstLoad().offset();
    }

    /** The dynamic linker's tables that were overwritten, and which the caller must move. */
    List<EditedSection> getEvictedSections() {
        return evicted;
    }

    private boolean growInPlace(long padding) {
        long start = Math.max(blockStart, reserveHeaders(padding));
        long end = start + blockEnd - blockStart;
        List<EditedSection> overwritten = following.stream()
                .filter(section -> section.header.offset() < end)
                .toList();
        if (!canExtendFirstLoad(end) || !overwritten.stream().allMatch(s -> dynamicTables.isMovable(s.header))) {
            return false;
        }
        evicted.addAll(overwritten);
        layOut(getBaseAddress(), start, end);
        return true;
    }

    private boolean canExtendFirstLoad(long end) {
        ProgramHeader first = getFirstLoad();
        if (end <= first.offset() + first.fileSize()) {
            return end <= MAX_SIZE;
        }
        long endAddress = alignUp(getBaseAddress() + end, LoadedImage.getPageSize(image.binary));
        return end <= MAX_SIZE
                && first.fileSize() == first.memorySize()
                && image.segments.stream()
                        .filter(other -> other.type() == PT_LOAD && !other.equals(first))
                        .allMatch(other -> other.address() >= endAddress && other.offset() >= end);
    }

    /** An executable at a fixed address has unused addresses below its first segment. */
    private boolean growDownward() {
        long start = reserveHeaders(0);
        long end = start + blockEnd - blockStart;
        long alignment = LoadedImage.getPageSize(image.binary);
        for (ProgramHeader segment : image.segments) {
            alignment = Math.max(alignment, segment.type() == PT_LOAD ? Math.min(segment.alignment(), MIN_ADDRESS) : 0);
        }
        long shift = alignUp(end, alignment);
        long oldBase = getBaseAddress();
        if (image.binary.type() != ET_EXEC || oldBase - shift < MIN_ADDRESS || shift > MAX_SIZE) {
            return false;
        }
        long headersEnd = ElfFile.HEADER_SIZE + (long) image.binary.segments().size() * ProgramHeader.SIZE;
        boolean headersAreLoaded =
                getFirstLoad().offset() == 0 && image.binary.programHeaderOffset() == ElfFile.HEADER_SIZE;
        image.insertAtStart(shift);
        for (int i = 0; i < image.segments.size(); i++) {
            // p_offset and p_vaddr must be congruent modulo p_align (gABI, "Program Header").
            ProgramHeader segment = image.segments.get(i);
            if (segment.type() == PT_LOAD && segment.alignment() > alignment) {
                image.segments.set(i, segment.withAlignment(alignment));
            }
        }
        ByteSink linked = new ByteSink().zeros((int) (shift - end));
        if (headersAreLoaded) {
            linked.bytes(image.binary.bytes().cursor().bytes(Math.max(headersEnd, blockEnd)));
        }
        image.putSection(LINKED_HEADERS, SHT_PROGBITS, oldBase - shift + end, end, 1, linked.asSource(LINKED_HEADERS));
        layOut(oldBase - shift, start, end);
        return true;
    }

    /** Returns the first offset after the table and the new note at which the block keeps its alignment. */
    private long reserveHeaders(long padding) {
        noteOffset = ElfFile.HEADER_SIZE + tableSize + padding;
        long alignment = Long.BYTES;
        for (EditedSection section : block) {
            alignment = Math.max(alignment, section.header.alignment());
        }
        return blockStart + alignUp(noteOffset + noteSize - blockStart, alignment);
    }

    private void layOut(long base, long newBlockStart, long end) {
        long oldBlockStart = block.isEmpty() ? 0 : block.get(0).header.offset();
        long distance = newBlockStart - oldBlockStart;
        for (EditedSection section : block) {
            section.content = image.getContent(section);
            section.moveBy(distance, distance);
        }
        int firstLoad = image.findFirstSegment(PT_LOAD);
        for (int i = 0; i < image.segments.size(); i++) {
            ProgramHeader segment = image.segments.get(i);
            long offset = segment.offset();
            if (i == firstLoad) {
                segment = segment.withDisplacement(-offset, -offset)
                        .withSizes(
                                Math.max(end, offset + segment.fileSize()),
                                Math.max(end, offset + segment.memorySize()));
            } else if (segment.type() == PT_PHDR) {
                segment = segment.withDisplacement(
                                ElfFile.HEADER_SIZE - offset, base + ElfFile.HEADER_SIZE - segment.address())
                        .withSizes(tableSize, tableSize);
            } else if (segment.type() != PT_LOAD
                    && segment.fileSize() != 0
                    && offset >= oldBlockStart
                    && offset + segment.fileSize() <= oldBlockStart + blockEnd - blockStart) {
                segment = segment.withDisplacement(distance, distance);
            }
            image.segments.set(i, segment);
        }
        image.programHeaderOffset = ElfFile.HEADER_SIZE;
        image.clearedEnd = end;
    }

    private ProgramHeader getFirstLoad() {
        return image.segments.get(image.findFirstSegment(PT_LOAD));
    }
}
