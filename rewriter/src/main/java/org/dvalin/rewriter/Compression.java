package org.dvalin.rewriter;

/** The compression of a rewritten image's debug sections. */
public enum Compression {
    /** The same compression as the input's {@code .debug_info}. */
    AS_INPUT,
    NONE,
    /** Supported by every tool. */
    ZLIB,
    /** Smaller and faster than zlib; requires gdb 13, LLVM 16, elfutils 0.189 or later. */
    ZSTD
}
