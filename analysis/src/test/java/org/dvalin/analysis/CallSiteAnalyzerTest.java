package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.analysis.AArch64FrameRepairTest.BL;
import static org.dvalin.analysis.AArch64FrameRepairTest.NOP;
import static org.dvalin.analysis.AArch64FrameRepairTest.STP_AT_16;
import static org.dvalin.analysis.AArch64FrameRepairTest.SUB_SP_32;

import java.util.HexFormat;
import java.util.stream.IntStream;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.Architecture;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.X64Register;
import org.junit.jupiter.api.Test;

class CallSiteAnalyzerTest {
    /** {@code sub rsp, 24; call r11; nop; call rel32; nop; add rsp, 24; ret}. */
    private static final byte[] X64_CODE =
            HexFormat.of().parseHex("4883ec18" + "41ffd3" + "90" + "e800010000" + "90" + "4883c418c3");

    private static CallSiteAnalyzer.Result analyze(
            Architecture architecture, byte[] code, int frameSize, int... returnOffsets) {
        CallSiteAnalyzer analyzer = new CallSiteAnalyzer(architecture);
        System.arraycopy(code, 0, analyzer.getBuffer(code.length), 0, code.length);
        return analyzer.analyze(code.length, frameSize, returnOffsets);
    }

    @Test
    void callOffsetsIncludePrefixesAndExcludeOtherInstructions() {
        CallSiteAnalyzer.Result result = analyze(Architecture.X86_64, X64_CODE, 32, 4, 7, 11, 13);

        assertThat(result.callOffsets()).containsExactly(CallSiteAnalyzer.NO_CALL, 4, CallSiteAnalyzer.NO_CALL, 8);
        assertThat(result.frame().getStateAt(8).offset()).isEqualTo(32);
        assertThat(result.entrySize()).isEqualTo(4);
    }

    @Test
    void frameThatContradictsRecordedSizeHasNoCaller() {
        CallSiteAnalyzer.Result result = analyze(Architecture.X86_64, X64_CODE, 48, 7);

        assertThat(result.isProven()).isFalse();
        assertThat(result.frame().getStateAt(4).registers()).containsEntry(X64Register.RIP, RegisterRule.Simple.LOST);
    }

    @Test
    void unprovenCodeHasRecordedFrameAtCallsAndNoCallerElsewhere() {
        // sub rsp, 24; call; nop; mov rsp, rax; nop; call; nop; int3
        byte[] code =
                HexFormat.of().parseHex("4883ec18" + "e800010000" + "90" + "4889c4" + "90" + "e800010000" + "90cc");

        CallSiteAnalyzer.Result result = analyze(Architecture.X86_64, code, 32, 9, 19);

        assertThat(result.isProven()).isFalse();
        assertThat(IntStream.of(4, 13, 18)
                        .mapToObj(offset ->
                                result.frame().getStateAt(offset).registers().get(X64Register.RIP)))
                .containsExactly(new RegisterRule.Saved(-8), RegisterRule.Simple.LOST, new RegisterRule.Saved(-8));
        assertThat(result.frame().getStateAt(18).offset()).isEqualTo(32);
    }

    @Test
    void jumpTableMayHave64BitEntries() {
        // sub rsp, 24; lea rax, [table]; add rax, [rax + 8 * rsi]; jmp rax; call; nop; add rsp, 24; ret; table
        String dispatch = "4883ec18" + "488d0511000000" + "480304f0" + "ffe0";
        byte[] code = HexFormat.of()
                .parseHex(dispatch + "e800010000" + "90" + "4883c418c3" + "f5ffffffffffffff" + "fbffffffffffffff");

        CallSiteAnalyzer.Result result = analyze(Architecture.X86_64, code, 32, 22);

        assertThat(result.isProven()).isTrue();
        assertThat(result.callOffsets()).containsExactly(17);
    }

    @Test
    void unprovenAArch64CodeHasRecordedFrameAtCallsAndNoCallerElsewhere() {
        int moveSpFromX0 = 0x9100001f;
        byte[] code = Assembly.ofWords(SUB_SP_32, STP_AT_16, moveSpFromX0, NOP, BL, NOP, NOP);
        CallSiteAnalyzer.Result result = analyze(Architecture.AARCH64, code, 32, 20);
        assertThat(result.isProven()).isFalse();
        assertThat(result.callOffsets()).containsExactly(16);
        assertThat(IntStream.of(12, 16, 24)
                        .mapToObj(offset ->
                                result.frame().getStateAt(offset).registers().get(AArch64Register.X30)))
                .containsExactly(RegisterRule.Simple.LOST, new RegisterRule.Saved(-8), RegisterRule.Simple.LOST);
    }
}
