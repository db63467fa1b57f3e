package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.AArch64Register.X0;
import static org.dvalin.model.AArch64Register.X19;
import static org.dvalin.model.AArch64Register.X28;
import static org.dvalin.model.AArch64Register.X29;
import static org.dvalin.model.AArch64Register.X30;

import java.util.stream.IntStream;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.RegisterRule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AArch64FrameRepairTest {
    static final int SUB_SP_32 = 0xd10083ff;
    static final int ADD_SP_32 = 0x910083ff;
    static final int STP_AT_16 = 0xa9017bfd;
    static final int LDP_AT_16 = 0xa9417bfd;
    static final int BL = 0x94000100;
    static final int NOP = 0xd503201f;
    static final int RET = 0xd65f03c0;
    private static final int TRAP = 0xffffffff;
    private static final int BR_X9 = 0xd61f0120;
    private static final int PUSH_FRAME_RECORD = 0xa9bf7bfd;
    private static final int POP_FRAME_RECORD = 0xa8c17bfd;

    private final FrameRepair repair = new FrameRepair(Architecture.AARCH64);

    private FrameDescription derive(int... words) {
        return repair.repair(Assembly.ofWords(words), 4 * words.length, null);
    }

    /** Returns the CFA offset at each instruction, negated where the return address is on the stack. */
    private int[] listStates(int... words) {
        FrameDescription frame = derive(words);
        return IntStream.range(0, words.length)
                .mapToObj(index -> frame.getStateAt(4 * index))
                .mapToInt(state ->
                        new RegisterRule.Saved(-8).equals(state.registers().get(X30))
                                ? -state.offset()
                                : state.offset())
                .toArray();
    }

    @Test
    void stateChangesAfterEachPrologueAndEpilogueInstruction() {
        int branchToSlowPath = 0xb4000080;
        int branchBack = 0x17fffffb;
        assertThat(listStates(SUB_SP_32, STP_AT_16, branchToSlowPath, LDP_AT_16, ADD_SP_32, RET, BL, NOP, branchBack))
                .containsExactly(0, 32, -32, -32, -32, 0, -32, -32, -32);
    }

    @Test
    void javaMethodPreservesOnlyTheFrameRecordAndReservedRegisters() {
        assertThat(derive(SUB_SP_32, STP_AT_16, BL, NOP, LDP_AT_16, ADD_SP_32, RET)
                        .getStateAt(8)
                        .registers())
                .containsEntry(X0, RegisterRule.Simple.LOST)
                .containsEntry(X19, RegisterRule.Simple.LOST)
                .containsEntry(X29, new RegisterRule.Saved(-16))
                .doesNotContainKey(X28);
    }

    @Test
    void largeFrameIsAllocatedInSteps() {
        int subtract4096 = 0xd14007ff;
        int add4096 = 0x914007ff;
        assertThat(listStates(
                        PUSH_FRAME_RECORD, subtract4096, SUB_SP_32, BL, add4096, ADD_SP_32, POP_FRAME_RECORD, RET))
                .containsExactly(0, -16, -4112, -4144, -4144, -48, -16, 0);
    }

    @Test
    void entryStubHasRulesForTheRegistersThatItRestores() {
        int saveX28AndX19 = 0xa9004ffc;
        int setThread = 0xaa0003fc;
        int restore = 0xa9404ffc;
        FrameDescription frame =
                derive(SUB_SP_32, STP_AT_16, saveX28AndX19, setThread, BL, restore, LDP_AT_16, ADD_SP_32, RET);
        assertThat(frame.getStateAt(8).registers()).doesNotContainKeys(X19, X28);
        assertThat(frame.getStateAt(16).registers())
                .containsEntry(X28, new RegisterRule.Saved(-32))
                .containsEntry(X19, new RegisterRule.Saved(-24));
        assertThat(frame.getStateAt(32).registers()).doesNotContainKeys(X19, X28, X29, X30);
    }

    @Test
    void paddingAfterTheLastCallIsNotAnUnknownInstruction() {
        assertThat(listStates(SUB_SP_32, STP_AT_16, BL, NOP, 0xcccccccc, 0xcccccccc))
                .containsExactly(0, 32, -32, -32, -32, -32);
    }

    @Test
    void computedJumpIntoUnrolledStoresIsProven() {
        // adr x6, ldp; sub x6, x6, x5, lsl #1; br x6; stp x9, x9, [x7, #-16]
        assertThat(listStates(
                        SUB_SP_32,
                        STP_AT_16,
                        0x100000a6,
                        0xcb0504c6,
                        0xd61f00c0,
                        NOP,
                        0xa93f24e9,
                        LDP_AT_16,
                        ADD_SP_32,
                        RET))
                .containsExactly(0, 32, -32, -32, -32, -32, -32, -32, -32, 0);
    }

    @Test
    void framelessStubKeepsTheEntryState() {
        int loadX9 = 0xf9407009;
        assertThat(listStates(loadX9, BR_X9)).containsExactly(0, 0);
    }

    @Test
    void jumpTableIsNotDecodedAsCode() {
        // adr x9, table; ldrsw x10, [x9, w1, uxtw #2]; add x9, x9, x10
        derive(
                SUB_SP_32,
                STP_AT_16,
                0x10000129,
                0xb8a1592a,
                0x8b0a0129,
                BR_X9,
                BL,
                LDP_AT_16,
                ADD_SP_32,
                RET,
                TRAP,
                -20,
                -16);
        assertThat(repair.isProven()).isTrue();
        assertThat(repair.flow().hasUnknownJump).isFalse();
        assertThat(repair.flow().targets.stream()).containsExactly(24, 28);
    }

    @Test
    void hashedJumpTableHasAKeyBeforeEachDistance() {
        // adr x9, table; ldr x10, [x9, w30, uxtw #3]; add x9, x9, x10, asr #32
        derive(
                SUB_SP_32,
                STP_AT_16,
                0x10000109,
                0xf87e592a,
                0x8b8a8129,
                BR_X9,
                NOP,
                LDP_AT_16,
                ADD_SP_32,
                RET,
                77,
                -16,
                99,
                -12);
        assertThat(repair.flow().hasUnknownJump).isFalse();
        assertThat(repair.flow().targets.stream()).containsExactly(24, 28);
    }

    @ParameterizedTest
    @CsvSource({
        "9100001f, 'mov sp, x0'",
        "cb2063ff, 'sub sp, sp, x0'",
        "043f57ff, 'addvl sp, sp, #-1'",
        "d65f03c0, 'ret without an epilogue'"
    })
    void frameIsUnprovenIfTheBodyLosesTheStackPointer(String hex, String description) {
        assertThat(derive(SUB_SP_32, STP_AT_16, Integer.parseUnsignedInt(hex, 16), LDP_AT_16, ADD_SP_32, RET))
                .as(description)
                .isNull();
    }

    @Test
    void callBeforeTheLinkRegisterIsSavedIsUnproven() {
        assertThat(derive(SUB_SP_32, BL, STP_AT_16, LDP_AT_16, ADD_SP_32, RET)).isNull();
    }

    @Test
    void signedReturnAddressIsUnproven() {
        int paciasp = 0xd503233f;
        int autiasp = 0xd50323bf;
        assertThat(derive(paciasp, SUB_SP_32, STP_AT_16, LDP_AT_16, ADD_SP_32, autiasp, RET))
                .isNull();
    }

    @Test
    void inputRuleThatStartsAfterTheFrameRecordIsWrong() {
        FrameState entry = FrameState.atEntry(Architecture.AARCH64);
        FrameDescription.Collector input = new FrameDescription.Collector();
        input.add(0, entry);
        input.add(8, entry.withHeight(32).with(X30, new RegisterRule.Saved(-8)));
        repair.repair(Assembly.ofWords(SUB_SP_32, STP_AT_16, BL), 12, input.build(12));
        assertThat(repair.firstWrongOffset()).isEqualTo(4);
    }

    @Test
    void inputWithoutARuleForTheLinkRegisterIsWrongAtACall() {
        FrameState entry = FrameState.atEntry(Architecture.AARCH64);
        FrameDescription.Collector input = new FrameDescription.Collector();
        input.add(0, entry);
        input.add(4, entry.withHeight(32));
        repair.repair(Assembly.ofWords(SUB_SP_32, STP_AT_16, BL), 12, input.build(12));
        assertThat(repair.firstWrongOffset()).isEqualTo(8);
    }

    @Test
    void truncatedInstructionIsUnproven() {
        assertThat(repair.repair(Assembly.ofWords(SUB_SP_32, STP_AT_16, BL), 10, null))
                .isNull();
    }
}
