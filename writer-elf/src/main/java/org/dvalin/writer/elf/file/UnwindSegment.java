package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;
import static org.dvalin.writer.elf.file.LoadedImage.NOT_FOUND;
import static org.dvalin.writer.elf.file.LoadedImage.alignUp;

import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfNote;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * A read-only segment above all of a binary's segments, for a new {@code .eh_frame} and {@code .eh_frame_hdr}. It
 * replaces the tables of a previous run. No code or data changes its address.
 */
public final class UnwindSegment {
    public static final String EH_FRAME = ".eh_frame";
    public static final String EH_FRAME_HDR = ".eh_frame_hdr";
    /** The linker's sections are retained with this suffix, since start-up code may reference their addresses. */
    public static final String LINKED_SUFFIX = ".linked";

    private static final int ALIGNMENT = 8;
    private static final int NOTE_ALIGNMENT = 4;

    private final ElfFile binary;
    private final LoadedImage image;
    private final boolean keepBuildId;
    private final long pageSize;
    private final long framesAddress;
    /** The address of the segment's bytes minus their file offset. */
    private final long bias;

    private @Nullable EditedSection addedBuildId;

    /**
     * Lays out the segment.
     *
     * @param binary the input
     * @param keepBuildId false to give the copy a new build id
     * @throws BadInputException if the program header table of {@code binary} is full and cannot grow
     */
    public UnwindSegment(ElfFile binary, boolean keepBuildId) {
        this.binary = binary;
        this.keepBuildId = keepBuildId;
        pageSize = LoadedImage.getPageSize(binary);
        image = new LoadedImage(
                binary,
                binary.sections().stream().filter(this::isFromEarlierRun).toList());
        image.segments.removeIf(segment -> segment.type() == PT_NULL);
        if (image.findLastSegment(PT_LOAD) == NOT_FOUND) {
            throw createError("it has no PT_LOAD segment");
        }
        boolean extendsLastLoad = canExtendLastLoad();
        DynamicTables dynamicTables = new DynamicTables(image);
        List<EditedSection> evicted = reserveProgramHeaders(extendsLastLoad ? 0 : 1, dynamicTables);
        if (!extendsLastLoad) {
            appendLoad();
        }
        ProgramHeader load = getLastLoad();
        bias = load.address() - load.offset();
        long address = load.address() + load.memorySize();
        for (EditedSection table : evicted) {
            address = alignUp(address, ALIGNMENT);
            dynamicTables.moveTable(table, address, address - bias);
            address += table.header.size();
        }
        framesAddress = alignUp(address, ALIGNMENT);
    }

    /** Whether the {@code .eh_frame} of {@code binary} is one that this class added. */
    public static boolean isPresentIn(ElfFile binary) {
        return binary.findSection(EH_FRAME + LINKED_SUFFIX) != null
                || binary.findSection(EH_FRAME_HDR + LINKED_SUFFIX) != null;
    }

    private boolean isFromEarlierRun(SectionHeader header) {
        return header.isAllocated()
                && (header.name().equals(ElfNote.PREVIOUS_IDS_SECTION) || (isTable(header) && isPresentIn(binary)));
    }

    private static boolean isTable(SectionHeader header) {
        return header.name().equals(EH_FRAME) || header.name().equals(EH_FRAME_HDR);
    }

    private boolean canExtendLastLoad() {
        ProgramHeader last = getLastLoad();
        return last.flags() == PF_R
                && last.fileSize() == last.memorySize()
                && last.offset() + last.fileSize() == image.getFileEnd()
                && last.address() + last.memorySize() == getMemoryEnd();
    }

    /** Returns the sections that a longer table has overwritten. */
    private List<EditedSection> reserveProgramHeaders(int newLoadCount, DynamicTables dynamicTables) {
        if (image.findLastSegment(PT_GNU_EH_FRAME) == NOT_FOUND) {
            image.segments.add(createSegment(PT_GNU_EH_FRAME, 0, 0, 0, NOTE_ALIGNMENT));
        }
        boolean addsBuildId = !keepBuildId && binary.readBuildId() == null;
        int count = image.segments.size() + newLoadCount + (addsBuildId ? 1 : 0);
        if (!addsBuildId && fitsInTable(count)) {
            return List.of();
        }
        HeaderArea area = new HeaderArea(
                image,
                dynamicTables,
                Math.max(count, binary.segments().size()),
                addsBuildId ? BuildIdNotes.NOTE_SIZE : 0);
        if (count >= PN_XNUM || !area.grow()) {
            // The unwind tables take precedence over adding a build id.
            if (addsBuildId && fitsInTable(count - 1)) {
                return List.of();
            }
            throw createError("code or data directly follows its program header table, which is full");
        }
        if (addsBuildId) {
            long offset = area.getNoteOffset();
            long address = area.getBaseAddress() + offset;
            ByteSource note = ByteSource.of(GNU_BUILD_ID_SECTION, new byte[BuildIdNotes.NOTE_SIZE]);
            addedBuildId = image.putSection(GNU_BUILD_ID_SECTION, SHT_NOTE, address, offset, NOTE_ALIGNMENT, note);
            image.segments.add(createSegment(PT_NOTE, offset, address, note.size(), NOTE_ALIGNMENT));
        }
        return area.getEvictedSections();
    }

