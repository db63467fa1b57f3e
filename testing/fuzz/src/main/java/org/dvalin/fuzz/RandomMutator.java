package org.dvalin.fuzz;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Deterministic mutation without a fuzzer, fast enough for tests: truncates the input, or sets a few fields to boundary
 * or random values.
 */
public final class RandomMutator {
    private static final long[] BOUNDARY_VALUES = {
        0, 1, -1, -2, 0x7f, 0x80, Integer.MAX_VALUE, 1L << 31, Long.MAX_VALUE, Long.MIN_VALUE
    };

    private RandomMutator() {}

    public static byte[] mutate(byte[] original, SplittableRandom random) {
        if (random.nextInt(32) == 0) {
            return Arrays.copyOf(original, random.nextInt(original.length));
        }
        byte[] bytes = original.clone();
        for (int remaining = 1 + random.nextInt(3); remaining > 0; remaining--) {
            int size = random.nextBoolean() ? 1 : 1 << random.nextInt(4);
            int offset = random.nextInt(bytes.length) & (random.nextBoolean() ? -size : -1);
            long value = switch (random.nextInt(4)) {
                case 0 -> BOUNDARY_VALUES[random.nextInt(BOUNDARY_VALUES.length)];
                case 1 -> random.nextLong();
                case 2 -> bytes[offset] + random.nextInt(-4, 5);
                default -> bytes[random.nextInt(bytes.length)];
            };
            for (int i = 0; i < size && offset + i < bytes.length; i++) {
                bytes[offset + i] = (byte) (value >> 8 * i);
            }
        }
        return bytes;
    }
}
