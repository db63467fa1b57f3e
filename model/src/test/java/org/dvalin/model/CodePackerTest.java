package org.dvalin.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.Primitive.INT;
import static org.dvalin.model.X64Register.R14;
import static org.dvalin.model.X64Register.RAX;
import static org.dvalin.model.X64Register.RBP;
import static org.dvalin.model.X64Register.RSP;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A {@link Code} round-trips its content in canonical form. */
class CodePackerTest {
    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
    private final ClassRef owner = program.defineClass("A", c -> c.source("A.java"));
    private final Method outer =
            program.defineMethod(owner, "outer", m -> m.line(7).local("v", INT));
    private final Method inner =
            program.defineMethod(owner, "inner", m -> m.source("B.java").local("w", INT));

    private CodeColumns roundTrip(Consumer<CodeBuilder> description) {
        program.code(outer, Address.of(0), Integer.MAX_VALUE, description);
        CodeColumns columns = new CodeColumns();
        program.build().code().get(0).unpack(columns);
        return columns;
    }

    private static List<String> formatRows(CodeColumns code) {
        Rows rows = code.rows();
        return IntStream.range(0, rows.count())
                .mapToObj(i -> "%x %d %s:%d %s"
                        .formatted(rows.offset(i), rows.scope(i), rows.file(i), rows.line(i), rows.isStatement(i)))
                .toList();
    }

    @Test
    void extremeRowsAndCallsRoundTrip() {
        int max = Integer.MAX_VALUE;
        CodeColumns code = roundTrip(c -> {
            Scope call = c.inline(c.root(), inner, "Macro.kt", max);
            c.line(4, call, max).line(max - 2, call, null, 0, false).line(max - 1, c.root(), "C.java", 1, true);
            c.discriminator(call, max).entry(call, max - 2).prologueEnd(4);
        });
        assertThat(formatRows(code))
                .containsExactly(
                        "0 0 A.java:7 true",
                        "4 1 B.java:2147483647 true",
                        "7ffffffd 1 null:0 false",
                        "7ffffffe 0 C.java:1 true");
        Scopes scopes = code.scopes();
        assertThat(List.of(scopes.callFile(1), scopes.callLine(1), scopes.discriminator(1), scopes.entry(1)))
                .isEqualTo(List.of("Macro.kt", max, max, max - 2));
        assertThat(code.prologueEnd()).isEqualTo(4);
    }

    @Test
    void everyLocationKindRoundTrips() {
        List<Location> locations = List.of(
                Location.register(X64Register.K7),
                Location.memory(RSP, Long.MIN_VALUE),
                Location.frame(Long.MAX_VALUE),
                Location.constant(-1, 8),
                Location.constant(-1, 1),
                Location.at(Address.symbol("s").plus(-8)),
                new Location.AddressOf(Address.of(64)),
                new Location.RegisterPlus(R14, -1),
                new Location.Decoded(Location.frame(-16), new ReferenceEncoding(4, R14, 1, 3)));
        LiveRanges ranges = roundTrip(c -> {
                    for (int i = locations.size() - 1; i >= 0; i--) {
                        c.variable(c.root(), "v", i, i + 1, locations.get(i));
                    }
                })
                .liveRanges();
        assertThat(IntStream.range(0, ranges.count()).mapToObj(ranges::location))
                .isEqualTo(locations);
    }

    @Test
    void scopesAreRenumberedInCodeOrderAndEmptyScopesRemoved() {
        CodeColumns code = roundTrip(c -> {
            Scope empty = c.inline(c.root(), inner, 1);
            Scope late = c.inline(c.root(), inner, 2);
            Scope nested = c.inline(c.inline(c.root(), inner, 3), outer, 4);
            c.line(0, nested, 1).line(4, late, 1);
            c.variable(empty, "w", 0, 4, Location.register(RAX)).variable(late, "w", 4, 8, Location.register(RAX));
        });
        assertThat(IntStream.range(1, code.scopes().count()).map(code.scopes()::callLine))
                .containsExactly(3, 4, 2);
        assertThat(code.liveRanges().count()).isOne();
        assertThat(code.liveRanges().scope(0)).isEqualTo(3);
        List<Method> shallow = new ArrayList<>();
        program.build().code().get(0).forEachCallee(1, shallow::add);
        assertThat(shallow).containsExactly(inner);
    }

    @Test
    void adjacentRangesWithSameLocationAreCoalesced() {
        Location rax = Location.register(RAX);
        LiveRanges ranges = roundTrip(c -> c.variable(c.root(), "v", 8, 12, rax)
                        .variable(c.root(), "v", 0, 8, rax)
                        .variable(c.root(), "v", 2, 4, rax)
                        .variable(c.root(), "v", 13, 14, rax))
                .liveRanges();
        assertThat(IntStream.range(0, ranges.count()).mapToObj(i -> ranges.start(i) + "-" + ranges.end(i)))
                .containsExactly("0-12", "13-14");
    }

    @Test
    void frameStatesTrackPrologueAndEpilogue() {
        FrameDescription frame = roundTrip(c -> c.frame()
                        .push(1, RBP)
                        .setFramePointer(4, RBP)
                        .allocate(8, 32)
                        .release(0x24, 32)
                        .pop(0x25, RBP)
                        .resume(0x26, 8))
                .frame();
        assertThat(IntStream.of(0, 1, 4, 8, 0x24, 0x25, 0x26)
                        .mapToObj(frame::getStateAt)
                        .map(state -> state.base() + "+" + state.offset() + "/" + state.height()))
                .containsExactly("RSP+8/8", "RSP+16/16", "RBP+16/16", "RBP+16/48", "RBP+16/16", "RSP+8/8", "RBP+16/48");
        assertThat(frame.getStateAt(8).registers()).containsEntry(RBP, new RegisterRule.Saved(-16));
        assertThat(frame.getStateAt(0x25)).isEqualTo(frame.getStateAt(0));
    }

    @Test
    void sizesAreDerivedFromFieldsAndSuperclasses() {
        ClassRef child = program.defineClass(
                "Child", c -> c.superclass(ClassRef.of("Base")).field("b", INT, 0));
        program.defineClass("Base", c -> c.field("a", new Type.Array(INT, 3), 8));
        ClassRef array = program.defineClass("int[]", c -> c.arrayOf(INT, 8, 16));
        assertThat(program.build().sizeOf(child.embedded())).isEqualTo(20);
        assertThat(program.build().sizeOf(array.embedded())).isEqualTo(16);
    }
}
