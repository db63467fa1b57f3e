package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.analysis.AArch64FrameRepairTest.ADD_SP_32;
import static org.dvalin.analysis.AArch64FrameRepairTest.BL;
import static org.dvalin.analysis.AArch64FrameRepairTest.LDP_AT_16;
import static org.dvalin.analysis.AArch64FrameRepairTest.NOP;
import static org.dvalin.analysis.AArch64FrameRepairTest.RET;
import static org.dvalin.analysis.AArch64FrameRepairTest.STP_AT_16;
import static org.dvalin.analysis.AArch64FrameRepairTest.SUB_SP_32;
import static org.dvalin.model.AArch64Register.X1;
import static org.dvalin.model.AArch64Register.X2;

import java.util.List;
import java.util.stream.IntStream;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Scopes;
import org.dvalin.model.Target;
import org.junit.jupiter.api.Test;

/** In each case the input has the parameter in x1 throughout the method, as GraalVM writes a single position. */
class AArch64RefinerTest {
    private static final int INCREMENT_W1 = 0x11000421;
    private static final int MOV_W2_W1 = 0x2a0103e2;
    private static final int SPILL_W1_AT_8 = 0xb9000be1;
    private static final Location IN_X1 = Location.register(X1);
    private static final Location IN_SLOT = Location.frame(-24);

    private int prologueEnd;
    private List<Location> locations;

    private static Location findLocation(LiveRanges ranges, int offset) {
        return IntStream.range(0, ranges.count())
                .filter(range -> ranges.start(range) <= offset && offset < ranges.end(range))
                .mapToObj(ranges::location)
                .findFirst()
                .orElse(null);
    }

    private void refine(int... body) {
        byte[] bytes = Assembly.ofWords(IntStream.concat(IntStream.of(SUB_SP_32, STP_AT_16), IntStream.of(body))
                .toArray());
        CodeRefiner refiner = new CodeRefiner(new CodeRefiner.MachineCode() {
            @Override
            public boolean read(CodeColumns code, byte[] buffer) {
                System.arraycopy(bytes, 0, buffer, 0, bytes.length);
                return true;
            }

            @Override
            public Architecture getArchitecture() {
                return Architecture.AARCH64;
            }
        });
        ProgramBuilder program = Program.builder(Target.LINUX_AARCH64);
        ClassRef owner = program.defineClass("C", c -> c.source("C.java"));
        Method method = program.defineMethod(owner, "m", m -> m.line(1).parameter("count", Primitive.INT));
        program.refineCode(code -> {
            code.liveRanges().add(Scopes.ROOT, 0, 0, bytes.length, IN_X1);
            FrameDescription.Collector input = new FrameDescription.Collector();
            input.add(0, FrameState.atEntry(Architecture.AARCH64));
            input.add(8, FrameState.atEntry(Architecture.AARCH64).withHeight(32));
            code.setFrame(input.build(bytes.length));
            refiner.accept(code);
            prologueEnd = code.prologueEnd();
            locations = IntStream.range(0, body.length)
                    .mapToObj(index -> findLocation(code.liveRanges(), 8 + 4 * index))
                    .toList();
        });
        program.code(method, Address.symbol("m"), bytes.length, code -> code.line(0, code.root(), 1));
        program.build();
    }

    @Test
    void valueIsFollowedThroughACopyUntilItIsOverwritten() {
        int clearW2 = 0x2a1f03e2;
        refine(MOV_W2_W1, INCREMENT_W1, clearW2, LDP_AT_16, ADD_SP_32, RET);
        assertThat(locations).containsExactly(IN_X1, IN_X1, Location.register(X2), null, null, null);
    }

    @Test
    void spilledValueEndsAtAPairStoreThatCoversItsSlot() {
        int reloadW3 = 0xb9400be3;
        int storeZeroPairAt0 = 0xa9007fff;
        refine(SPILL_W1_AT_8, INCREMENT_W1, storeZeroPairAt0, reloadW3, LDP_AT_16, ADD_SP_32, RET);
        assertThat(locations).containsExactly(IN_X1, IN_X1, IN_SLOT, null, null, null, null);
    }

    @Test
    void unknownInstructionEndsRegisterAndSlotLocations() {
        int reloadW3 = 0xb9400be3;
        int sveStore = 0xe400e000;
        refine(SPILL_W1_AT_8, sveStore, reloadW3, LDP_AT_16, ADD_SP_32, RET);
        assertThat(locations).containsExactly(IN_X1, IN_X1, null, null, null, null);
    }

    @Test
    void prologueEndsAfterTheFrameRecordIsStored() {
        // ldr x0, [x28, #8]; cmp sp, x0; b.ls to the call
        refine(0xf9400780, 0xeb2063ff, 0x54000089, LDP_AT_16, ADD_SP_32, RET, BL, NOP);
        assertThat(prologueEnd).isEqualTo(8);
    }
}
