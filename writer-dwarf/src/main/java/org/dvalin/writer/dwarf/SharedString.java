package org.dvalin.writer.dwarf;

/** An interned string of {@code .debug_str}, so that joining units needs no lookup. */
final class SharedString {
    static final int UNASSIGNED = -1;

    final String text;

    // Only the UnitJoiner reads and sets these.
    long offset = UNASSIGNED;
    int index = UNASSIGNED;

    SharedString(String text) {
        this.text = text;
    }
}
