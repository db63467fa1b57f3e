package org.dvalin.analysis;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;

/** Machine code written as a hexadecimal string for each instruction. */
final class Assembly {
    static final String ALLOCATE_24 = "4883ec18";
    static final String RELEASE_24 = "4883c418";
    static final String CALL = "e800000000";
    static final String RET = "c3";

    private Assembly() {}

    static byte[] of(String... instructions) {
        return HexFormat.of().parseHex(String.join("", instructions));
    }

    /** AArch64 code, from a word for each instruction. */
    static byte[] ofWords(int... words) {
        ByteBuffer code = ByteBuffer.allocate(Integer.BYTES * words.length).order(ByteOrder.LITTLE_ENDIAN);
        code.asIntBuffer().put(words);
        return code.array();
    }

    /** Appends padding to the code, as {@link CodeRefiner} does. */
    static byte[] addPadding(byte[] code) {
        return Arrays.copyOf(code, code.length + 16);
    }
}
