package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.analysis.Assembly.*;
import static org.dvalin.model.X64Register.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.junit.jupiter.api.Test;

/** Each case gives positions as GraalVM does: the locations of one hold up to the next, whatever the code does. */
class LocationRepairTest {
    private static final String MARKER = "90";
    private static final String JAVA_CALL = CALL + "90";
    /** The displacement selects the kind of callee. */
    private static final String THROWING_CALL = "e800001000" + "90";

    private static final String RUNTIME_CALL = "e800002000" + "90";
    private static final String TEST_EAX = "85c0";
    private static final String IMUL_ESI = "6bf607";
    private static final String INC_ESI = "ffc6";
    private static final String MOV_EAX_ESI = "8bc6";
    private static final String SPILL_ESI_8 = "89742408";
    private static final String SPILL_RDI_16 = "48897c2410";
    private static final String RELOAD_RDI_16 = "488b7c2410";
    private static final Location IN_RSI = Location.register(RSI);
    private static final Location AT_8 = Location.memory(RSP, 8);
    private static final Location AT_16 = Location.memory(RSP, 16);

    private record Position(int line, Map<String, Location> locations, String code) {}

    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
    private final ClassRef owner = program.defineClass("C", c -> c.source("C.java"));
    private final Method method = program.defineMethod(
            owner,
            "m",
            m -> m.line(1)
                    .receiver()
                    .parameter("count", Primitive.INT)
                    .local("total", Primitive.LONG)
                    .local("item", owner));
    private final List<Position> positions = new ArrayList<>();
    private final CodeRefiner refiner = new CodeRefiner(new CodeRefiner.MachineCode() {
        @Override
        public boolean read(CodeColumns code, byte[] into) {
            System.arraycopy(assemble(), 0, into, 0, code.size());
            return true;
        }

        @Override
        public Callee classifyCallee(long address) {
            return List.of(Callee.JAVA, Callee.RUNTIME_NO_RETURN, Callee.RUNTIME)
                    .get((int) (address >> 20));
        }
    });

