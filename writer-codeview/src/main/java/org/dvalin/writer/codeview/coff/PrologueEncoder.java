package org.dvalin.writer.codeview.coff;

import static org.dvalin.formats.pe.Pe.*;
import static org.dvalin.writer.codeview.coff.WindowsFrameLayout.FRAME_UNIT;
import static org.dvalin.writer.codeview.coff.WindowsFrameLayout.MAX_FRAME_UNITS;
import static org.dvalin.writer.codeview.coff.WindowsFrameLayout.WORD_SIZE;

import it.unimi.dsi.fastutil.shorts.ShortArrayList;
import java.util.Map;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.X64Register;
import org.dvalin.writer.codeview.records.WindowsRegisters;

/**
 * The unwind codes of one function table entry: the frame that exists at its start, and the prologue that extends it
 * (x64 exception handling, {@code UNWIND_CODE}).
 */
final class PrologueEncoder {
    private static final int VERSION = 1;
    private static final int MAX_OFFSET = 0xff;
    /** Leaves enough of the 255 slots to save every register in one more step. */
    private static final int MAX_SLOTS = 150;

    private static final int MAX_SMALL_ALLOCATION = 128;

    /** In table order, which is the reverse of code order. */
    private final ShortArrayList codes = new ShortArrayList();

    private WindowsFrameLayout layout;
    private int size;
    private int frameUnits;
    /** The CFA minus the frame base that save offsets are relative to. */
    private int depth;
    /** Save offsets are relative to the final frame base, so the frame cannot grow after the first save. */
    private boolean hasSaves;

    /**
     * Starts with the layout {@code first}. With a frame pointer, slots may be up to {@code units} times 16 bytes below
     * it.
     */
    PrologueEncoder(WindowsFrameLayout first, int units) {
        layout = WindowsFrameLayout.ENTRY;
        frameUnits = first.hasFramePointer() ? units : 0;
        depth = WORD_SIZE;
        addAllocation(first.offset() + FRAME_UNIT * frameUnits);
        // Saves are unwound last, so the frame pointer still has this frame's value when the stack pointer is restored
        // from it.
        addSaves(first);
        if (first.hasFramePointer()) {
            addUnwindCode(UWOP_SET_FPREG, 0);
        }
        layout = first;
    }

    WindowsFrameLayout layout() {
        return layout;
    }

    /**
     * Appends the transition to {@code next} at {@code offset} from the entry's start. Returns false if a prologue
     * cannot represent it.
     */
    boolean tryExtend(int offset, WindowsFrameLayout next, int units) {
        if (offset > MAX_OFFSET
                || codes.size() > MAX_SLOTS
                || !next.containsSlotsOf(layout)
                || !canExtendTo(next, units)) {
            return false;
        }
        size = offset;
        X64Register pushed =
                layout.hasFramePointer() || next.hasFramePointer() ? null : next.findPushedRegister(layout);
        if (pushed != null) {
            addUnwindCode(UWOP_PUSH_NONVOL, WindowsRegisters.getEncoding(pushed));
            depth += WORD_SIZE;
        } else if (next.hasFramePointer() && !layout.hasFramePointer()) {
            frameUnits = computeFrameUnits(next, units);
            addAllocation(next.offset() + FRAME_UNIT * frameUnits);
            addUnwindCode(UWOP_SET_FPREG, 0);
        } else {
            if (!next.hasFramePointer()) {
                addAllocation(next.offset());
            }
            addSaves(next);
        }
        layout = next;
        return true;
    }

    private boolean canExtendTo(WindowsFrameLayout next, int units) {
        if (layout.hasFramePointer()) {
            // Wine computes the frame base once and Windows at each code, so the frame pointer must be saved before it
            // is set.
            X64Register base = (X64Register) layout.base();
            return next.base() == base
                    && next.offset() == layout.offset()
                    && next.computeFrameUnits() <= frameUnits
                    && next.slots().containsKey(base) == layout.slots().containsKey(base);
        }
        if (next.hasFramePointer()) {
            return !hasSaves
                    && next.slots().equals(layout.slots())
                    && computeFrameUnits(next, units) <= MAX_FRAME_UNITS;
        }
        return next.offset() == layout.offset() || (next.offset() > layout.offset() && !hasSaves);
    }

    private int computeFrameUnits(WindowsFrameLayout next, int minUnits) {
        return Math.max(minUnits, (depth - next.offset() + FRAME_UNIT - 1) / FRAME_UNIT);
    }

    private void addAllocation(int newDepth) {
        int bytes = newDepth - depth;
        depth = newDepth;
        if (bytes > MAX_SMALL_ALLOCATION) {
            addUnwindCode(UWOP_ALLOC_LARGE, addOperand(bytes, WORD_SIZE) ? 0 : 1);
        } else if (bytes > 0) {
            addUnwindCode(UWOP_ALLOC_SMALL, bytes / WORD_SIZE - 1);
        }
    }

    private void addSaves(WindowsFrameLayout next) {
        for (Map.Entry<X64Register, Integer> slot : next.slots().entrySet()) {
            X64Register register = slot.getKey();
            if (!layout.slots().containsKey(register)) {
                boolean general = WindowsRegisters.isGeneral(register);
                boolean near = addOperand(depth + slot.getValue(), general ? WORD_SIZE : 2 * WORD_SIZE);
                int nearCode = general ? UWOP_SAVE_NONVOL : UWOP_SAVE_XMM128;
                int farCode = general ? UWOP_SAVE_NONVOL_FAR : UWOP_SAVE_XMM128_FAR;
                addUnwindCode(near ? nearCode : farCode, WindowsRegisters.getEncoding(register));
                hasSaves = true;
            }
        }
    }

    /**
     * Adds {@code value / scale} in one slot and returns true if it fits; otherwise adds the unscaled value in two
     * slots.
     */
    private boolean addOperand(int value, int scale) {
        boolean near = value % scale == 0 && value / scale <= 0xffff;
        if (!near) {
            codes.add(0, (short) (value >>> 16));
        }
        codes.add(0, (short) (near ? value / scale : value));
        return near;
    }

    private void addUnwindCode(int operation, int info) {
        codes.add(0, (short) (size | operation << 8 | info << 12));
    }

    /**
     * Writes the {@code UNWIND_INFO}. If {@code chained}, the caller must append the primary {@code RUNTIME_FUNCTION}.
     */
    void writeTo(ByteSink out, boolean chained) {
        out.u8(VERSION | (chained ? UNW_FLAG_CHAININFO : UNW_FLAG_NHANDLER) << 3);
        out.u8(size).u8(codes.size());
        out.u8(layout.hasFramePointer() ? WindowsRegisters.getEncoding(layout.base()) | frameUnits << 4 : 0);
        codes.forEach(code -> out.u16(code));
        out.align(4);
    }
}
