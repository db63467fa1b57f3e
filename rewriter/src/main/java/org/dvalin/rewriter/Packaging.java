package org.dvalin.rewriter;

/** The file that receives a rewritten image's debug info. */
public enum Packaging {
    /** The same packaging as the input: one file, or a pair. */
    AS_INPUT,
    /** {@code OUT.debug}, which the binary references by debug link and build id. */
    SPLIT,
    /** The binary itself. */
    JOINED
}
