package org.dvalin.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.model.Primitive.INT;
import static org.dvalin.model.X64Register.RAX;
import static org.dvalin.model.X64Register.RBP;
import static org.dvalin.model.X64Register.RBX;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** An inconsistent model is rejected by the invalid call, with a message that names the element. */
class ModelValidationTest {
    private static final Address START = Address.symbol("Cart_total");

    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
    private final ClassRef cart = program.defineClass("shop.Cart", c -> c.source("shop/Cart.java"));
    private final Method total =
            program.defineMethod(cart, "total", m -> m.receiver().local("sum", INT));
    private final Method size = program.defineMethod(cart, "size", m -> m.parameter("limit", INT));

    private static void assertRejected(String message, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOf(ModelException.class).hasMessageContaining(message);
    }

    private void assertCodeRejected(String message, Consumer<CodeBuilder> call) {
        assertRejected(message, () -> program.code(total, START, 0x40, call));
        assertThat(program.build().code()).isEmpty();
    }

    @Test
    void overlapErrorNamesBothMethods() {
        program.code(total, START.plus(0x10), 0x40, code -> {});
        for (int[] range : new int[][] {{0, 0x11}, {0x10, 0x40}, {0x20, 1}, {0x4f, 8}, {0, 0x100}}) {
            assertRejected(
                    "overlaps shop.Cart::total() at Cart_total+0x10",
                    () -> program.code(size, START.plus(range[0]), range[1], code -> {}));
        }
        program.code(size, START, 0x10, code -> {}).code(size, START.plus(0x50), 1, code -> {});
        program.code(size, Address.of(0x10), 0x40, code -> {});
        assertThat(program.build().code()).hasSize(4);
    }

    @Test
    void codeRequiresValidSizeAndAddress() {
        assertRejected(
                "shop.Cart::total(): code needs a positive size", () -> program.code(total, START, 0, code -> {}));
        assertRejected(
                "positive size and address", () -> program.code(total, Address.of(Long.MAX_VALUE), 2, code -> {}));
    }

    @Test
    void rowsMustAscendInsideTheMethod() {
        assertCodeRejected("total()+0x40: the row is outside the method's 0x40 bytes", c -> c.line(0x40, c.root(), 1));
        assertCodeRejected("total()-0x1: the row is outside", c -> c.line(-1, c.root(), 1));
        assertCodeRejected(
                "total()+0x4: rows must have ascending",
                c -> c.line(4, c.root(), 1).line(4, c.root(), 2));
        assertCodeRejected("line must be >= 0, got -1", c -> c.line(0, c.root(), -1));
        assertCodeRejected("the end of the prologue is outside", c -> c.prologueEnd(0x40));
    }

    @Test
    void inlinedCallsAreChecked() {
        assertCodeRejected("callLine of shop.Cart::size(int) must be >= 0, got -1", c -> c.inline(c.root(), size, -1));
        assertCodeRejected("the root scope is not an inlined call", c -> c.entry(c.root(), 0));
        assertCodeRejected("discriminator must be >= 0, got -1", c -> c.discriminator(c.inline(c.root(), size, 1), -1));
        assertCodeRejected("+0x2: the entry of shop.Cart::size(int) is outside its code", c -> {
            Scope call = c.inline(c.root(), size, 1);
            c.line(8, call, 1).entry(call, 2);
        });
        assertCodeRejected("deeper than the limit of 1000", c -> {
            Scope scope = c.root();
            for (int depth = 0; depth <= CodeBuilder.MAX_INLINE_DEPTH; depth++) {
                scope = c.inline(scope, size, 1);
            }
        });
    }

    @Test
    void variablesAreChecked() {
        Location rax = Location.register(RAX);
        assertCodeRejected(
                "'limit' is not a variable of", c -> c.variable(c.root(), size.variable("limit"), 0, 4, rax));
        assertCodeRejected("has 0 variables named 'mus'", c -> c.variable(c.root(), "mus", 0, 4, rax));
        assertCodeRejected("the range of 'sum' is outside", c -> c.variable(c.root(), "sum", 0, 0x41, rax));
        assertCodeRejected(
                "register of another architecture",
                c -> c.variable(c.root(), "sum", 0, 4, Location.register(AArch64Register.X0)));
        assertCodeRejected(
                "+0x6: 'sum' has two locations at once",
                c -> c.variable(c.root(), "sum", 0, 8, rax).variable(c.root(), "sum", 6, 9, Location.register(RBX)));
    }