    @Test
    void rangeEndsAfterTheInstructionThatOverwritesItsRegister() {
        at(1, Map.of("count", IN_RSI), ALLOCATE_24, IMUL_ESI, RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("0-7 rsi");
        assertThat(refiner.getLocationStatistics().getCorrectedRangeCount()).isEqualTo(1);
    }

    @Test
    void valueIsFollowedThroughACopyAndASpill() {
        at(
                1,
                Map.of("count", IN_RSI),
                ALLOCATE_24,
                MOV_EAX_ESI,
                IMUL_ESI,
                "89442408",
                "31c0",
                "8b4c2408",
                RELEASE_24,
                RET);
        assertThat(repair("count")).isEqualTo("0-9 rsi, 9-15 rax, 15-24 cfa-24");
    }

    @Test
    void narrowCopyDoesNotHoldALong() {
        at(1, Map.of("total", IN_RSI), ALLOCATE_24, MOV_EAX_ESI, IMUL_ESI, RELEASE_24, RET);
        assertThat(repair("total")).isEqualTo("0-9 rsi");
    }

    @Test
    void storeToTheUpperHalfOfASlotEndsALong() {
        at(1, Map.of(), ALLOCATE_24);
        at(2, Map.of("total", AT_8), MARKER, "8974240c", RELEASE_24, RET);
        assertThat(repair("total")).isEqualTo("4-9 cfa-24");
    }

    @Test
    void registerIsNotShownInTheCallerOfACallThatClobbersIt() {
        at(1, Map.of("count", IN_RSI), ALLOCATE_24, RUNTIME_CALL, RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("0-8 rsi");
    }

    @Test
    void joinKeepsOnlyWhatAllPredecessorsAgreeOn() {
        at(1, Map.of("count", IN_RSI, "total", Location.register(RDX)), ALLOCATE_24, "7403", IMUL_ESI, RELEASE_24, RET);
        LiveRanges ranges = repair();
        assertThat(format(ranges, "count")).isEqualTo("0-9 rsi");
        assertThat(format(ranges, "total")).isEqualTo("0-14 rdx");
    }

    @Test
    void oldCopyIsNotShownInALoopThatMayAssignTheVariable() {
        at(1, Map.of("count", IN_RSI), ALLOCATE_24, MOV_EAX_ESI, "ffc8", "75fc", RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("0-6 rsi");
    }

    @Test
    void valueIsShownInALoopIfTheNextInfopointRecordsItAgain() {
        at(1, Map.of("count", IN_RSI), ALLOCATE_24, "ffc8", "75fc");
        at(2, Map.of("count", IN_RSI), MARKER, RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("0-14 rsi");
    }

    @Test
    void newValueReplacesTheOldOneWhereItIsComputed() {
        at(1, Map.of("count", IN_RSI), ALLOCATE_24, "8d4601", TEST_EAX, "89442408");
        at(2, Map.of("count", AT_8), JAVA_CALL, RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("0-7 rsi, 7-13 rax, 13-24 cfa-24");
    }

    @Test
    void deadVariableIsNotShownOnALaterLine() {
        at(1, Map.of("count", IN_RSI), ALLOCATE_24);
        at(2, Map.of(), MARKER, RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("0-4 rsi");
    }

    @Test
    void referenceSurvivesACallOnlyInASlotThatTheCollectorUpdates() {
        at(1, Map.of(), ALLOCATE_24);
        at(
                2,
                Map.of("item", AT_16, "this", AT_8, "total", Location.memory(RSP, 0)),
                MARKER,
                RUNTIME_CALL,
                RELOAD_RDI_16,
                RELEASE_24,
                RET);
        LiveRanges ranges = repair();
        assertThat(format(ranges, "this")).isEqualTo("4-9 cfa-24");
        assertThat(format(ranges, "item")).isEqualTo("4-21 cfa-16");
        assertThat(format(ranges, "total")).isEqualTo("4-21 cfa-32");
    }

    @Test
    void nothingFlowsPastACallThatThrowsIntoTheHandlerAfterIt() {
        at(1, Map.of(), ALLOCATE_24);
        at(2, Map.of("count", IN_RSI), THROWING_CALL, TEST_EAX, RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("4-10 rsi");
    }

    @Test
    void failedCheckGivesTheLocationsAtItsBranchButNoConstant() {
        at(1, Map.of(), ALLOCATE_24, INC_ESI, TEST_EAX, "7405", RELEASE_24, RET, SPILL_ESI_8);
        at(2, Map.of("count", AT_8, "item", Location.constant(0, 8)), THROWING_CALL);
        LiveRanges ranges = repair();
        assertThat(format(ranges, "count")).isEqualTo("6-10 rsi, 15-19 rsi, 19-25 cfa-24");
        assertThat(format(ranges, "item")).isEqualTo("15-25 0");
    }

    @Test
    void javaCallThatRepeatsThePreviousPositionIsAnInfopoint() {
        at(1, Map.of(), ALLOCATE_24);
        at(2, Map.of("count", AT_8), JAVA_CALL, INC_ESI, SPILL_ESI_8, JAVA_CALL, RELEASE_24, RET);
        assertThat(repair("count")).isEqualTo("4-12 cfa-24, 12-16 rsi, 16-27 cfa-24");
    }

    @Test
    void objectIsNotShownBeforeItIsInitialized() {
        at(1, Map.of(), ALLOCATE_24, "498b7f28", "897708", SPILL_RDI_16);
        at(2, Map.of("item", AT_16), JAVA_CALL, RELEASE_24, RET);
        assertThat(repair("item")).isEqualTo("11-16 rdi, 16-27 cfa-16");
    }

    @Test
    void receiverIsNeverNull() {
        at(1, Map.of("this", Location.constant(0, 8)), ALLOCATE_24, RELEASE_24, RET);
        assertThat(repair("this")).isEmpty();
    }

    @Test
    void withAnUnknownJumpOnlyTheRecordedInstructionKeepsItsLocation() {
        at(1, Map.of("count", IN_RSI), TEST_EAX, "ffe0");
        assertThat(repair("count")).isEqualTo("0-1 rsi");
    }

    private void at(int line, Map<String, Location> locations, String... instructions) {
        positions.add(new Position(line, locations, String.join("", instructions)));
    }

    private byte[] assemble() {
        return Assembly.of(positions.stream().map(Position::code).toArray(String[]::new));
    }

    private String repair(String variable) {
        return format(repair(), variable);
    }

    private LiveRanges repair() {
        program.refineCode(refiner);
        program.code(method, Address.of(0x1000), assemble().length, code -> {
            int offset = 0;
            for (Position position : positions) {
                int start = offset;
                int end = start + position.code().length() / 2;
                code.line(start, code.root(), position.line());
                position.locations()
                        .forEach((name, location) ->
                                code.variable(code.root(), method.variable(name), start, end, location));
                offset = end;
            }
        });
        CodeColumns columns = new CodeColumns();
        program.build().code().get(0).unpack(columns);
        return columns.liveRanges();
    }

    private String format(LiveRanges ranges, String variable) {
        StringJoiner text = new StringJoiner(", ");
        for (int range = 0; range < ranges.count(); range++) {
            if (ranges.variable(range) == method.variable(variable).index()) {
                Location location = ranges.location(range);
                String name = location instanceof Location.InFrame slot
                        ? "cfa" + slot.offset()
                        : location instanceof Location.Constant constant
                                ? Long.toString(constant.bits())
                                : location.register().name().toLowerCase(Locale.ROOT);
                text.add(ranges.start(range) + "-" + ranges.end(range) + " " + name);
            }
        }
        return text.toString();
    }
}
