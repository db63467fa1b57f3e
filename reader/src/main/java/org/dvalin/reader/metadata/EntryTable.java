package org.dvalin.reader.metadata;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.Objects;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * The decoded code entries: where each method starts, its frame size, and its call sites. Offsets are relative to the
 * start of the code.
 *
 * <p>An entry is a flag byte, the distance to the next entry (0 ends the table), and up to four fields. The flags are
 * four 2-bit codes, lowest first, that select the width of the frame size, the handler offset, the reference map and
 * the frame list. From GraalVM 25.1, a marker can precede the distance, and the flags then follow it.
 */
final class EntryTable {
    static final int NO_FRAMES = -1;

    /** Every multiple of this offset has an entry. */
    static final int CHUNK_SIZE = 256;

    private static final int[] SIGNED_WIDTHS = {0, 1, 2, 4};
    private static final int[] REFERENCE_MAP_WIDTHS = {0, 0, 2, 4};
    private static final int DEOPTIMIZATION_ENTRY = 1;
    private static final int DEFAULT_FRAME = 3;
    private static final int METHOD_START = 1;
    private static final int FRAME_SIZE_FLAGS = 7;

    // One element for each method.
    final IntArrayList methodOffsets = new IntArrayList();
    final IntArrayList frameSizes = new IntArrayList();
    final IntArrayList defaultFrames = new IntArrayList();
    final IntArrayList firstSites = new IntArrayList();

    // One element for each call site.
    final IntArrayList siteOffsets = new IntArrayList();
    final IntArrayList siteFrames = new IntArrayList();

    /** The call sites that are deoptimization entries, which need not follow a call. */
    final BitSet deoptimizationSites = new BitSet();

    private final PackedReader in;
    private final @Nullable PackedReader chunkDefaults;
    private final boolean hasDeoptimizationByte;
    private int offset;

    /** How an extended entry stores the offset of its frame list. */
    private enum Extension {
        /** As in a basic entry. */
        PLAIN,
        /** As in a basic entry, followed by 4 more bytes. */
        PLAIN_WITH_WORD,
        /** As in a basic entry if the flags have a frame code, else it is the chunk's default. */
        PLAIN_OR_DEFAULT,
        DEFAULT,
        DEFAULT_PLUS_BYTE,
        DEFAULT_PLUS_SHORT;

        /** No basic entry has these flags, so the markers of GraalVM 25.1 and of 25.3 need not be distinguished. */
        static @Nullable Extension of(int marker) {
            return switch (marker) {
                case 0x0f -> PLAIN;
                case 0x1f -> PLAIN_WITH_WORD;
                case 0xfd -> PLAIN_OR_DEFAULT;
                case 0x2f -> DEFAULT;
                case 0x3f, 0xfe -> DEFAULT_PLUS_BYTE;
                case 0x4f, 0xff -> DEFAULT_PLUS_SHORT;
                default -> null;
            };
        }
    }

    private EntryTable(ByteSource entries, @Nullable ByteSource chunkDefaults, boolean hasDeoptimizationByte) {
        in = new PackedReader(entries);
        this.chunkDefaults = chunkDefaults == null ? null : new PackedReader(chunkDefaults);
        this.hasDeoptimizationByte = hasDeoptimizationByte;
        for (int distance = readEntry(); distance != 0; distance = readEntry()) {
            if (offset % CHUNK_SIZE + distance > CHUNK_SIZE || offset + distance < 0) {
                throw in.createError(
                        "no entry for the code offset 0x" + Integer.toHexString((offset | CHUNK_SIZE - 1) + 1));
            }
            offset += distance;
        }
        if (in.hasMore()) {
            throw in.createError("data follows the last entry");
        }
    }

    /** Decodes the table. With run-time compilation, GraalVM 25 adds a byte to deoptimization entries and no flag for it. */
    static EntryTable decode(ByteSource entries, @Nullable ByteSource chunkDefaults) {
        try {
            return new EntryTable(entries, chunkDefaults, false);
        } catch (BadInputException withoutByte) {
            try {
                return new EntryTable(entries, chunkDefaults, true);
            } catch (BadInputException withByte) {
                throw withoutByte;
            }
        }
    }

    int getLastOffset() {
        return offset;
    }

    /** Returns the index after the last call site of {@code method}. */
    int getSiteEnd(int method) {
        return method + 1 < firstSites.size() ? firstSites.getInt(method + 1) : siteOffsets.size();
    }

    /** Reads one entry and returns the distance to the next. */
    private int readEntry() {
        int flags = in.readByte();
        int distance = in.readByte();
        Extension extension = chunkDefaults == null ? null : Extension.of(flags);
        flags = extension == null ? flags : in.readByte();
        int frameSize = in.readFixed(SIGNED_WIDTHS[flags & 3]);
        in.readFixed(SIGNED_WIDTHS[flags >> 2 & 3]);
        int referenceMapCode = flags >> 4 & 3;
        in.readFixed(REFERENCE_MAP_WIDTHS[referenceMapCode]);
        int frameCode = flags >> 6;
        int frames = readFrameOffset(extension == null ? Extension.PLAIN : extension, frameCode);
        if (frameCode == DEOPTIMIZATION_ENTRY && hasDeoptimizationByte) {
            in.readByte();
        }
        boolean isDefault = frameCode == DEFAULT_FRAME || (frameCode == 0 && referenceMapCode == 0);
        if (frameSize < 0 || (offset == 0 && (frameSize & METHOD_START) == 0)) {
            throw in.createError(
                    "invalid frame size " + frameSize + " at the code offset 0x" + Integer.toHexString(offset));
        }
        if ((frameSize & METHOD_START) != 0) {
            methodOffsets.add(offset);
            frameSizes.add(frameSize & ~FRAME_SIZE_FLAGS);
            defaultFrames.add(isDefault ? frames : NO_FRAMES);
            firstSites.add(siteOffsets.size());
        } else if (frames != NO_FRAMES && !isDefault) {
            deoptimizationSites.set(siteOffsets.size(), frameCode == DEOPTIMIZATION_ENTRY);
            siteOffsets.add(offset);
            siteFrames.add(frames);
        }
        return distance;
    }

    private int readFrameOffset(Extension extension, int frameCode) {
        int frames = switch (extension) {
            case PLAIN, PLAIN_WITH_WORD -> frameCode == 0 ? NO_FRAMES : in.readFixed(Integer.BYTES);
            case PLAIN_OR_DEFAULT -> frameCode == 0 ? readChunkDefault() : in.readFixed(Integer.BYTES);
            case DEFAULT -> readChunkDefault();
            case DEFAULT_PLUS_BYTE -> readChunkDefault() + in.readFixed(Byte.BYTES);
            case DEFAULT_PLUS_SHORT -> readChunkDefault() + in.readFixed(Short.BYTES);
        };
        in.readFixed(extension == Extension.PLAIN_WITH_WORD ? Integer.BYTES : 0);
        return frames;
    }

    private int readChunkDefault() {
        PackedReader defaults = Objects.requireNonNull(chunkDefaults);
        defaults.seek(offset / CHUNK_SIZE * (long) Integer.BYTES);
        return defaults.readFixed(Integer.BYTES);
    }
}
