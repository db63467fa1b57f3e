package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.analysis.Assembly.*;
import static org.dvalin.model.X64Register.*;

import java.util.Random;
import java.util.StringJoiner;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.RegisterRule;
import org.junit.jupiter.api.Test;

class FrameRepairTest {
    private static final FrameState ENTRY = FrameState.atEntry(Architecture.X86_64);

    private final FrameRepair repair = new FrameRepair(Architecture.X86_64);

    @Test
    void restoresBodyCfaAfterEpilogue() {
        FrameDescription frame = repair(ALLOCATE_24, "7405", RELEASE_24, RET, CALL, RELEASE_24, RET);
        assertThat(formatCfaRules(frame)).isEqualTo("0 RSP+8, 4 RSP+32, 10 RSP+8, 11 RSP+32, 20 RSP+8");
        assertThat(repair.firstWrongOffset()).isEqualTo(4);
        assertThat(repair.isProven()).isTrue();
    }

    @Test
    void javaMethodPreservesOnlyHeapBaseAndThreadRegister() {
        FrameState state = repair(ALLOCATE_24, CALL, RELEASE_24, RET).getStateAt(4);
        assertThat(state.registers()).doesNotContainKeys(R14, R15, RSP);
        assertThat(state.registers()).extractingByKeys(RBX, RBP, RDI, XMM0).containsOnly(RegisterRule.Simple.LOST);
    }

    @Test
    void framePointerIsSavedBetweenPushAndPop() {
        FrameDescription frame = repair("55", "488bec", ALLOCATE_24, CALL, RELEASE_24, "5d", RET);
        assertThat(formatCfaRules(frame)).isEqualTo("0 RSP+8, 1 RSP+16, 8 RSP+40, 17 RSP+16, 18 RSP+8");
        assertThat(frame.getStateAt(17).registers()).containsEntry(RBP, new RegisterRule.Saved(-16));
        assertThat(frame.getStateAt(18).registers()).doesNotContainKey(RBP);
    }

    @Test
    void doesNotDecodeJumpTableAsCode() {
        // The table's entries are 0x50 and 0x51, which would decode as pushes.
        String dispatch = "488d3d09000000" + "48630c87" + "4801cf" + "ffe7";
        String table = "50000000" + "51000000" + "cc".repeat(0x48);
        FrameDescription frame = repair(ALLOCATE_24, "83e001", dispatch, table, "90", RELEASE_24, RET);
        assertThat(formatCfaRules(frame)).isEqualTo("0 RSP+8, 4 RSP+32, 108 RSP+8");
        assertThat(repair.isProven()).isTrue();
    }

    @Test
    void exceptionHandlerInheritsCallSiteFrame() {
        FrameDescription frame = repair(ALLOCATE_24, CALL, RELEASE_24, RET, "51", "59", RELEASE_24, RET);
        assertThat(formatCfaRules(frame))
                .isEqualTo("0 RSP+8, 4 RSP+32, 13 RSP+8, 14 RSP+32, 15 RSP+40, 16 RSP+32, 20 RSP+8");
    }

    @Test
    void entryStubSavesCalleeSavedRegisters() {
        String saveR14 = "4c89742410";
        String loadR14 = "4c8b742410";
        FrameDescription frame = repair("55", ALLOCATE_24, saveR14, "4c8b37", loadR14, RELEASE_24, "5d", RET);
        assertThat(frame.getStateAt(5).registers()).doesNotContainKeys(R14, RBX);
        assertThat(frame.getStateAt(13).registers())
                .containsEntry(R14, new RegisterRule.Saved(-24))
                .doesNotContainKey(RBX);
        assertThat(frame.getStateAt(22).registers()).doesNotContainKey(R14);
    }

    @Test
    void alignedStackComputesCfaFromRegisterOrSlot() {
        // mov rax, rsp; and rsp, -32; mov [rsp + 8], rax; xor eax, eax; mov rsp, [rsp + 8]
        FrameDescription frame = repair("4889e0", "4883e4e0", "4889442408", "31c0", "488b642408", RET);
        assertThat(formatCfaRules(frame)).isEqualTo("0 RSP+8, 7 RAX+8, 14 [RSP+8]+8, 19 RSP+8");
        assertThat(repair.isProven()).isTrue();
    }

    @Test
    void retainsInputRuleWhereAnalysisIsInconclusive() {
        // mov rsp, rsi switches to another stack.
        byte[] code = Assembly.of(ALLOCATE_24, "4889f4", CALL);
        FrameDescription.Collector inputFrame = new FrameDescription.Collector();
        inputFrame.add(0, ENTRY);
        inputFrame.add(4, ENTRY.withHeight(64));
        assertThat(formatCfaRules(repair.repair(code, code.length, inputFrame.build(code.length))))
                .isEqualTo("0 RSP+8, 4 RSP+32, 7 RSP+64");
        assertThat(repair.isProven()).isFalse();
        assertThat(repair.repair(code, code.length, null)).isNull();
    }

    @Test
    void conflictingCfaOffsetsLeaveFrameUnproven() {
        assertThat(formatCfaRules(repair("7401", "51", RET))).isEqualTo("0 RSP+8");
        assertThat(repair.isProven()).isFalse();
    }

    @Test
    void returnsFrameForArbitraryBytes() {
        String[] encodings = {
            ALLOCATE_24,
            RELEASE_24,
            CALL,
            RET,
            "55",
            "5d",
            "90",
            "7402",
            "ebfa",
            "e9",
            "ffe7",
            "488bec",
            "4883e4e0",
            "488d3d0900000048630c874801cfffe7",
            "00000000",
            "f0ffffff",
            "cc",
            "6690",
            "c9",
            "48895c2408"
        };
        Random random = new Random(4);
        for (int iteration = 0; iteration < 50_000; iteration++) {
            StringBuilder code = new StringBuilder();
            for (int i = random.nextInt(12); i >= 0; i--) {
                code.append(
                        random.nextInt(8) == 0
                                ? "%02x".formatted(random.nextInt(256))
                                : encodings[random.nextInt(encodings.length)]);
            }
            assertThat(repair(code.toString()).offset(0)).as("%s", code).isZero();
        }
    }

    private FrameDescription repair(String... instructions) {
        byte[] code = Assembly.of(instructions);
        FrameDescription.Collector inputFrame = new FrameDescription.Collector();
        inputFrame.add(0, ENTRY);
        try {
            return repair.repair(Assembly.addPadding(code), code.length, inputFrame.build(code.length));
        } catch (RuntimeException e) {
            throw new AssertionError(String.join("", instructions), e);
        }
    }

    private static String formatCfaRules(FrameDescription frame) {
        StringJoiner text = new StringJoiner(", ");
        String last = "";
        for (int i = 0; i < frame.count(); i++) {
            FrameState state = frame.state(i);
            String base = state.slot() == FrameState.DIRECT
                    ? state.base().name()
                    : "[" + state.base() + "+" + state.slot() + "]";
            String rule = base + "+" + state.offset();
            if (!rule.equals(last)) {
                text.add(frame.offset(i) + " " + rule);
            }
            last = rule;
        }
        return text.toString();
    }
}
