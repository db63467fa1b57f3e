package org.dvalin.reader.metadata;

import java.util.Objects;
import java.util.stream.IntStream;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Architecture;

/** The address range of the compiled Java code, which is not that of a section. */
record CodeRange(long start, int size) {
    private static final int SAMPLE_SIZE = 1000;

    /** Some entries mark a frame anchor before a call to C, and so follow no call. */
    private static final int MIN_CALL_PERCENT = 90;

    private static final int MAX_CALL_LENGTH = 7;

    /**
     * Reads the range from the {@code ImageCodeInfo}, in which the size is the first word just above the offset of the
     * last entry, and the start is the word before it.
     *
     * @param objectAddress the virtual address of the {@code ImageCodeInfo}
     * @throws BadInputException if the entries do not describe the machine code of that range
     */
    static CodeRange find(ObjectFile file, ImageHeap heap, int object, long objectAddress, EntryTable entries) {
        int sizeOffset = HeapLayout.findOffset(Long.BYTES, HeapLayout.MAX_FIELD_OFFSET, offset -> {
            long size = heap.readLong(object, offset);
            return offset > Long.BYTES
                    && size > entries.getLastOffset()
                    && size <= Math.min(Integer.MAX_VALUE, entries.getLastOffset() + 2L * EntryTable.CHUNK_SIZE);
        });
        if (sizeOffset < 0) {
            throw new BadInputException(
                    file.path(),
                    "the code entries end at offset 0x" + Integer.toHexString(entries.getLastOffset())
                            + ", which is not the end of the code");
        }
        CodeRange range = new CodeRange(
                file.readPointer(objectAddress + sizeOffset - Long.BYTES), heap.readInt(object, sizeOffset));
        ObjectFile.Segment segment = file.findSegment(range.start, range.size);
        if (segment == null || !segment.isExecutable() || range.start < 0 || range.start + range.size < 0) {
            throw new BadInputException(
                    file.path(), "the code at 0x" + Long.toHexString(range.start) + " is in no executable segment");
        }
        range.requireCalls(file, entries);
        return range;
    }

    /** Checks that evenly spaced call sites follow call instructions, which fails for any wrong start address. */
    private void requireCalls(ObjectFile file, EntryTable entries) {
        ByteSource code = Objects.requireNonNull(file.getBytesAt(start, size));
        byte[] before = new byte[MAX_CALL_LENGTH];
        int siteCount = 0;
        int callCount = 0;
        for (int site = 0; site < entries.siteOffsets.size(); site += entries.siteOffsets.size() / SAMPLE_SIZE + 1) {
            int offset = entries.siteOffsets.getInt(site);
            if (!entries.deoptimizationSites.get(site) && offset >= before.length) {
                code.read(offset - before.length, before, 0, before.length);
                siteCount++;
                callCount += endsWithCall(file.architecture(), before) ? 1 : 0;
            }
        }
        if (siteCount == 0 || 100 * callCount < MIN_CALL_PERCENT * siteCount) {
            throw new BadInputException(
                    file.path(),
                    "the entries do not match the machine code: " + callCount + " of " + siteCount
                            + " sampled call sites follow a call");
        }
    }

    private static boolean endsWithCall(Architecture architecture, byte[] bytes) {
        int end = bytes.length;
        if (architecture == Architecture.AARCH64) {
            // BL or BLR (Arm ARM, C6.2).
            return (bytes[end - 1] & 0xfc) == 0x94 || (bytes[end - 1] == (byte) 0xd6 && bytes[end - 2] == 0x3f);
        }
        // E8 with a 32-bit displacement, or FF /2 (Intel SDM, volume 2, CALL).
        return bytes[end - 5] == (byte) 0xe8
                || IntStream.rangeClosed(0, end - 2)
                        .anyMatch(i -> bytes[i] == (byte) 0xff && (bytes[i + 1] & 0x38) == 0x10);
    }
}
