package org.dvalin.unwind;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AddressSpaceTest {
    @Test
    void laterMappingReplacesEarlierWithoutModifyingOldGenerations() {
        Random random = new Random(1);
        CodeModule[] expected = new CodeModule[200];
        AddressSpace space = AddressSpace.EMPTY;
        for (int round = 0; round < 1000; round++) {
            int start = random.nextInt(170);
            int end = start + 1 + random.nextInt(random.nextBoolean() ? 4 : 30);
            CodeModule module = random.nextInt(3) == 0 ? null : CodeModule.of(round, null);
            AddressSpace next = module == null ? space.unload(start, end) : space.load(start, end, module);
            assertThat(LongStream.range(0, 200).mapToObj(space::moduleAt).toArray())
                    .isEqualTo(expected);
            Arrays.fill(expected, start, end, module);
            space = next;
        }
    }
}
