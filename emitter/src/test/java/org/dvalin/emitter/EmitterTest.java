package org.dvalin.emitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.model.Primitive.INT;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Rows;
import org.dvalin.model.Scope;
import org.dvalin.model.Scopes;
import org.dvalin.model.Target;
import org.dvalin.model.X64Register;
import org.junit.jupiter.api.Test;

class EmitterTest {
    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
    private final ClassRef cart = program.defineClass("shop.Cart", c -> c.source("shop/Cart.java"));
    private final ClassRef item = program.defineClass("shop.Item", c -> c.source("shop/Item.java"));
    private final Method total =
            program.defineMethod(cart, "total", m -> m.line(10).receiver());
    private final Method price =
            program.defineMethod(item, "price", m -> m.line(20).local("net", INT));
    private final Method tax = program.defineMethod(item, "tax", m -> m.line(30).local("rate", INT));

    private Emission createEmission(Emitter emitter) throws IOException {
        return emitter.emit(program.build(), emission -> emission);
    }

    private CodeColumns buildNestedCalls(int depth) throws IOException {
        program.code(total, Address.of(0x100), 0x30, code -> {
            Scope outer = code.inline(code.root(), price, 11);
            Scope inner = code.inline(outer, tax, 22);
            code.line(0x00, code.root(), 10).line(0x08, outer, 21).line(0x10, inner, 31);
            code.line(0x18, inner, 32).line(0x20, code.root(), 12).line(0x28, inner, 33);
            code.variable(outer, "net", 0x08, 0x20, Location.register(X64Register.RAX));
            code.variable(inner, "rate", 0x10, 0x20, Location.register(X64Register.RCX));
        });
        return unpackWithDepthLimit(depth);
    }

    private CodeColumns unpackWithDepthLimit(int depth) throws IOException {
        Emission emission = createEmission(Emitter.withDefaults().maxInlineDepth(depth));
        CodeColumns columns = new CodeColumns();
        emission.unpack(emission.program().code().get(0), columns);
        return columns;
    }

    private static List<String> formatRows(CodeColumns code) {
        Rows rows = code.rows();
        return IntStream.range(0, rows.count())
                .mapToObj(row -> "%x %s %s:%d"
                        .formatted(
                                rows.offset(row),
                                code.scopes().method(rows.scope(row)).name(),
                                rows.file(row).substring("shop/".length()),
                                rows.line(row)))
                .toList();
    }

    @Test
    void codeBeyondDepthLimitIsAttributedToCallLine() throws IOException {
        CodeColumns code = buildNestedCalls(1);
        assertThat(formatRows(code))
                .containsExactly(
                        "0 total Cart.java:10",
                        "8 price Item.java:21",
                        "10 price Item.java:22",
                        "20 total Cart.java:12",
                        "28 price Item.java:22");
        assertThat(code.liveRanges().count()).isOne();
    }

    @Test
    void depthZeroLeavesOnlyTheCompiledMethod() throws IOException {
        CodeColumns code = buildNestedCalls(0);
        assertThat(formatRows(code))
                .containsExactly(
                        "0 total Cart.java:10",
                        "8 total Cart.java:11",
                        "20 total Cart.java:12",
                        "28 total Cart.java:11");
        assertThat(code.scopes().count()).isOne();
    }

    @Test
    void unreachedDepthLimitPreservesRows() throws IOException {
        program.code(total, Address.of(0), 0x30, code -> {
            Scope call = code.inline(code.root(), price, 11);
            code.line(0, code.root(), 10).line(8, call, 21).line(0x10, call, "shop/Item.java", 22, false);
        });
        assertThat(formatRows(unpackWithDepthLimit(1))).isEqualTo(formatRows(unpackWithDepthLimit(Emitter.UNLIMITED)));
    }

    @Test
    void scopeRangesIncludeNestedCalls() throws IOException {
        CodeColumns code = buildNestedCalls(Emitter.UNLIMITED);
        ScopeRanges ranges = new ScopeRanges();
        ranges.derive(code);
        List<String> actual = new ArrayList<>();
        for (int scope = Scopes.ROOT; scope != Scopes.NONE; scope = ranges.firstChild(scope)) {
            for (int range = ranges.firstRange(scope); range != Scopes.NONE; range = ranges.nextRange(range)) {
                actual.add("%d: %x-%x".formatted(scope, ranges.start(range), ranges.end(range)));
            }
        }
        assertThat(actual).containsExactly("0: 0-30", "1: 8-20", "1: 28-30", "2: 10-20", "2: 28-30");
    }

    @Test
    void unitRangesExcludeOneByteGap() throws IOException {
        program.code(price, Address.of(0), 15, code -> {}).code(tax, Address.of(16), 4, code -> {});
        assertThat(createEmission(Emitter.withDefaults()).units().get(1).computeRanges())
                .containsExactly(new Unit.CodeRange(Address.of(0), 15), new Unit.CodeRange(Address.of(16), 4));
    }

    @Test
    void unitRangesCoverOnlyOwnCode() throws IOException {
        program.code(price, Address.of(0x00), 0x10, code -> {}).code(tax, Address.of(0x10), 3, code -> {});
        program.code(total, Address.of(0x14), 4, code -> {}).code(tax, Address.of(0x18), 4, code -> {});
        Emission emission = createEmission(Emitter.withDefaults());
        assertThat(emission.units()).map(Unit::name).containsExactly("shop/Cart.java", "shop/Item.java");
        assertThat(emission.units().get(1).computeRanges())
                .containsExactly(new Unit.CodeRange(Address.of(0), 0x13), new Unit.CodeRange(Address.of(0x18), 4));
        assertThat(createEmission(Emitter.withDefaults().units(UnitLayout.SINGLE))
                        .units())
                .singleElement()
                .satisfies(unit -> assertThat(unit.code()).hasSize(4));
    }

    @Test
    void linkageNamesUseUtf8LengthsAndOmitReceiver() throws IOException {
        Method add = program.defineMethod(
                cart, "größe", m -> m.receiver().parameter("a", item).parameter("b", INT));
        Emission emission = createEmission(Emitter.withDefaults());
        assertThat(emission.getLinkageName(add)).isEqualTo("_ZN9shop.Cart7größeEP9shop.Itemi");
        assertThat(emission.getLinkageName(total)).isEqualTo("_ZN9shop.Cart5totalEv");
    }

    @Test
    void rejectsInvalidOptions() {
        assertThatThrownBy(() -> Emitter.withDefaults().maxInlineDepth(-1))
                .hasMessage("maxInlineDepth must be >= 0, got -1");
        assertThatThrownBy(() -> Emitter.withDefaults().threads(0)).hasMessageContaining("from 1 to 1024");
    }
}
