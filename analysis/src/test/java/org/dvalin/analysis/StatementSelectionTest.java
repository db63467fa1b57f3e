package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.analysis.Assembly.*;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;
import org.dvalin.model.Target;
import org.dvalin.model.X64Register;
import org.junit.jupiter.api.Test;

/** {@code host} starts on line 10 of Host.java, and {@code leaf} on line 50 of Leaf.java. */
class StatementSelectionTest {
    private static final long CODE_ADDRESS = 0x1000;
    private static final long THROW_STUB = 0x2000;
    private static final long ALLOCATION_STUB = 0x3000;
    private static final String MOVE = "89f7";
    private static final String NOP = "90";

    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
    private final ClassRef hostClass = program.defineClass("Host", c -> c.source("Host.java"));
    private final ClassRef leafClass = program.defineClass("Leaf", c -> c.source("Leaf.java"));
    private final Method host =
            program.defineMethod(hostClass, "host", m -> m.line(10).local("i", Primitive.INT));
    private final Method leaf = program.defineMethod(leafClass, "leaf", m -> m.line(50));

    @Test
    void callLineGetsTheInstructionBeforeTheInlinedCall() {
        CodeColumns code = refine(
                builder -> builder.line(8, builder.inline(builder.root(), leaf, 12), 51),
                ALLOCATE_24,
                MOVE,
                MOVE,
                CALL,
                NOP,
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "6 host:12", "8 leaf:51");
    }

    @Test
    void callLineGetsTheInstructionAfterACallThatStartsItsBlock() {
        CodeColumns code = refine(
                builder -> builder.line(6, builder.inline(builder.root(), leaf, 12), 51),
                ALLOCATE_24,
                "7406",
                CALL,
                NOP,
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "6 leaf:51", "11 host:12");
    }

    @Test
    void assignedInstructionShowsTheVariablesOfItsCall() {
        CodeColumns code = refine(
                builder -> builder.line(10, builder.inline(builder.root(), leaf, 12), 51)
                        .variable(builder.root(), "i", 10, 15, Location.memory(X64Register.RSP, 8))
                        .frame(),
                ALLOCATE_24,
                MOVE,
                "89442408",
                CALL,
                NOP,
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).contains("6 host:12");
        assertThat(code.findLocation(Scopes.ROOT, 0, 6)).isEqualTo(Location.register(X64Register.RAX));
    }