    private boolean fitsInTable(int segmentCount) {
        int capacity = binary.segments().size();
        return segmentCount <= capacity || (segmentCount == capacity + 1 && removeDuplicateNote());
    }

    /** GNU ld writes a {@code PT_NOTE} for the same bytes as {@code PT_GNU_PROPERTY}. */
    private boolean removeDuplicateNote() {
        int index = image.findLastSegment(PT_GNU_PROPERTY);
        if (index == NOT_FOUND) {
            return false;
        }
        ProgramHeader property = image.segments.get(index);
        return image.segments.removeIf(segment -> segment.type() == PT_NOTE
                && segment.address() == property.address()
                && segment.memorySize() == property.memorySize());
    }

    private void appendLoad() {
        long address = alignUp(getMemoryEnd(), pageSize);
        long fileEnd = image.getFileEnd();
        // Older versions of perf assume that the table is as far from the code in the file as in memory.
        ProgramHeader first = image.segments.get(image.findFirstSegment(PT_LOAD));
        long offset = address - first.address() + first.offset();
        long maxPadding = Math.min(FileChunks.MAX_PADDING, getLastLoad().alignment() + (64 << 10));
        if (offset < fileEnd || offset - fileEnd > maxPadding || offset % pageSize != 0) {
            offset = alignUp(fileEnd, pageSize);
        }
        image.segments.add(image.findLastSegment(PT_LOAD) + 1, createSegment(PT_LOAD, offset, address, 0, pageSize));
    }

    private long getMemoryEnd() {
        long end = 0;
        for (ProgramHeader segment : image.segments) {
            if (segment.type() == PT_LOAD) {
                if ((segment.address() | segment.memorySize()) >>> 61 != 0) {
                    throw createError("a segment at 0x" + Long.toHexString(segment.address()) + " is out of range");
                }
                end = Math.max(end, segment.address() + segment.memorySize());
            }
        }
        return end;
    }

    private ProgramHeader getLastLoad() {
        return image.segments.get(image.findLastSegment(PT_LOAD));
    }

    /** The error for a binary that cannot get unwind tables. */
    public BadInputException createError(String reason) {
        return new BadInputException(
                binary.path(), "cannot take a new .eh_frame: " + reason + " (--no-eh-frame leaves it out)");
    }

    /** The load address of the new {@code .eh_frame}. */
    public long framesAddress() {
        return framesAddress;
    }

    public long computeIndexAddress(long framesSize) {
        return alignUp(framesAddress + framesSize, ALIGNMENT);
    }

    /** Adds the sections to the copy of the binary, and their headers to that of its debug file. Call it once. */
    public void addTo(List<ElfEditor> copies, ByteSource frames, ByteSource index) {
        for (EditedSection section : image.sections) {
            if (!section.removed && isTable(section.header)) {
                section.rename(section.header.name() + LINKED_SUFFIX);
            }
        }
        long indexAddress = computeIndexAddress(frames.size());
        appendSection(EH_FRAME, SHT_PROGBITS, framesAddress, ALIGNMENT, frames);
        appendSection(EH_FRAME_HDR, SHT_PROGBITS, indexAddress, ALIGNMENT, index);
        image.segments.set(
                image.findLastSegment(PT_GNU_EH_FRAME),
                createSegment(PT_GNU_EH_FRAME, indexAddress - bias, indexAddress, index.size(), NOTE_ALIGNMENT));

        boolean replacesId = !keepBuildId && writeBuildId(List.of(frames, index));
        ByteSource previousIds = BuildIdNotes.encodePreviousIds(binary, replacesId);
        if (!previousIds.isEmpty()) {
            // It is allocated because llvm-strip removes the notes that are not.
            appendSection(
                    ElfNote.PREVIOUS_IDS_SECTION, SHT_NOTE, indexAddress + index.size(), NOTE_ALIGNMENT, previousIds);
        }
        while (image.segments.size() < binary.segments().size()) {
            image.segments.add(new ProgramHeader(PT_NULL, 0, 0, 0, 0, 0, 0, 0));
        }
        copies.forEach(copy -> copy.setLoadedImage(image));
    }

    /** Returns false if there is no allocated section for the id. */
    private boolean writeBuildId(List<ByteSource> tables) {
        byte[] id = BuildIdNotes.deriveId(image, tables);
        if (addedBuildId != null) {
            addedBuildId.content = BuildIdNotes.encodeId(id);
            return true;
        }
        SectionHeader header = binary.findBuildIdSection();
        for (EditedSection section : image.sections) {
            if (section.inputHeader.equals(header)) {
                section.content = BuildIdNotes.replaceId(image.getContent(section), binary, id);
                return true;
            }
        }
        return false;
    }

    private void appendSection(String name, int type, long address, long alignment, ByteSource content) {
        image.putSection(name, type, address, address - bias, alignment, content);
        long size = address + content.size() - getLastLoad().address();
        image.segments.set(image.findLastSegment(PT_LOAD), getLastLoad().withSizes(size, size));
    }

    private static ProgramHeader createSegment(int type, long offset, long address, long size, long alignment) {
        return new ProgramHeader(type, PF_R, offset, address, address, size, size, alignment);
    }
}
