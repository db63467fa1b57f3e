package org.dvalin.analysis.aarch64;

import static org.dvalin.analysis.aarch64.A64Encoding.INSTRUCTION_SIZE;

/** The instruction words of one method. */
final class A64Code {
    private byte[] bytes = {};
    private int size;

    void load(byte[] newBytes, int newSize) {
        bytes = newBytes;
        size = newSize;
    }

    int size() {
        return size;
    }

    boolean containsWord(int offset) {
        return offset >= 0 && offset <= size - INSTRUCTION_SIZE;
    }

    /** The word at {@code offset}, or 0, which is {@code udf}, if it is not entirely inside the method. */
    int readWord(int offset) {
        return containsWord(offset)
                ? bytes[offset] & 0xff
                        | (bytes[offset + 1] & 0xff) << 8
                        | (bytes[offset + 2] & 0xff) << 16
                        | bytes[offset + 3] << 24
                : 0;
    }
}