    @Test
    void framesAreChecked() {
        assertCodeRejected(
                "+0x8: more stack is released", c -> c.frame().allocate(4, 8).release(8, 16));
        assertCodeRejected(
                "+0x2: the frame change is out of order",
                c -> c.frame().allocate(4, 8).allocate(2, 8));
        assertCodeRejected("outside the method", c -> c.frame().allocate(0x41, 8));
        assertCodeRejected("needs a frame pointer", c -> c.frame().allocateDynamically(4));
        assertCodeRejected("earlier offset", c -> c.frame().resume(4, 4));
        assertCodeRejected("X19 is not a register of X86_64", c -> c.frame().push(1, AArch64Register.X19));
        assertCodeRejected(
                "X3 is not a register of X86_64", c -> c.frame().push(1, RBX).push(2, AArch64Register.X3));
        assertCodeRejected(
                "X3 is not a register of X86_64",
                c -> c.frame()
                        .state(1, c.frame().getCurrentState().with(RBX, new RegisterRule.Moved(AArch64Register.X3))));
        assertCodeRejected(
                "the stack pointer is unknown",
                c -> c.frame().setFramePointer(3, RBP).allocateDynamically(6).save(9, RBX, 0));
    }

    @Test
    void rejectsEscapedBuildersAndScopes() {
        List<CodeBuilder> escaped = new ArrayList<>();
        List<FrameBuilder> frames = new ArrayList<>();
        program.code(size, Address.of(0), 4, code -> {
            escaped.add(code);
            frames.add(code.frame());
        });
        CodeBuilder done = escaped.get(0);
        assertRejected("its code is complete", () -> done.line(0, done.root(), 1));
        assertRejected("its code is complete", () -> frames.get(0).allocate(1, 8));
        assertRejected("belongs to other code", () -> program.code(total, START, 4, c -> c.line(0, done.root(), 1)));
        assertRejected(
                "belongs to another program",
                () -> Program.builder(Target.LINUX_X86_64).code(total, START, 4, c -> {}));
    }

    @Test
    void partOfMustReferenceEntryOfSameMethod() {
        program.code(size, START, 4, code -> {}).code(total, Address.of(8), 4, code -> code.partOf(START));
        assertRejected("total() at 0x8: is a part of Cart_total, where the method does not start", program::build);
    }

    @Test
    void definitionsAreUnique() {
        assertRejected("shop.Cart: the class is defined twice", () -> program.defineClass("shop.Cart", c -> {}));
        assertRejected(
                "size(int): the method is defined twice",
                () -> program.defineMethod(cart, "size", m -> m.parameter("other", INT)));
        assertRejected(
                "shop.Item::price: its class is not defined",
                () -> program.defineMethod(ClassRef.of("shop.Item"), "price", m -> {}));
    }

    @Test
    void rejectsClassThatClosesCycle() {
        program.defineClass("A", c -> c.superclass(ClassRef.of("B")));
        program.defineClass(
                "B", c -> c.field("cs", new Type.Array(ClassRef.of("C").embedded(), 2), 0));
        assertRejected("C: cycle", () -> program.defineClass("C", c -> c.superclass(ClassRef.of("A"))));
        assertRejected(
                "D: cycle",
                () -> program.defineClass("D", c -> c.field("self", c.self().embedded(), 0)));
        program.defineClass("P", c -> c.aliasOf(ClassRef.of("Q").pointer()));
        assertRejected("Q: cycle", () -> program.defineClass("Q", c -> c.aliasOf(ClassRef.of("P"))));
        assertThat(program.isDefined(ClassRef.of("C"))).isFalse();
    }

    @Test
    void acceptsCyclicReferences() {
        ClassRef pointer = program.defineClass("NodePointer", c -> c.aliasOf(ClassRef.of("Node")));
        ClassRef node =
                program.defineClass("Node", c -> c.field("next", pointer, 0).field("self", c.self(), 8));
        assertThat(program.build().sizeOf(node.embedded())).isEqualTo(16);
    }

    @Test
    void membersAreChecked() {
        assertRejected("f: offset must be >= 0, got -4", () -> program.defineClass("A", c -> c.field("f", INT, -4)));
        assertRejected(
                "A: an alias",
                () -> program.defineClass("A", c -> c.aliasOf(INT).field("f", INT, 0)));
        assertRejected(
                "A: an interface",
                () -> program.defineClass("A", c -> c.implementor(cart).superclass(cart)));
        assertRejected("cannot be located in a stack frame", () -> program.global("g", INT, Location.frame(-8)));
        assertRejected(
                "'p' is out of order",
                () -> program.defineMethod(cart, "m", m -> m.local("l", INT).parameter("p", INT)));
        program.defineClass("Huge", c -> c.field("f", new Type.Array(INT, Integer.MAX_VALUE), 0));
        assertRejected("larger than the limit of 2 GiB", program::build);
    }

    @Test
    void namesAndValuesAreChecked() {
        assertRejected("class ''", () -> ClassRef.of(""));
        assertRejected("symbol 'a\\0b'", () -> Address.symbol("a\0b"));
        assertCodeRejected("source file ''", c -> c.line(0, c.root(), "", 1, true));
        assertRejected("from 1 to 8 bytes", () -> Location.constant(1, 9));
        assertRejected("size must be 4 or 8", () -> new ReferenceEncoding(2, null, 0, 0));
        assertRejected("the heap base", () -> program.references(ReferenceEncoding.relativeTo(AArch64Register.X27)));
        assertRejected("compiled for X86_64", () -> program.build().withTarget(Target.LINUX_AARCH64));
    }
}
