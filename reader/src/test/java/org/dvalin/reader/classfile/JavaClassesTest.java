package org.dvalin.reader.classfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.model.Primitive.INT;
import static org.dvalin.model.Primitive.LONG;
import static org.dvalin.model.X64Register.R14;
import static org.dvalin.model.X64Register.RBX;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.dvalin.model.Access;
import org.dvalin.model.Address;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Field;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.StaticField;
import org.dvalin.model.Target;
import org.dvalin.model.Variable;
import org.dvalin.model.work.Workers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class JavaClassesTest {
    private static final String SOURCE = """
            package shop;
            public class Cart {
                private String owner;
                static int made;
                static long sum(long start, int count) {
                    for (int i = 0; i < count; i++) {
                        start += twice(i);
                    }
                    String label = "done";
                    return start;
                }
                static int twice(int value) {
                    int result = value * 2;
                    return result;
                }
                Runnable later(int delay) {
                    java.util.function.IntUnaryOperator add = extra -> delay + extra;
                    return new Runnable() {
                        public void run() {}
                    };
                }
                record Line(String item, int price) {}
                static class Gift extends Cart {}
                static class Twin { void Twin() {} int id() { return 1; } static int id(Twin twin) { return 2; } }
            }
            """;

    @TempDir
    static Path directory;

    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);

    @BeforeAll
    static void compileSources() throws IOException {
        String source =
                Files.writeString(directory.resolve("Cart.java"), SOURCE).toString();
        runTool("javac", "-g", "-d", directory + "/full", source);
        runTool("javac", "-parameters", "-d", directory + "/default", source);
        runTool("javac", "-g:none", "-d", directory + "/none", source);
        runTool("jar", "cf", directory + "/shop.jar", "-C", directory + "/full", ".");
    }

    private static void runTool(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private JavaClasses openClasses(String entry) throws IOException {
        return new JavaClasses(program, ClassPath.of(directory.resolve(entry)), layout -> {});
    }

    private static List<String> formatVariables(BytecodeMethod method) {
        return method.method().variables().stream()
                .map(variable -> variable.type() + " " + variable.name() + ":" + variable.line())
                .toList();
    }

    private CodeColumns buildCode(JavaClasses java, BytecodeMethod method, Consumer<BytecodeBuilder> description) {
        java.code(method, Address.of(0), 0x40, description);
        return unpackFirstCode(program.build());
    }

    private static CodeColumns unpackFirstCode(Program program) {
        CodeColumns columns = new CodeColumns();
        program.code().get(0).unpack(columns);
        return columns;
    }

    private static List<String> formatLiveRanges(CodeColumns code) {
        LiveRanges ranges = code.liveRanges();
        return IntStream.range(0, ranges.count())
                .mapToObj(i -> "%s %x-%x"
                        .formatted(
                                code.scopes()
                                        .method(ranges.scope(i))
                                        .variables()
                                        .get(ranges.variable(i)),
                                ranges.start(i),
                                ranges.end(i)))
                .toList();
    }

    @Test
    void readsNamesTypesAndLinesFromJar() throws IOException {
        BytecodeMethod sum = openClasses("shop.jar").method("shop.Cart", "sum", "(JI)J");
        assertThat(formatVariables(sum))
                .containsExactly("long start:6", "int count:6", "int i:6", "java.lang.String label:9");
        assertThat(sum.method().source()).isEqualTo("shop/Cart.java");
        assertThat(List.of(sum.lineAt(0), sum.lineAt(8), sum.lineAt(15), sum.lineAt(21)))
                .containsExactly(6, 7, 6, 9);
    }

    @Test
    void mapsSlotToLiveVariable() throws IOException {
        JavaClasses java = openClasses("full");
        BytecodeMethod twice = java.method("shop.Cart", "twice", "(I)I");
        CodeColumns code = buildCode(java, java.method("shop.Cart", "sum", "(JI)J"), c -> {
            c.at(0x04, c.root(), 0).at(0x08, c.root(), 7);
            c.at(0x10, c.root().inline(9, twice), 0).at(0x18, c.root().inline(9, twice), 4);
            c.at(0x20, c.root(), 21).at(0x30, c.root(), 24);
            c.slot(c.root(), 3, 0x02, 0x38, Location.register(RBX));
            c.slot(c.root().inline(9, twice), 1, 0, 0x40, Location.frame(-16));
        });
        assertThat(formatLiveRanges(code)).containsExactly("i 8-20", "label 30-38", "result 18-20");
        assertThat(IntStream.range(0, code.rows().count()).map(code.rows()::line))
                .containsExactly(6, 6, 7, 13, 14, 9, 10);
        assertThat(code.scopes().callLine(1)).isEqualTo(7);
    }

    @Test
    void mergesRangesOfInlinedCallOnlyWithCopyNumber() throws IOException {
        JavaClasses java = openClasses("full");
        BytecodeMethod twice = java.method("shop.Cart", "twice", "(I)I");
        CodeColumns code = buildCode(java, java.method("shop.Cart", "sum", "(JI)J"), c -> {
            Invocation unknown = c.root().inline(9, twice);
            Invocation numbered = c.root().inline(9, twice, 0);
            c.at(0, unknown, 0).at(1, unknown, 4).at(2, numbered, 0).at(3, unknown, 0);
            c.at(4, numbered, 4).at(5, c.root().inline(9, twice, 1), 0);
        });
        assertThat(IntStream.range(0, 6).map(code.rows()::scope)).containsExactly(1, 1, 2, 3, 2, 4);
    }

    @Test
    void describesNestedClassesLambdasAndRecords() throws IOException {
        JavaClasses java = openClasses("full");
        BytecodeMethod lambda = java.method("shop.Cart", "lambda$later$0", "(II)I");
        assertThat(formatVariables(lambda)).containsExactly("int delay:17", "int extra:17");
        assertThat(lambda.method().isSynthetic()).isFalse();
        Method run = java.method("shop.Cart$1", "run", "()V").method();
        assertThat(run.source() + ":" + run.line()).isEqualTo("shop/Cart.java:19");
        BytecodeMethod line = java.method("shop.Cart$Line", "<init>", "(Ljava/lang/String;I)V");
        assertThat(line.method()).hasToString("shop.Cart$Line::Line(java.lang.String, int)");
        assertThat(line.method().variables()).map(Variable::name).containsExactly("this", "item", "price");
    }

    @Test
    void distinguishesMethodsWithCollidingSignatures() throws IOException {
        ClassRef twin = openClasses("full").define("shop.Cart$Twin");
        assertThat(program.build().methods(twin))
                .map(method -> method.name() + method.parameters())
                .containsExactlyInAnyOrder("<init>[this]", "Twin[this]", "id[this]", "id[twin]");
    }

    @Test
    void layoutCallbackSetsFieldOffsetsOfSuperclasses() throws IOException {
        ReferenceEncoding references = ReferenceEncoding.relativeTo(R14);
        program.references(references);
        JavaClasses java = new JavaClasses(
                program,
                ClassPath.of(directory.resolve("full")),
                layout -> layout.fields().forEach(field -> layout.field(field, 16)));
        ClassRef gift = java.define("shop.Cart$Gift");
        ClassDef cart = program.build()
                .findDefinition(program.build().findDefinition(gift).superclass());
        assertThat(cart.fields())
                .containsExactly(
                        new Field("owner", ClassRef.of("java.lang.String").encoded(references), 16, Access.PRIVATE));
        assertThat(cart.statics()).containsExactly(new StaticField("made", INT, null, Access.PUBLIC));
    }

    @Test
    void omitsMultiTypeSlotsWithoutLocalVariableTable() throws IOException {
        JavaClasses java = openClasses("default");
        assertThat(formatVariables(java.method("shop.Cart", "twice", "(I)I")))
                .containsExactly("int value:13", "int slot1:0");
        assertThat(formatVariables(java.method("shop.Cart", "sum", "(JI)J")))
                .containsExactly("long start:6", "int count:6");
    }

    @Test
    void reportsNoFileOrLineWithoutDebugAttributes() throws IOException {
        BytecodeMethod sum = openClasses("none").method("shop.Cart", "sum", "(JI)J");
        assertThat(formatVariables(sum)).containsExactly("long arg0:0", "int arg1:0");
        assertThat(sum.fileAt(8)).isNull();
        assertThat(sum.lineAt(8)).isZero();
        assertThat(sum.variableAt(2, 8)).hasToString("arg1");
    }

    @Test
    void acceptsJdkHomeAsClassPathEntry() throws IOException {
        try (ClassPath jdk = ClassPath.of(Path.of(System.getProperty("java.home")))) {
            Method get = new JavaClasses(program, jdk, layout -> {})
                    .method("java.util.ArrayList", "get", "(I)Ljava/lang/Object;")
                    .method();
            assertThat(get.source()).isEqualTo("java/util/ArrayList.java");
            assertThat(get.line()).isPositive();
            assertThat(program.isDefined(ClassRef.of("java.lang.Object"))).isTrue();
        }
    }

    /** A method with a line of its own, and one of an inline function, laid out as kotlinc does. */
    private static void writeKotlinClass() throws IOException {
        ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        out.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "shop/MainKt", null, "java/lang/Object", null);
        out.visitSource("Main.kt", """
                SMAP
                Main.kt
                Kotlin
                *S Kotlin
                *F
                + 1 Main.kt
                shop/MainKt
                + 2 _Collections.kt
                kotlin/collections/CollectionsKt
                *L
                1#1,9:1
                1549#2:10
                1620#2,3:11
                *S KotlinDebug
                *F
                + 1 Main.kt
                shop/MainKt
                *L
                4#1:10
                4#1:11,3
                *E
                """);
        MethodVisitor main = out.visitMethod(Opcodes.ACC_STATIC, "main", "()V", null, null);
        Label[] labels = {new Label(), new Label(), new Label()};
        int[] lines = {4, 12, 5};
        for (int i = 0; i < labels.length; i++) {
            main.visitLabel(labels[i]);
            main.visitLineNumber(lines[i], labels[i]);
            main.visitInsn(i < 2 ? Opcodes.NOP : Opcodes.RETURN);
        }
        main.visitLocalVariable("$i$f$map", "I", null, labels[1], labels[2], 0);
        main.visitLocalVariable("item$iv", "I", null, labels[1], labels[2], 1);
        main.visitMaxs(0, 0);
        Files.write(
                Files.createDirectories(directory.resolve("kotlin/shop")).resolve("MainKt.class"), out.toByteArray());
    }

    @Test
    void resolvesFileAndLineThroughKotlinSourceMap() throws IOException {
        writeKotlinClass();
        BytecodeMethod main = openClasses("kotlin").method("shop.MainKt", "main", "()V");
        assertThat(IntStream.range(0, 3).mapToObj(index -> main.fileAt(index) + ":" + main.lineAt(index)))
                .containsExactly("shop/Main.kt:4", "kotlin/collections/_Collections.kt:1621", "shop/Main.kt:5");
        assertThat(main.method().variables()).map(Variable::name).containsExactly("item$iv");
    }

    private Program completeProgram(String entry) throws IOException {
        return Completion.of(program.build(), List.of(directory.resolve(entry)), Workers.onAllCores());
    }

    @Test
    void completionAddsOnlyMissingAttributes() throws IOException {
        ClassRef cart = program.defineClass("shop.Cart", c -> {});
        Method sum = program.defineMethod(
                cart, "sum", m -> m.returns(LONG).parameter("__0", LONG).parameter("mine", INT));
        program.defineMethod(cart, "twice", m -> m.source("Substitute.java").parameter("__0", INT));
        program.code(
                sum, Address.of(0), 8, c -> c.line(0, c.root(), 7).variable(c.root(), "__0", 0, 8, Location.frame(0)));
        Program completed = completeProgram("full");
        CodeColumns code = unpackFirstCode(completed);
        assertThat(code.method().variables()).map(Variable::name).containsExactly("start", "mine");
        assertThat(code.method().line()).isEqualTo(6);
        assertThat(code.rows().file(0) + ":" + code.rows().line(0)).isEqualTo("shop/Cart.java:7");
        assertThat(formatLiveRanges(code)).containsExactly("start 0-8");
        assertThat(completed.methods(cart))
                .map(method -> method.name() + method.parameters())
                .containsExactlyInAnyOrder(
                        "Cart[this]",
                        "sum[start, mine]",
                        "twice[__0]",
                        "later[this, delay]",
                        "lambda$later$0[delay, extra]");
        assertThat(completed.findDefinition(cart).statics())
                .map(StaticField::name)
                .containsExactly("made");
    }

    @Test
    void completionAppliesKotlinSourceMap() throws IOException {
        writeKotlinClass();
        Method main = program.defineMethod(
                program.defineClass("shop.MainKt", c -> c.source("shop/Main.kt")), "main", m -> {});
        program.code(main, Address.of(0), 8, c -> c.line(0, c.root(), 10));
        CodeColumns code = unpackFirstCode(completeProgram("kotlin"));
        assertThat(code.rows().file(0) + ":" + code.rows().line(0))
                .isEqualTo("kotlin/collections/_Collections.kt:1549");
    }

    @Test
    void rejectsInvalidArgumentsAndCorruptClassFiles() throws IOException {
        JavaClasses java = openClasses("full");
        assertThatThrownBy(() -> java.define("shop.Nope")).hasMessage("shop.Nope: is not on the class path");
        assertThatThrownBy(() -> java.define("../full/shop.Cart")).hasMessageContaining("is not on the class path");
        assertThatThrownBy(() -> java.method("shop.Cart", "sum", "()V")).hasMessageContaining("no method sum()V");
        assertThatThrownBy(() -> java.method("shop.Cart", "twice", "(I)I").lineAt(6))
                .hasMessage("shop.Cart::twice(int): has no bytecode index 6; the last is 5");
        assertThatThrownBy(() -> openClasses("Cart.java")).hasMessageEndingWith("Cart.java: not a jar");
        byte[] classBytes = Files.readAllBytes(directory.resolve("full/shop/Cart.class"));
        Files.write(
                Files.createDirectories(directory.resolve("cut/shop")).resolve("Cart.class"),
                Arrays.copyOf(classBytes, 300));
        assertThatThrownBy(() -> openClasses("cut").define("shop.Cart"))
                .hasMessageEndingWith("shop/Cart.class: a corrupt class file");
    }
}
