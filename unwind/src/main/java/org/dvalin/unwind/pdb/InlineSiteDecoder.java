package org.dvalin.unwind.pdb;

import static org.dvalin.formats.pe.CodeView.*;

import org.dvalin.formats.io.Cursor;
import org.dvalin.unwind.pdb.PdbModule.Line;
import org.jspecify.annotations.Nullable;

/** Interprets the binary annotations of an {@code S_INLINESITE} (cvinfo.h), which encode its ranges and lines. */
final class InlineSiteDecoder {
    /** Tests a row, whose offsets are relative to the start of the procedure. */
    interface RowPredicate {
        boolean test(long start, long end, Line line);
    }

    private InlineSiteDecoder() {}

    /**
     * Returns the line of the first row that {@code predicate} accepts, or null.
     *
     * @param start where the inlined function begins in its source
     */
    static @Nullable Line findRow(Cursor annotations, Line start, RowPredicate predicate) {
        long file = start.file();
        int line = start.number();
        long offset = 0;
        // The row that starts at the offset. It extends to the next row unless it has an explicit length.
        Line openRow = null;
        while (annotations.hasMore()) {
            int operation = (int) readCompressed(annotations);
            if (operation == 0) {
                break;
            }
            long operand = readCompressed(annotations);
            long advance = 0;
            switch (operation) {
                case BA_OP_ChangeFile -> file = operand;
                case BA_OP_ChangeLineOffset -> line += decodeSigned(operand);
                case BA_OP_ChangeCodeOffset, BA_OP_ChangeCodeLength -> advance = operand;
                case BA_OP_ChangeCodeLengthAndCodeOffset -> advance = readCompressed(annotations);
                case BA_OP_ChangeCodeOffsetAndLineOffset -> {
                    advance = operand & 0xf;
                    line += decodeSigned(operand >> 4);
                }
                default -> {}
            }
            if (openRow != null && advance > 0 && predicate.test(offset, offset + advance, openRow)) {
                return openRow;
            }
            offset += advance;
            switch (operation) {
                case BA_OP_ChangeCodeOffset, BA_OP_ChangeCodeOffsetAndLineOffset -> openRow = new Line(file, line);
                case BA_OP_ChangeCodeLength -> openRow = null;
                case BA_OP_ChangeCodeLengthAndCodeOffset -> {
                    if (predicate.test(offset, offset + operand, new Line(file, line))) {
                        return new Line(file, line);
                    }
                    openRow = null;
                }
                default -> {}
            }
        }
        return null;
    }

    /** A big-endian number whose leading bits encode its length ({@code CVUncompressData} in cvinfo.h). */
    private static long readCompressed(Cursor in) {
        int first = in.u8();
        if (first < 0x80) {
            return first;
        }
        long value = (first & 0x3fL) << 8 | in.u8();
        return first < 0xc0 ? value : (value & 0x1fff) << 16 | in.u8() << 8 | in.u8();
    }

    private static int decodeSigned(long value) {
        return (int) ((value & 1) == 0 ? value >> 1 : -(value >> 1));
    }
}
