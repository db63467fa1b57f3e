package org.dvalin.emitter;

/** How classes are split into compile units. */
public enum UnitLayout {
    /** A self-contained unit for each class, so that a debugger reads only the classes that it needs. */
    CLASS,
    /** A single unit for the whole program. Debuggers load it slowly; it exists as a baseline for comparisons. */
    SINGLE
}
