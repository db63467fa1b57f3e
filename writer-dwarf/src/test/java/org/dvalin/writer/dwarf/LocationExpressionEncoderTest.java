package org.dvalin.writer.dwarf;

import static org.dvalin.model.X64Register.R14;
import static org.dvalin.model.X64Register.RAX;
import static org.dvalin.model.X64Register.RBP;
import static org.dvalin.model.X64Register.RBX;
import static org.dvalin.model.X64Register.RCX;
import static org.dvalin.model.X64Register.RSP;
import static org.dvalin.model.X64Register.XMM15;
import static org.dvalin.model.X64Register.XMM16;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import org.dvalin.model.AArch64Register;
import org.dvalin.model.Address;
import org.dvalin.model.Location;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.X64Register;
import org.junit.jupiter.api.Test;

/** Location descriptions (DWARF 5, 2.5 and 2.6), with the opcodes of 7.7.1 and the register numbers of the psABIs. */
class LocationExpressionEncoderTest {
    private final LocationExpressionEncoder linked =
            new LocationExpressionEncoder(DwarfFixtures.createLinkedAddresses(), null);

    private void assertExpression(Location location, String expected) {
        assertBytes(linked.encodeLocation(location).toArray(), expected);
    }

    @Test
    void registerBelow32IsInOpcode() {
        assertExpression(Location.register(RCX), "52  # DW_OP_reg2");
        assertExpression(Location.register(X64Register.XMM14), "6f  # DW_OP_reg31");
    }

    @Test
    void registerFrom32IsOperand() {
        assertExpression(Location.register(XMM15), "90 20  # DW_OP_regx 32");
        assertExpression(Location.register(AArch64Register.V0), "90 40");
    }

    @Test
    void memoryOffsetIsSigned() {
        assertExpression(Location.memory(RSP, 64), "77 c000  # DW_OP_breg7; bit 6 is the sign, so 64 takes two bytes");
        assertExpression(Location.memory(RBP, -64), "76 40");
    }

    @Test
    void baseRegisterFrom32IsOperand() {
        assertExpression(Location.memory(XMM16, 1), "92 43 01  # DW_OP_bregx 67, 1");
    }

    @Test
    void frameSlotIsRelativeToCfa() {
        assertBytes(linked.encodeFrameBase().toArray(), "9c  # DW_OP_call_frame_cfa");
        assertExpression(Location.frame(-129), "91 ff7e  # DW_OP_fbreg");
    }

    @Test
    void linkedAddressIsResolved() {
        assertExpression(Location.at(Address.symbol("data").plus(0x18)), "03 1810400000000000  # DW_OP_addr");
    }

    @Test
    void relocatableAddressIsIndexed() {
        LocationExpressionEncoder relocatable =
                new LocationExpressionEncoder(DwarfFixtures.createRelocatableAddresses(), null);
        assertBytes(relocatable.encodeLocation(Location.at(Address.symbol("a"))).toArray(), "a1 00  # DW_OP_addrx");
        assertBytes(relocatable.encodeLocation(Location.at(Address.symbol("b"))).toArray(), "a1 01");
        assertBytes(relocatable.encodeLocation(Location.at(Address.symbol("a"))).toArray(), "a1 00");
    }

    @Test
    void constantHasItsExactSize() {
        assertExpression(Location.constant(-2, 2), "9e 02 feff  # DW_OP_implicit_value");
        assertExpression(Location.constant(Double.doubleToLongBits(1), 8), "9e 08 000000000000f03f");
    }

    @Test
    void computedValueEndsInStackValue() {
        assertExpression(new Location.RegisterPlus(R14, 0x1200), "7e 8024 9f  # DW_OP_breg14, DW_OP_stack_value");
        assertExpression(new Location.AddressOf(Address.of(0x20)), "03 2000000000000000 9f");
    }

    @Test
    void compressedReferenceInRegisterIsMaskedAndKeepsNull() {
        assertExpression(new Location.Decoded(Location.register(RAX), new ReferenceEncoding(4, R14, 0, 3)), """
                70 00           # DW_OP_breg0 0
                0c ffffffff 1a  # DW_OP_const4u, DW_OP_and
                12 30 29        # DW_OP_dup, DW_OP_lit0, DW_OP_eq
                28 0500         # DW_OP_bra over the next 5 bytes
                33 24           # DW_OP_lit3, DW_OP_shl
                7e 00 22        # DW_OP_breg14 0, DW_OP_plus
                9f
                """);
    }

    @Test
    void compressedReferenceInFrameIsLoadedWithItsSize() {
        assertExpression(new Location.Decoded(Location.frame(-16), new ReferenceEncoding(4, R14, 0, 0)), """
                91 70 94 04       # DW_OP_fbreg -16, DW_OP_deref_size 4
                12 30 29 28 0300
                7e 00 22 9f
                """);
    }

    @Test
    void fullWidthReferenceIsNotMasked() {
        assertExpression(
                new Location.Decoded(Location.register(RBX), ReferenceEncoding.relativeTo(R14)),
                "73 00  12 30 29 28 0300  7e 00 22  9f");
    }

    @Test
    void dataLocationRemovesTagBitsBeforeShifting() {
        assertBytes(
                linked.encodeDataLocation(new ReferenceEncoding(4, R14, 5, 3)).toArray(), """
                97     # DW_OP_push_object_address
                35 25  # DW_OP_lit5, DW_OP_shr
                33 24  # DW_OP_lit3, DW_OP_shl
                7e 00 22
                """);
    }
}
