package org.dvalin.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.model.Primitive.INT;
import static org.dvalin.model.Primitive.LONG;

import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassBuilderTest {
    private static final Location STATIC = Location.at(Address.of(0x1000));

    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);

    private void assertRejected(String message, Consumer<ClassBuilder> description) {
        assertThatThrownBy(() -> program.defineClass("Cart", description))
                .isInstanceOf(ModelException.class)
                .hasMessage(message);
        assertThat(program.isDefined(ClassRef.of("Cart"))).isFalse();
    }

    @Test
    void rejectsNullTypes() {
        assertRejected("count: type must not be null", c -> c.field("count", null, 0));
        assertRejected("count: type must not be null", c -> c.staticField("count", null, STATIC));
        assertRejected("Cart: type must not be null", c -> c.aliasOf(null));
        assertRejected("array element: type must not be null", c -> c.arrayOf(null, 0, 4));
        ClassRef cart = program.defineClass("Cart", c -> {});
        assertThatThrownBy(() -> program.defineMethod(cart, "add", m -> m.returns(null)))
                .hasMessage("Cart::add: type must not be null");
        assertThatThrownBy(() -> program.defineMethod(cart, "add", m -> m.parameter("item", null)))
                .hasMessage("item: type must not be null");
    }

    @Test
    void rejectsDuplicateFields() {
        String message = "Cart: field 'count' is defined twice";
        assertRejected(message, c -> c.field("count", INT, 0).field("count", LONG, 8));
        assertRejected(message, c -> c.field("count", INT, 0).staticField("count", INT, STATIC));
    }

    @Test
    void acceptsSameNamedImplementorsFromDifferentLoaders() {
        ClassRef ref = program.defineClass(
                "Priced", c -> c.implementor(new ClassRef("a", "Cart")).implementor(new ClassRef("b", "Cart")));

        assertThat(program.build().findDefinition(ref).fields()).hasSize(2);
    }

    @Test
    void rejectsFieldsPastTheSize() {
        String message = "Cart: field 'total' at offset 12 ends past the size 16";
        assertRejected(message, c -> c.size(16).field("total", LONG, 12));
        assertRejected(message, c -> c.field("total", LONG, 12).size(16));
        assertRejected(message, c -> c.size(16).field("total", c.self(), 12));
    }

    @Test
    void checksFieldOfLaterClassInBuild() {
        program.defineClass("Cart", c -> c.size(16).field("total", ClassRef.of("Price"), 12));
        program.defineClass("Price", c -> c.aliasOf(INT));
        assertThat(program.build().sizeOf(ClassRef.of("Price"))).isEqualTo(4);

        program.defineClass(
                "Order", c -> c.size(8).field("cart", ClassRef.of("Line").embedded(), 0));
        program.defineClass("Line", c -> c.field("count", INT, 8));
        assertThatThrownBy(program::build).hasMessage("Order: field 'cart' at offset 0 ends past the size 8");
    }

    @Test
    void uncheckedFieldsAcceptsDuplicatesAndOverruns() {
        ClassRef ref = program.defineClass(
                "Cart", c -> c.uncheckedFields().size(4).field("a", INT, 0).field("a", LONG, 8));

        assertThat(program.build().findDefinition(ref).fields()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"A", "shop.Level", "z$"})
    void nestingLimitDoesNotDependOnHashOrder(String prefix) {
        program.defineClass(prefix + 0, c -> c.field("count", INT, 0));
        for (int level = 1; level <= 1000; level++) {
            ClassRef parent = ClassRef.of(prefix + (level - 1));
            program.defineClass(prefix + level, c -> c.superclass(parent));
        }
        assertThat(program.build().findDefinition(ClassRef.of(prefix + 1000)).size())
                .isEqualTo(4);

        program.defineClass(prefix + 1001, c -> c.superclass(ClassRef.of(prefix + 1000)));
        assertThatThrownBy(program::build).hasMessageContaining("nest deeper than the limit of 1000");
    }
}
