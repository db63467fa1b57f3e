package org.dvalin.model;

/** The location of the caller's value of a register (DWARF 5 section 6.4.1). */
public sealed interface RegisterRule {
    /** The value is in memory at the CFA plus {@code offset}. */
    record Saved(int offset) implements RegisterRule {
        // Handwritten because a record's generated methods are slow to link on first use.
        @Override
        public boolean equals(Object other) {
            return other instanceof Saved that && offset == that.offset;
        }

        @Override
        public int hashCode() {
            return offset;
        }
    }

    /** The value is in the register {@code to}. */
    record Moved(Register to) implements RegisterRule {}

    /** The rules that have no operand. */
    enum Simple implements RegisterRule {
        /** DWARF's "same value": the register is unmodified, even if the calling convention makes it caller-saved. */
        KEPT,
        /** DWARF's "undefined": the value is unrecoverable. For the return address, this marks the outermost frame. */
        LOST
    }
}
