package org.dvalin.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.analysis.Assembly.*;

import java.util.ArrayList;
import java.util.List;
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
import org.dvalin.model.Scope;
import org.dvalin.model.Scopes;
import org.dvalin.model.Target;
import org.dvalin.model.X64Register;
import org.junit.jupiter.api.Test;

/** {@code host} starts on line 10, and calls {@code leaf}, which starts on line 20, from line 11. */
class CodeRefinerTest {
    private static final String START = "9090";
    private static final String MARKER = "90";
    private static final String WORK = "ffc0";

    /** Code of {@code host}, or a separate fragment of {@code leaf} if the line belongs to that method. */
    private record Chunk(int line, String code) {}

    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
    private final ClassRef owner = program.defineClass("C", c -> c.source("C.java"));
    private final Method host =
            program.defineMethod(owner, "host", m -> m.line(10).parameter("n", Primitive.INT));
    private final Method leaf =
            program.defineMethod(owner, "leaf", m -> m.line(20).parameter("x", Primitive.INT));
    private final List<Scope> fragments = new ArrayList<>();

    @Test
    void mergesHoistedComputationIntoItsCall() {
        CodeColumns code = refine(
                createChunk(10, START),
                createChunk(20, WORK),
                createChunk(11, MARKER),
                createChunk(20, START),
                createChunk(11, WORK),
                createChunk(20, WORK));
        assertThat(getRowScopes(code)).containsExactly(0, 1, 0, 1, 0, 1);
        assertThat(code.scopes().entry(1)).isEqualTo(5);
    }

    @Test
    void doesNotMergeTwoCallsOnOneLine() {
        CodeColumns code = refine(
                createChunk(10, START),
                createChunk(20, START),
                createChunk(11, WORK),
                createChunk(20, START),
                createChunk(11, WORK),
                createChunk(20, WORK));
        assertThat(getRowScopes(code)).containsExactly(0, 1, 0, 2, 0, 2);
    }

    @Test
    void mergesSlowPathIntoTheCallThatReachesIt() {
        CodeColumns code = refine(
                createChunk(10, START),
                createChunk(20, START + "7405"),
                createChunk(11, WORK),
                createChunk(20, START),
                createChunk(11, RET),
                createChunk(21, WORK + "ebf7"));
        assertThat(getRowScopes(code)).containsExactly(0, 1, 0, 2, 0, 1);
    }

    @Test
    void mergesNothingWithoutMarkers() {
        assertThat(getRowScopes(refine(
                        createChunk(10, START), createChunk(20, WORK), createChunk(11, WORK), createChunk(20, WORK))))
                .containsExactly(0, 1, 0, 2);
    }

    @Test
    void doesNotMergeTwoCopiesOfALine() {
        CodeColumns code = refine(
                createChunk(10, START),
                createChunk(20, START),
                createChunk(21, MARKER),
                createChunk(11, WORK),
                createChunk(21, MARKER));
        assertThat(getRowScopes(code)).containsExactly(0, 1, 1, 0, 2);
    }

    @Test
    void mergedScopeRetainsVariableLocations() {
        Location first = Location.register(X64Register.RDI);
        Location second = Location.register(X64Register.RAX);
        CodeColumns code = refine(
                builder -> builder.variable(fragments.get(0), leaf.variable("x"), 2, 4, first)
                        .variable(fragments.get(1), leaf.variable("x"), 6, 8, second),
                createChunk(10, START),
                createChunk(20, START),
                createChunk(11, WORK),
                createChunk(20, WORK));
        assertThat(code.scopes().count()).isEqualTo(2);
        assertThat(List.of(code.liveRanges().location(0), code.liveRanges().location(1)))
                .containsExactly(first, second);
    }

    @Test
    void onlyTheMarkerOfALineStaysAStatement() {
        CodeColumns code = refine(
                createChunk(10, START),
                createChunk(12, WORK),
                createChunk(11, MARKER),
                createChunk(13, WORK),
                createChunk(12, MARKER),
                createChunk(11, RET));
        // Line 13 has no other breakpoint location.
        assertThat(IntStream.range(0, 6).mapToObj(code.rows()::isStatement))
                .containsExactly(true, false, true, true, true, false);
    }

    @Test
    void prologueEndsWhereArgumentsHaveLocations() {
        Chunk prologue = createChunk(10, ALLOCATE_24 + "493b6708" + "7607");
        CodeColumns code = refine(
                builder -> builder.variable(
                        builder.root(), host.variable("n"), 10, 12, Location.register(X64Register.RDI)),
                prologue,
                createChunk(10, START),
                createChunk(11, RELEASE_24 + RET),
                createChunk(10, CALL));
        assertThat(code.prologueEnd()).isEqualTo(10);
    }

    @Test
    void prologueNeverEndsInsideLoop() {
        assertThat(refine(
                                createChunk(10, ALLOCATE_24),
                                createChunk(10, WORK + "75fc"),
                                createChunk(11, RELEASE_24 + RET))
                        .prologueEnd())
                .isZero();
    }

    private static Chunk createChunk(int line, String code) {
        return new Chunk(line, code);
    }

    private CodeColumns refine(Chunk... chunks) {
        return refine(builder -> {}, chunks);
    }

    private CodeColumns refine(Consumer<CodeBuilder> customizer, Chunk... chunks) {
        byte[] bytes = Assembly.of(List.of(chunks).stream().map(Chunk::code).toArray(String[]::new));
        program.refineCode(new CodeRefiner((code, buffer) -> {
            System.arraycopy(bytes, 0, buffer, 0, bytes.length);
            return true;
        }));
        program.code(host, Address.of(0x1000), bytes.length, code -> {
            int offset = 0;
            for (Chunk chunk : chunks) {
                if (chunk.line >= leaf.line()) {
                    fragments.add(code.inline(code.root(), leaf, 11));
                }
                code.line(
                        offset,
                        chunk.line < leaf.line() ? code.root() : fragments.get(fragments.size() - 1),
                        chunk.line);
                offset += chunk.code.length() / 2;
            }
            customizer.accept(code);
        });
        CodeColumns columns = new CodeColumns();
        program.build().code().get(0).unpack(columns);
        assertThat(columns.scopes().method(Scopes.ROOT)).isSameAs(host);
        return columns;
    }

    private static int[] getRowScopes(CodeColumns code) {
        return IntStream.range(0, code.rows().count()).map(code.rows()::scope).toArray();
    }
}
