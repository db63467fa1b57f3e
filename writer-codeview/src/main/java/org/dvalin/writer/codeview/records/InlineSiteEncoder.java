package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.Arrays;
import org.dvalin.formats.io.ByteSink;

/**
 * Builds one {@code S_INLINESITE} record, whose binary annotations encode its ranges and lines. An instance is reused
 * and has its own array, because a program has millions of sites and rows.
 *
 * <p>A run of code starts with {@code ChangeLineOffset}, even by 0, and {@code ChangeCodeOffset}, and ends with {@code
 * ChangeCodeLength}. With any shorter start sequence, LLVM and lldb report the line of the previous run.
 */
final class InlineSiteEncoder {
    /** Three operations for a row, one to end its run, and padding. */
    private static final int MAX_BYTES_PER_ROW = 24;

    private static final int MAX_ANNOTATION_SIZE = RecordSink.MAX_RECORD_SIZE - 64;

    private byte[] annotations = new byte[2 * MAX_BYTES_PER_ROW];
    private int size;
    private boolean inRun;
    private int inlinee;
    private int first;
    private int offset;
    private int file;
    private int line;

    boolean isEmpty() {
        return size == 0;
    }

    /** Whether the record's other fields and one more row might not fit. */
    boolean isFull() {
        return size > MAX_ANNOTATION_SIZE;
    }

    /** Sets the function id, and the file and line that the first row is relative to. */
    void start(int id, int firstOffset, int fileId, int declaredLine) {
        inlinee = id;
        first = firstOffset;
        offset = 0;
        file = fileId;
        line = declaredLine;
    }

    void addRow(int position, int fileId, int newLine) {
        if (annotations.length - size < MAX_BYTES_PER_ROW) {
            annotations = Arrays.copyOf(annotations, 2 * annotations.length);
        }
        if (fileId != file) {
            writeAnnotation(BA_OP_ChangeFile, fileId);
            file = fileId;
        }
        int lineDelta = newLine >= line ? (newLine - line) << 1 : (line - newLine) << 1 | 1;
        if (inRun && position - offset <= 0xf && lineDelta < 0x400) {
            writeAnnotation(BA_OP_ChangeCodeOffsetAndLineOffset, lineDelta << 4 | (position - offset));
        } else {
            writeAnnotation(BA_OP_ChangeLineOffset, lineDelta);
            writeAnnotation(BA_OP_ChangeCodeOffset, position - offset);
        }
        inRun = true;
        offset = position;
        line = newLine;
    }

    void endRun(int position) {
        if (inRun) {
            writeAnnotation(BA_OP_ChangeCodeLength, position - offset);
            offset = position;
            inRun = false;
        }
    }

    /**
     * An operand is a big-endian number of 1, 2 or 4 bytes whose leading bits encode its length ({@code CVCompressData}
     * in cvinfo.h).
     */
    private void writeAnnotation(int operation, int operand) {
        byte[] bytes = annotations;
        int position = size;
        bytes[position++] = (byte) operation;
        if (operand >= 0x4000) {
            bytes[position++] = (byte) (operand >> 24 | 0xc0);
            bytes[position++] = (byte) (operand >> 16);
            bytes[position++] = (byte) (operand >> 8);
        } else if (operand >= 0x80) {
            bytes[position++] = (byte) (operand >> 8 | 0x80);
        }
        bytes[position++] = (byte) operand;
        size = position;
    }

    /** The lowest offset of its code. */
    int startOffset() {
        return first;
    }

    /** The exclusive end offset of its code, once the last run has ended. */
    int endOffset() {
        return offset;
    }

    /** Writes the record with {@code pEnd} set to 0, and resets this encoder. */
    void drainTo(ByteSink out, int parent) {
        annotations[size] = annotations[size + 1] = annotations[size + 2] = 0;
        int padded = (size + 3) & -4;
        out.u32(S_INLINESITE << 16 | (padded + 14)).u32(parent).u32(0).u32(inlinee);
        out.bytes(annotations, 0, padded);
        size = 0;
    }
}
