package org.dvalin.writer.elf.frame;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import org.junit.jupiter.api.Test;

/** {@code .eh_frame_hdr} (LSB 10.6.2). */
class EhFrameIndexTest {
    private final EhFrameIndex index = new EhFrameIndex();

    @Test
    void headerPointsToEhFrame() {
        assertBytes(index.encode(0x3000, 0x2000).toArray(), """
                01        # version
                1b 03 3b  # encodings: pcrel | sdata4, udata4, datarel | sdata4
                fcefffff  # eh_frame_ptr: 0x2000 - 0x3004
                00000000  # fde_count
                """);
    }

    @Test
    void tableIsSortedByCodeAddressAndRelativeToHeader() {
        index.add(0x4000, 0x2018);
        index.add(0x1000, 0x2040);
        assertBytes(index.encode(0x3000, 0x2000).toArray(), """
                01 1b 03 3b fcefffff 02000000
                00e0ffff 40f0ffff  # -0x2000, -0xfc0
                00100000 18f0ffff  # 0x1000, -0xfe8
                """);
    }

    @Test
    void acceptsLargestSigned32BitDistance() {
        index.add(0x7fff_ffffL, 0x20);
        assertBytes(index.encode(0, 0x20).toArray(), "01 1b 03 3b 1c000000 01000000 ffffff7f 20000000");
    }

    @Test
    void rejectsLargerDistance() {
        index.add(0x8000_0000L, 0x20);
        assertThatThrownBy(() -> index.encode(0, 0x20))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("0x80000000");
    }
}
