package org.dvalin.emitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.model.Primitive.INT;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;
import org.dvalin.model.Target;
import org.dvalin.model.Variable;
import org.dvalin.model.X64Register;
import org.junit.jupiter.api.Test;

/** {@code host} has the variables 0: parameter n, 1: x, 2: x, 3: n and 4: y. */
class LexicalBlockTest {
    private static final Location RAX = Location.register(X64Register.RAX);

    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
    private final ClassRef owner = program.defineClass("C", c -> c.source("C.java"));
    private final Method host = program.defineMethod(
            owner,
            "host",
            m -> m.line(10)
                    .parameter("n", INT)
                    .local("x", INT)
                    .local("x", INT)
                    .local("n", INT)
                    .local("y", INT));
    private final Method leaf = program.defineMethod(owner, "leaf", m -> m.line(50));
    private final CodeColumns code = new CodeColumns();

    @Test
    void laterVariableIsVisibleWhereBothHaveALocation() throws IOException {
        assertThat(partition(c -> c.variable(c.root(), getVariable(1), 0, 100, RAX)
                        .variable(c.root(), getVariable(2), 40, 60, RAX)))
                .containsExactly("[1] in [0, 40, 60, 100]", "[2] in [40, 60]");
    }

    @Test
    void declaredBlockHidesTheOuterVariableWithoutALocation() throws IOException {
        assertThat(partition(c -> c.variable(c.root(), getVariable(1), 0, 100, RAX)
                        .block(c.root(), 20, 70, getVariable(2), getVariable(4))))
                .containsExactly("[1] in [0, 20, 70, 100]", "[2, 4] in [20, 70]");
    }

    @Test
    void parameterIsVisibleAgainAfterTheLocalThatHidesIt() throws IOException {
        assertThat(partition(c -> c.variable(c.root(), getVariable(3), 40, 60, RAX)))
                .containsExactly("[] in [0, 40, 60, 100]", "[3] in [40, 60]");
    }

    @Test
    void inlinedCallIsInOneBlock() throws IOException {
        assertThat(partition(c -> c.line(30, c.inline(c.root(), leaf, 11), 51)
                        .line(80, c.root(), 12)
                        .variable(c.root(), getVariable(1), 0, 20, RAX)
                        .variable(c.root(), getVariable(2), 40, 90, RAX)))
                .containsExactly("[1] in [0, 30]", "[2] in [30, 100]");
    }

    @Test
    void nameThatOneVariableUsesNeedsNoBlock() throws IOException {
        VisibleLocals visible = emit(Emitter.UNLIMITED, c -> c.variable(c.root(), getVariable(2), 40, 60, RAX));
        assertThat(visible.needsBlocks()).isFalse();
        assertThat(IntStream.range(0, 5).filter(visible::isDirectChild)).containsExactly(0, 2, 4);
    }

    @Test
    void parameterInABlockAndLineCopyWithoutARowAreRejected() {
        assertThatThrownBy(() -> partition(c -> c.block(c.root(), 0, 8, getVariable(0))))
                .hasMessageContaining("'n' is a parameter");
        assertThatThrownBy(() -> partition(c -> c.line(8, c.root(), 11).lineCopy(9)))
                .hasMessageContaining("a line copy must be at the start of a statement row");
    }

    @Test
    void depthLimitGivesEachDroppedCallABreakpointLocation() throws IOException {
        emit(0, c -> c.line(10, c.inline(c.root(), leaf, 11), 51).line(20, c.inline(c.root(), leaf, 11), 51));
        assertThat(formatStatements()).containsExactly("0 line 10", "10 line 11", "20 line 11 copy");
    }

    @Test
    void depthLimitKeepsAStatementThatDroppedCodePrecedes() throws IOException {
        emit(
                0,
                c -> c.line(10, c.inline(c.root(), leaf, 12), 51)
                        .line(20, c.root(), 11)
                        .line(30, c.root(), 12));
        assertThat(formatStatements()).containsExactly("0 line 10", "20 line 11", "30 line 12 copy");
    }

    private Variable getVariable(int index) {
        return host.variables().get(index);
    }

    private VisibleLocals emit(int maxDepth, Consumer<CodeBuilder> description) throws IOException {
        program.code(host, Address.of(0x100), 100, description);
        Emission emission = Emitter.withDefaults().maxInlineDepth(maxDepth).emit(program.build(), result -> result);
        emission.unpack(emission.program().code().get(0), code);
        return emission.findVisibleLocals(List.of(code), Scopes.ROOT);
    }

    private List<String> partition(Consumer<CodeBuilder> description) throws IOException {
        VisibleLocals visible = emit(Emitter.UNLIMITED, description);
        ScopeRanges tree = new ScopeRanges();
        tree.derive(code);
        return LexicalBlock.partition(code, tree, Scopes.ROOT, visible).stream()
                .map(block -> block.locals() + " in " + block.ranges())
                .toList();
    }

    private List<String> formatStatements() {
        Rows rows = code.rows();
        return IntStream.range(0, rows.count())
                .filter(rows::isStatement)
                .mapToObj(row -> rows.offset(row) + " line " + rows.line(row) + (rows.isLineCopy(row) ? " copy" : ""))
                .toList();
    }
}
