package org.dvalin.reader.metadata;

import java.util.Arrays;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.CodeBuilder;

/** Decodes the inline stack of a call site, innermost frame first, into arrays that it reuses. For one thread. */
final class FrameListDecoder {
    static final int MAX_FRAMES = CodeBuilder.MAX_INLINE_DEPTH;

    /** Before GraalVM 24.1, a method key packs the class index, the name index and the method id. */
    static final int KEY_FIELD_BITS = 21;

    private static final int LONG_FORM = -1;
    private static final int NO_SUCCESSOR = -1;
    private static final int MAX_VALUES = 1 << 20;

    private final PackedReader in;
    private final FrameFormat format;
    private long[] methodKeys = new long[16];
    private int[] lines = new int[16];
    private int[] bytecodeIndexes = new int[16];
    private int count;
    private long successor;
    private long valueCount;

    FrameListDecoder(ByteSource frames, FrameFormat format) {
        in = new PackedReader(frames);
        this.format = format;
    }

    /** Decodes the list at {@code offset} and returns its number of frames, which is at least 1. */
    int decode(int offset) {
        count = 0;
        in.seek(offset);
        if (in.readSigned() == LONG_FORM) {
            readLongForm();
        } else {
            readShortForm(offset);
        }
        if (count == 0) {
            throw in.createError("an empty frame list");
        }
        return count;
    }

    long getMethodKey(int frame) {
        return methodKeys[frame];
    }

    /** Returns the line, or 0 if it is unknown or the method is native. */
    int getLine(int frame) {
        return lines[frame];
    }

    /** Returns the bytecode index, or -1 if it is unknown. */
    int getBytecodeIndex(int frame) {
        return bytecodeIndexes[frame];
    }

    /** Returns the number of local values that were skipped in all lists so far. */
    long getValueCount() {
        return valueCount;
    }

    private void readShortForm(int offset) {
        int next = offset;
        successor = NO_SUCCESSOR;
        boolean isLast = false;
        while (!isLast) {
            boolean isInList = successor == NO_SUCCESSOR;
            in.seek(isInList ? next : successor);
            long first = in.readSigned();
            if (first < LONG_FORM) {
                // A reference to a frame that several lists share.
                next = isInList ? in.getPosition() : next;
                in.seek(-first - 2);
                isLast = readShortFrame(in.readSigned());
            } else {
                isLast = readShortFrame(first);
                next = isInList ? in.getPosition() : next;
            }
        }
    }

    /** Returns whether the frame is the last. A negative name or bytecode index announces the offset of a successor. */
    private boolean readShortFrame(long first) {
        long key;
        long line;
        long bytecodeIndex;
        long flagged;
        if (format == FrameFormat.V24_1) {
            key = first;
            line = in.readSigned();
            flagged = in.readSigned();
            bytecodeIndex = flagged < 0 ? ~flagged : flagged;
        } else {
            flagged = in.readSigned();
            line = in.readSigned();
            bytecodeIndex = format == FrameFormat.V23_1 ? in.readUnsigned() : 0;
            key = packKey(first, flagged < 0 ? ~flagged : flagged);
        }
        successor = flagged < 0 ? in.readSigned() : NO_SUCCESSOR;
        addFrame(key, Math.abs(line) - (format == FrameFormat.V22_3 ? 2 : 3), bytecodeIndex);
        return line < 0;
    }

    /** The form for deoptimization and stack introspection, which also has the values of locals. */
    private void readLongForm() {
        boolean hasBytecodeIndex = format.compareTo(FrameFormat.V23_1) >= 0;
        int terminator = hasBytecodeIndex ? 3 : 1;
        for (long bytecodeIndex = in.readUnsigned(); bytecodeIndex != terminator; bytecodeIndex = in.readUnsigned()) {
            // The counts of locks, locals and stack slots, and the deoptimization target.
            for (int i = 0; i < 4; i++) {
                in.readUnsigned();
            }
            skipValues();
            for (int virtualObjects = count == 0 ? in.readIndex() : 0; virtualObjects > 0; virtualObjects--) {
                skipValues();
            }
            long first = in.readSigned();
            long name = format == FrameFormat.V24_1 ? 0 : in.readSigned();
            long line = in.readSigned();
            addFrame(
                    format == FrameFormat.V24_1 ? first : packKey(first, name),
                    line,
                    hasBytecodeIndex ? bytecodeIndex : 0);
        }
    }

    private void skipValues() {
        int values = in.readIndex();
        if (values > MAX_VALUES) {
            throw in.createError("a frame has " + values + " values");
        }
        valueCount += values + 1;
        for (int i = 0; i < values; i++) {
            int type = in.readByte() & 7;
            if (type != 0 && type != 5) {
                in.readUnsigned();
            }
        }
    }

    /** Reads the method id, if the format has one. */
    private long packKey(long classIndex, long nameIndex) {
        if ((classIndex | nameIndex) >>> KEY_FIELD_BITS != 0) {
            throw in.createError("class index " + classIndex + " or name index " + nameIndex + " is out of range");
        }
        long methodId = format == FrameFormat.V22_3 ? 0 : in.readUnsigned() & (1L << KEY_FIELD_BITS) - 1;
        return (methodId << KEY_FIELD_BITS | classIndex) << KEY_FIELD_BITS | nameIndex;
    }

    private void addFrame(long methodKey, long line, long encodedBytecodeIndex) {
        if (count == MAX_FRAMES) {
            throw in.createError("a frame list is longer than the limit of " + MAX_FRAMES);
        }
        if (count == lines.length) {
            methodKeys = Arrays.copyOf(methodKeys, 2 * count);
            lines = Arrays.copyOf(lines, 2 * count);
            bytecodeIndexes = Arrays.copyOf(bytecodeIndexes, 2 * count);
        }
        // A class file stores both numbers in 16 bits.
        long bytecodeIndex = (encodedBytecodeIndex >> 2) - 4;
        methodKeys[count] = methodKey;
        lines[count] = line > 0 && line <= 0xffff ? (int) line : 0;
        bytecodeIndexes[count++] = bytecodeIndex >= 0 && bytecodeIndex <= 0xffff ? (int) bytecodeIndex : -1;
    }
}
