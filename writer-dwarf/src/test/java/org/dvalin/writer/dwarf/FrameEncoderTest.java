package org.dvalin.writer.dwarf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.util.Arrays;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.junit.jupiter.api.Test;

/** CIEs and FDEs of {@code .debug_frame} (DWARF 5, 6.4.1) and {@code .eh_frame} (LSB 10.6.1). */
class FrameEncoderTest {
    private static final FrameState ENTRY = FrameState.atEntry(Architecture.X86_64);

    /** Returns the frame of 16 bytes of code that allocates 32 bytes in its first 4. */
    private static FrameDescription createFrame(FrameState initial) {
        FrameDescription.Collector collector = new FrameDescription.Collector();
        collector.add(0, initial);
        collector.add(4, initial.withHeight(initial.height() + 32));
        return collector.build(16);
    }

    private static FrameEncoder addFde(FrameEncoder encoder, Address address) {
        return encoder.add(address, 16, createFrame(ENTRY));
    }

    @Test
    void debugFrameHasAbsoluteReferences() {
        assertBytes(
                addFde(FrameEncoder.debugFrame(), Address.of(0x401000))
                        .resolveAddresses(0x80)
                        .bytes()
                        .toArray(),
                """
                14000000 ffffffff 01 00  # length, CIE_id, version, no augmentation
                01 78 10                 # code alignment 1, data alignment -8, return address column 16
                0c 07 08 90 01 00*6      # CFA = rsp + 8; rip at CFA - 8; DW_CFA_nop up to the address size
                1c000000 80000000        # length; the CIE's offset in the section
                0010400000000000 1000000000000000
                44 0e 28 00*5
                """);
    }

    @Test
    void ehFrameHasRelativeReferences() {
        assertBytes(
                addFde(FrameEncoder.ehFrame(), Address.of(0x1000))
                        .resolveAddresses(0x2000)
                        .bytes()
                        .toArray(),
                """
                14000000 00000000 01 'zR' 00
                01 78 10
                01 1b                # augmentation data: DW_EH_PE_pcrel | DW_EH_PE_sdata4
                0c 07 08 90 01 0000
                10000000 1c000000    # length; the distance from this field back to the CIE
                e0efffff 10000000    # 0x1000 - 0x2020; the size of the code
                00 44 0e 28          # no augmentation data
                """);
    }

    @Test
    void aarch64CieNamesLinkRegister() {
        FrameDescription frame = createFrame(FrameState.atEntry(Architecture.AARCH64));
        byte[] table =
                FrameEncoder.debugFrame().add(Address.of(0), 16, frame).bytes().toArray();
        assertBytes(Arrays.copyOf(table, 16), "0c000000 ffffffff 01 00 01 78 1e  0c 1f 00  # x30; CFA = sp");
    }

    @Test
    void equalInitialStatesShareCie() {
        FrameEncoder encoder = addFde(FrameEncoder.ehFrame(), Address.of(0));
        encoder.add(Address.of(16), 16, createFrame(ENTRY.withHeight(16)));
        addFde(encoder, Address.of(32));
        // A CIE has 24 bytes, and an FDE 20.
        assertThat(encoder.fdes())
                .extracting(FrameEncoder.Fde::offset, FrameEncoder.Fde::cie)
                .containsExactly(tuple(24, 0), tuple(68, 44), tuple(88, 0));
    }

    @Test
    void ehFrameRejectsCodeBeyondSigned32Bits() {
        FrameEncoder encoder = addFde(FrameEncoder.ehFrame(), Address.of(0x8000_0020L));
        assertBytes(Arrays.copyOfRange(encoder.resolveAddresses(1).bytes().toArray(), 32, 36), "ffffff7f");
        assertThatThrownBy(() -> encoder.resolveAddresses(0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("0x80000020");
    }

    @Test
    void linkedTableRejectsSymbol() {
        FrameEncoder encoder = addFde(FrameEncoder.debugFrame(), Address.symbol("unresolved"));
        assertThatThrownBy(() -> encoder.resolveAddresses(0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("unresolved");
    }
}