    @Test
    void twoCallsOnOneLineStopOnce() {
        CodeColumns code = refine(
                builder -> builder.line(4, builder.root(), 12), ALLOCATE_24, CALL, NOP, CALL, NOP, RELEASE_24, RET);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "4 host:12");
    }

    @Test
    void loopAfterItsPeeledIterationIsALineCopy() {
        CodeColumns code = refine(
                builder -> builder.line(4, builder.root(), 12),
                ALLOCATE_24,
                CALL,
                NOP,
                CALL,
                NOP,
                "75f8",
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "4 host:12", "10 host:12 copy");
    }

    @Test
    void unrolledIterationsAreFoundByTheirInductionVariable() {
        CodeColumns code = refine(
                builder -> builder.line(4, builder.root(), 12)
                        .line(10, builder.root(), 12)
                        .variable(builder.root(), "i", 4, 10, Location.constant(0, 4))
                        .variable(builder.root(), "i", 10, 16, Location.constant(1, 4)),
                ALLOCATE_24,
                CALL,
                NOP,
                CALL,
                NOP,
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "4 host:12", "10 host:12 copy");
    }

    @Test
    void lineWithOnlyACheckStopsAtItsBranch() {
        CodeColumns code = refine(
                builder -> builder.line(13, builder.root(), 12),
                ALLOCATE_24,
                MOVE,
                "7405",
                RELEASE_24,
                RET,
                encodeCall(13, THROW_STUB),
                NOP);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "6 host:12");
    }

    @Test
    void conditionalCallOfAnotherMethodKeepsItsLine() {
        CodeColumns code = refine(
                builder -> builder.line(13, builder.root(), 12), ALLOCATE_24, MOVE, "7405", RELEASE_24, RET, CALL, NOP);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "13 host:12");
    }

    @Test
    void slowPathWithAStaleLineAddsNoStop() {
        CodeColumns code = refine(
                builder -> builder.line(4, builder.root(), 11)
                        .line(12, builder.root(), 12)
                        .line(23, builder.root(), 11),
                ALLOCATE_24,
                CALL,
                NOP,
                "770b",
                CALL,
                NOP,
                RELEASE_24,
                RET,
                encodeCall(23, ALLOCATION_STUB),
                NOP,
                "ebed");
        assertThat(formatStatements(code)).containsExactly("0 host:10", "4 host:11", "12 host:12");
    }

    @Test
    void codeWithoutALineDoesNotKeepAnotherMethodsLine() {
        CodeColumns code = refine(
                builder -> builder.line(6, builder.inline(builder.root(), leaf, 12), 51)
                        .line(12, builder.root(), "Leaf.java", 51, true)
                        .line(16, builder.inline(builder.root(), leaf, 13), 52)
                        .line(24, builder.root(), "Leaf.java", 52, true),
                ALLOCATE_24,
                MOVE,
                CALL,
                NOP,
                MOVE,
                MOVE,
                CALL,
                NOP,
                "7400",
                RELEASE_24,
                RET);
        Rows rows = code.rows();
        assertThat(IntStream.of(12, 24).map(rows::findIndex).mapToObj(row -> rows.file(row) + ":" + rows.line(row)))
                .containsExactly("Host.java:12", "Host.java:0");
    }

    @Test
    void markedLineThatIsAWholeLoopBodyStopsInTheLoop() {
        CodeColumns code = refine(
                builder -> builder.line(4, builder.root(), 10).line(6, builder.root(), 12),
                ALLOCATE_24,
                NOP,
                NOP,
                NOP,
                MOVE,
                NOP,
                MOVE,
                "75fb",
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "6 host:12", "9 host:12 copy");
    }

    @Test
    void markerInABranchOfTheSameLineAddsNoStop() {
        CodeColumns code = refine(
                builder -> builder.line(4, builder.root(), 10).line(6, builder.root(), 12),
                ALLOCATE_24,
                NOP,
                NOP,
                NOP,
                "7403",
                NOP,
                MOVE,
                NOP,
                MOVE,
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).containsExactly("0 host:10", "6 host:12");
    }

    @Test
    void kotlinMethodStartsAtItsLowestLine() {
        Method kotlin =
                program.defineMethod(hostClass, "find", m -> m.source("Host.kt").line(44));
        CodeColumns code = refine(
                kotlin,
                builder -> builder.line(6, builder.root(), 33).line(12, builder.root(), 44),
                ALLOCATE_24,
                MOVE,
                CALL,
                NOP,
                CALL,
                NOP,
                RELEASE_24,
                RET);
        assertThat(formatStatements(code)).containsExactly("0 find:33", "12 find:44");
    }

    @Test
    void callInTheFirstRowOfAKotlinMethodKeepsTheLastLine() {
        Method kotlin = program.defineMethod(
                hostClass, "find", m -> m.source("Host.kt").line(44).local("x", Primitive.INT, 33));
        CodeColumns code = refine(kotlin, builder -> {}, ALLOCATE_24, MOVE, CALL, NOP, RELEASE_24, RET);
        assertThat(formatStatements(code)).containsExactly("0 find:33", "6 find:44");
    }

    private static String encodeCall(int offset, long target) {
        return "e8" + HexFormat.of().toHexDigits(Integer.reverseBytes((int) (target - CODE_ADDRESS - offset - 5)));
    }

    private CodeColumns refine(Consumer<CodeBuilder> rows, String... instructions) {
        return refine(host, rows, instructions);
    }

    private CodeColumns refine(Method method, Consumer<CodeBuilder> rows, String... instructions) {
        byte[] bytes = Assembly.of(instructions);
        program.refineCode(new CodeRefiner(new CodeRefiner.MachineCode() {
            @Override
            public boolean read(CodeColumns code, byte[] into) {
                System.arraycopy(bytes, 0, into, 0, bytes.length);
                return true;
            }

            @Override
            public RuntimeCall classifyRuntimeCall(long address) {
                return Map.of(THROW_STUB, RuntimeCall.FAILED_CHECK, ALLOCATION_STUB, RuntimeCall.SLOW_PATH)
                        .getOrDefault(address, RuntimeCall.NONE);
            }
        }));
        program.code(method, Address.of(CODE_ADDRESS), bytes.length, code -> rows.accept(code.prologueEnd(0)));
        CodeColumns columns = new CodeColumns();
        program.build().code().get(0).unpack(columns);
        return columns;
    }

    private static List<String> formatStatements(CodeColumns code) {
        Rows rows = code.rows();
        return IntStream.range(0, rows.count())
                .filter(rows::isStatement)
                .mapToObj(row -> rows.offset(row) + " "
                        + code.scopes().method(rows.scope(row)).name() + ":" + rows.line(row)
                        + (rows.isLineCopy(row) ? " copy" : ""))
                .toList();
    }
}
