package org.dvalin.reader.dwarf;

import java.util.function.LongConsumer;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.dwarf.OperationDecoder;
import org.dvalin.formats.io.Cursor;

/** Finds the operands of an expression that are offsets in {@code .debug_info} (DWARF 5, 7.7.1). */
public final class ExpressionReferences {
    private ExpressionReferences() {}

    /** Decodes up to the cursor's limit, and passes each such operand to {@code consumer} with the cursor just past it. */
    public static void scanReferences(Cursor in, DwarfUnit unit, LongConsumer consumer) {
        OperationDecoder decoder = new OperationDecoder().start(in, unit.addressSize(), getReferenceSize(unit));
        for (long start = in.position(); decoder.next(); start = in.position()) {
            if (decoder.getKind() == OperationDecoder.UNKNOWN) {
                throw in.error("cannot move a unit that uses " + Dwarf.formatConstant("DW_OP_", decoder.getOpcode()));
            }
            if (decoder.hasDieReference()) {
                long end = in.position();
                in.seek(start + 1 + getReferenceSize(unit));
                consumer.accept(decoder.getOperand());
                in.seek(end);
            }
        }
    }

    public static int getReferenceSize(DwarfUnit unit) {
        return unit.version() == 2 ? unit.addressSize() : unit.offsetSize();
    }
}
