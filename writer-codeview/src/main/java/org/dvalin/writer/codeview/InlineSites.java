package org.dvalin.writer.codeview;

/** How inlined calls are laid out under their procedure. */
public enum InlineSites {
    /**
     * Siblings with disjoint ranges. An address has at most two frames: the innermost inlined method, and the procedure
     * at the line of the outermost call. A profiler that reads only one inline level still finds the innermost method.
     */
    FLAT,
    /** A tree, as MSVC and clang write it. An address has its whole chain of frames. */
    NESTED
}
