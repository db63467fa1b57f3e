package org.dvalin.writer.dwarf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.X64Register.R12;
import static org.dvalin.model.X64Register.RAX;
import static org.dvalin.model.X64Register.RBP;
import static org.dvalin.model.X64Register.RBX;
import static org.dvalin.model.X64Register.RCX;
import static org.dvalin.model.X64Register.RSP;
import static org.dvalin.model.X64Register.XMM6;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.RegisterRule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Call frame instructions (DWARF 5, 6.4.2 and 7.24). The data alignment factor is -8 unless a test states otherwise. */
class CfiEncoderTest {
    private static final FrameState ENTRY = FrameState.atEntry(Architecture.X86_64);
    private static final RegisterRule SAVED = new RegisterRule.Saved(-16);

    /** Encodes states that are {@code distance} bytes apart. */
    private static byte[] encode(boolean ehFrame, int distance, FrameState... states) {
        FrameDescription.Collector collector = new FrameDescription.Collector();
        for (int i = 0; i < states.length; i++) {
            collector.add(i * distance, states[i]);
        }
        FrameDescription frame = collector.build(states.length * distance);
        ByteSink out = new ByteSink();
        new CfiEncoder(out, ehFrame).writeInstructions(frame, CfiEncoder.computeDataAlignment(frame));
        return out.toArray();
    }

    /** Each state starts with 41, which is DW_CFA_advance_loc 1. */
    private static byte[] encode(FrameState... states) {
        return encode(false, 1, states);
    }

    @ParameterizedTest
    @CsvSource({"63, 7f", "64, 02 40", "255, 02 ff", "256, 03 0001", "65535, 03 ffff", "65536, 04 00000100"})
    void advanceTakesSmallestOfLocLoc1Loc2AndLoc4(int distance, String expected) {
        assertBytes(encode(false, distance, ENTRY, ENTRY.withHeight(16)), expected + " 0e 10");
    }

    @Test
    void cfaOffsetIsNotFactored() {
        assertBytes(encode(ENTRY, ENTRY.withHeight(200)), "41 0e c801  # DW_CFA_def_cfa_offset");
    }

    @Test
    void changesOnlyCfaRegister() {
        assertBytes(encode(ENTRY, ENTRY.withBase(RBP, 8)), "41 0d 06  # DW_CFA_def_cfa_register");
    }

    @Test
    void changesCfaRegisterAndOffset() {
        assertBytes(encode(ENTRY, ENTRY.withBase(RBP, 16)), "41 0c 06 10  # DW_CFA_def_cfa");
    }

    @Test
    void negativeCfaOffsetIsFactored() {
        assertBytes(encode(ENTRY, ENTRY.withBase(RBX, -16)), "41 12 03 02  # DW_CFA_def_cfa_sf");
    }

    @Test
    void indirectCfaIsExpressionAndIsReplacedByFullDefinition() {
        assertBytes(encode(ENTRY, ENTRY.withIndirectCfa(RSP, 32, 8), ENTRY), """
                41 0f 05        # DW_CFA_def_cfa_expression
                77 20 06 23 08  # DW_OP_breg7 32, DW_OP_deref, DW_OP_plus_uconst 8
                41 0c 07 08     # 6.4.2.2 allows neither def_cfa_offset nor def_cfa_register after an expression
                """);
    }

    @Test
    void savesAndRestoresRegister() {
        assertBytes(encode(ENTRY, ENTRY.with(RBX, SAVED), ENTRY), "41 83 02  41 c3  # DW_CFA_offset, DW_CFA_restore");
    }

    @Test
    void registerAbove63UsesExtendedForms() {
        FrameState entry = FrameState.atEntry(Architecture.AARCH64);
        assertBytes(encode(entry, entry.with(AArch64Register.V8, SAVED), entry), """
                41 11 48 02  # DW_CFA_offset_extended_sf 72
                41 06 48     # DW_CFA_restore_extended
                """);
    }

    @Test
    void slotAboveCfaUsesSignedForm() {
        assertBytes(encode(ENTRY, ENTRY.with(RBX, new RegisterRule.Saved(8))), "41 11 03 7f");
    }

    @Test
    void unalignedSlotUsesDataAlignmentOfMinusOne() {
        assertBytes(encode(ENTRY, ENTRY.with(RBX, new RegisterRule.Saved(-20))), "41 83 14");
    }

    @Test
    void encodesRulesWithoutSlot() {
        assertBytes(
                encode(
                        ENTRY,
                        ENTRY.with(RAX, RegisterRule.Simple.KEPT)
                                .with(RCX, RegisterRule.Simple.LOST)
                                .with(RBX, new RegisterRule.Moved(R12))),
                """
                41 08 00  # DW_CFA_same_value
                07 02     # DW_CFA_undefined
                09 03 0c  # DW_CFA_register
                """);
    }

    @Test
    void removedCieRuleBecomesSameValue() {
        assertBytes(encode(ENTRY.with(RBX, SAVED), ENTRY), "41 08 03  # DW_CFA_restore would return to the CIE's rule");
    }

    @Test
    void stateWithoutInstructionsExtendsNextAdvance() {
        FrameState framePointer = ENTRY.withBase(RBP, 8);
        assertBytes(encode(framePointer, framePointer.withHeight(64), ENTRY), "42 0d 07");
    }

    @Test
    void ehFrameOmitsRulesThatLibunwindRejects() {
        FrameState state = ENTRY.with(RBP, RegisterRule.Simple.LOST).with(XMM6, SAVED);
        assertBytes(encode(false, 1, ENTRY, state), "41 07 06 97 02");
        assertThat(encode(true, 1, ENTRY, state)).isEmpty();
    }
}
