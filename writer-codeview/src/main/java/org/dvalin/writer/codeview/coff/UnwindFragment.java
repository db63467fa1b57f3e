package org.dvalin.writer.codeview.coff;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.model.Code;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.X64Register;

/**
 * The part of a method that one {@code RUNTIME_FUNCTION} entry covers.
 *
 * <p>An entry describes one prologue and one body, and the unwinder recognizes a standard epilogue by its instructions.
 * Any other frame change, such as a push in the body or a check between the last pop and the return, starts another
 * entry that describes the complete frame at that offset.
 */
record UnwindFragment(int start, int end, PrologueEncoder prologue) {
    /** The fragments that cover the code; none for a leaf, or if its frame is not described. */
    static List<UnwindFragment> of(Code code) {
        FrameDescription frame = code.frame();
        if (frame == null) {
            return List.of();
        }
        WindowsFrameLayout[] layouts = WindowsFrameLayout.of(frame, code.method());
        boolean[] inEpilogue = findEpilogues(frame, layouts, code.size());
        int[] units = computeFrameUnits(layouts);
        List<UnwindFragment> fragments = new ArrayList<>();
        boolean leaf = true;
        for (int i = 0; i < layouts.length; ) {
            int start = frame.offset(i);
            PrologueEncoder prologue = new PrologueEncoder(layouts[i], units[i]);
            // A prologue cannot extend across an epilogue.
            boolean extensible = true;
            for (i++; i < layouts.length; i++) {
                if (inEpilogue[i] || layouts[i].hasSameUnwindRules(prologue.layout())) {
                    extensible &= !inEpilogue[i];
                } else if (!extensible || !prologue.tryExtend(frame.offset(i) - start, layouts[i], units[i])) {
                    break;
                }
            }
            leaf &= prologue.layout().hasSameUnwindRules(WindowsFrameLayout.ENTRY);
            fragments.add(new UnwindFragment(start, i < layouts.length ? frame.offset(i) : code.size(), prologue));
        }
        return leaf ? List.of() : fragments;
    }

    /**
     * Marks the states that are followed only by pops and a return. The model has no instructions, so they are inferred
     * from their lengths: one byte without a frame is a return, and a pop takes one byte, or two for r8 to r15.
     */
    private static boolean[] findEpilogues(FrameDescription frame, WindowsFrameLayout[] layouts, int size) {
        boolean[] inEpilogue = new boolean[layouts.length];
        for (int i = layouts.length - 1; i > 0; i--) {
            boolean last = i == layouts.length - 1;
            int length = (last ? size : frame.offset(i + 1)) - frame.offset(i);
            if (layouts[i].equals(WindowsFrameLayout.ENTRY)) {
                inEpilogue[i] = length == 1;
            } else if (!last && inEpilogue[i + 1]) {
                X64Register popped = layouts[i].findPushedRegister(layouts[i + 1]);
                inEpilogue[i] = popped != null && length == (popped.compareTo(X64Register.R8) < 0 ? 1 : 2);
            }
        }
        // A state reached by growing the frame is a body, however short.
        for (int i = 1; i < layouts.length; i++) {
            inEpilogue[i] &=
                    inEpilogue[i - 1] || layouts[i].height() < layouts[i - 1].height() || layouts[i - 1].height() < 0;
        }
        return inEpilogue;
    }

    /**
     * For each state, the maximum depth of save slots below the frame pointer until that pointer changes, in 16-byte
     * units.
     */
    private static int[] computeFrameUnits(WindowsFrameLayout[] layouts) {
        int[] units = new int[layouts.length];
        for (int i = layouts.length - 1; i >= 0; i--) {
            if (layouts[i].hasFramePointer()) {
                boolean sameFramePointer = i + 1 < layouts.length
                        && layouts[i + 1].base() == layouts[i].base()
                        && layouts[i + 1].offset() == layouts[i].offset();
                units[i] = Math.max(layouts[i].computeFrameUnits(), sameFramePointer ? units[i + 1] : 0);
            }
        }
        return units;
    }
}
