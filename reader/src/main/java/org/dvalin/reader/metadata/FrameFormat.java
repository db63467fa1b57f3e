package org.dvalin.reader.metadata;

/** The versions of the frame table, named for the GraalVM release that introduced each. */
enum FrameFormat {
    /** Class, name, line. */
    V22_3,
    /** Class, name, line, method id. */
    V23_0,
    /** Class, name, line, bytecode index, method id. */
    V23_1,
    /** Index in the method table, line, bytecode index. */
    V24_1
}
