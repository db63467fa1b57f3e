package org.dvalin.analysis;

/**
 * Numbers everything that can hold a value, so that the data flow compares ints. A register is its index in the ABI. A
 * stack slot is its first byte, so that overlap is a subtraction. A constant is negative.
 */
final class Storage {
    static final int NONE = Integer.MIN_VALUE;
    static final int FIRST_SLOT = Long.SIZE;
    static final int SLOT_COUNT = 1 << 29;

    private static final int CFA = FIRST_SLOT + SLOT_COUNT / 2;

    private Storage() {}

    /** The slot at {@code cfaOffset} from the canonical frame address, or {@link #NONE} if no frame is that large. */
    static int ofSlot(long cfaOffset) {
        return cfaOffset > -SLOT_COUNT / 2 && cfaOffset < SLOT_COUNT / 2 ? (int) (CFA + cfaOffset) : NONE;
    }

    static int getCfaOffset(int slot) {
        return slot - CFA;
    }

    /** The constant whose location is that of the input's live range number {@code range}. */
    static int ofConstant(int range) {
        return -1 - range;
    }

    static int getConstantRange(int constant) {
        return -1 - constant;
    }

    static boolean isRegister(int storage) {
        return storage >= 0 && storage < FIRST_SLOT;
    }

    static boolean isSlot(int storage) {
        return storage >= FIRST_SLOT;
    }

    /** One bit for the word that a slot starts in, if that is among the 64 words below the CFA; otherwise 0. */
    static long getWordBit(int slot) {
        int word = CFA - 1 - slot >> 3;
        return isSlot(slot) && word >= 0 && word < Long.SIZE ? 1L << word : 0;
    }
}
