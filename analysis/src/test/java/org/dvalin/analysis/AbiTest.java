package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.analysis.Assembly.*;

import java.util.Map;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.analysis.x86_64.X86Abi;
import org.dvalin.analysis.x86_64.X86InstructionSet;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.X64Register;
import org.junit.jupiter.api.Test;

class AbiTest {
    @Test
    void abiSelectsTheRegistersThatAPrologueSaves() {
        Abi base = X86Abi.SYSTEM_V;
        Abi savesRsi = new Abi(
                base.architecture(),
                base.registers(),
                base.generalRegisterCount(),
                base.stackPointer(),
                base.framePointer(),
                base.calleeSaved() | 1 << X64Register.RSI.ordinal(),
                base.reserved(),
                base.redZoneSize());
        assertThat(getRulesAtCall(base)).containsEntry(X64Register.RSI, RegisterRule.Simple.LOST);
        assertThat(getRulesAtCall(savesRsi)).containsEntry(X64Register.RSI, new RegisterRule.Saved(-24));
    }

    private static Map<Register, RegisterRule> getRulesAtCall(Abi abi) {
        byte[] code = Assembly.of(ALLOCATE_24, "4889742408", CALL, "488b742408", RELEASE_24, RET);
        FrameRepair repair = new FrameRepair(new X86InstructionSet(abi));
        return repair.repair(addPadding(code), code.length, null).getStateAt(9).registers();
    }
}
