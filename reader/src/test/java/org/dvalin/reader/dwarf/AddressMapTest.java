package org.dvalin.reader.dwarf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AddressMapTest {
    @Test
    void mapsAddressToLastCoveringRange() {
        Random random = new Random(3);
        AddressMap.Builder builder = new AddressMap.Builder();
        for (int round = 0; round < 500; round++) {
            int[] expected = new int[60];
            Arrays.fill(expected, AddressMap.NONE);
            for (int remaining = random.nextInt(12); remaining > 0; remaining--) {
                int start = random.nextInt(40);
                int end = start + random.nextInt(20);
                int value = random.nextInt(5);
                builder.add(start, end, value);
                Arrays.fill(expected, start, end, value);
            }
            int[] actual = new int[expected.length];
            Arrays.setAll(actual, builder.build()::get);
            assertThat(actual).isEqualTo(expected);
        }
    }
}
