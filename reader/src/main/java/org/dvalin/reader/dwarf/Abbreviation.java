package org.dvalin.reader.dwarf;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An abbreviation declaration: a tag, and the name and form of each attribute (DWARF 5 section 7.5.3). */
public final class Abbreviation {
    /** The abbreviation of the null entry that terminates a list of children. */
    static final Abbreviation NULL_ENTRY = new Abbreviation(0, false, new int[0], new int[0], new long[0]);

    private static final int STANDARD_ATTRIBUTES = 0x90;

    final int[] forms;
    final long[] constants;
    /** The total size of the attribute values with 64-bit addresses and 32-bit offsets, or -1 if it varies. */
    final int fixedSize;

    private final int tag;
    private final boolean hasChildren;
    private final int[] attributes;
    private final byte[] indexByAttribute = new byte[STANDARD_ATTRIBUTES];
    private @Nullable Object checkedBy;

    Abbreviation(int tag, boolean hasChildren, int[] attributes, int[] forms, long[] constants) {
        this.tag = tag;
        this.hasChildren = hasChildren;
        this.attributes = attributes;
        this.forms = forms;
        this.constants = constants;
        int size = 0;
        for (int form : forms) {
            size = size < 0 || Forms.getDefaultSize(form) < 0 ? -1 : size + Forms.getDefaultSize(form);
        }
        fixedSize = size;
        Arrays.fill(indexByAttribute, (byte) -1);
        for (int index = attributes.length - 1; index >= 0; index--) {
            if (attributes[index] >= 0 && attributes[index] < STANDARD_ATTRIBUTES) {
                indexByAttribute[attributes[index]] = (byte) index;
            }
        }
    }

    public int tag() {
        return tag;
    }

    public boolean hasChildren() {
        return hasChildren;
    }

    public int attributeCount() {
        return attributes.length;
    }

    public int attribute(int index) {
        return attributes[index];
    }

    /** Returns the index of {@code attribute}, or -1. */
    public int findAttributeIndex(int attribute) {
        if (attribute < STANDARD_ATTRIBUTES) {
            return indexByAttribute[attribute];
        }
        for (int index = 0; index < attributes.length; index++) {
            if (attributes[index] == attribute) {
                return index;
            }
        }
        return -1;
    }

    /** Whether {@code validator} was the last to accept this abbreviation, so that it need not check each DIE. */
    public boolean wasCheckedBy(Object validator) {
        return checkedBy == validator;
    }

    public void markCheckedBy(Object validator) {
        checkedBy = validator;
    }
}
