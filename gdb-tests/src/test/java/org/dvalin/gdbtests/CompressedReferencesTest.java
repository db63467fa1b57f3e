package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.Primitive.BYTE;
import static org.dvalin.model.Primitive.INT;
import static org.dvalin.model.X64Register.R14;
import static org.dvalin.model.X64Register.RDI;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Address;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Target;
import org.dvalin.model.Type;
import org.dvalin.rewriter.Attachment;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The printers on a live heap with the encoding of GraalVM 25.4. With G1, the hub is not at offset 0. */
class CompressedReferencesTest {
    private static final ReferenceEncoding REFERENCES = new ReferenceEncoding(4, R14, 0, 3);
    private static final String ITEMS = "java.util.ArrayList(3) = {\"tea\", null, \"milk\"}";
    private static final Map<String, String> EXPECTED_VALUES = Map.of(
            "cart", "shop.Cart@ = {owner = \"Ada\", items = " + ITEMS + ", next = null, count = 7}",
            "cart->owner", "\"Ada\"",
            "cart->items", ITEMS,
            "cart->next", "null",
            "cart->count", "7");

    private static Type getReferenceType(String className) {
        return ClassRef.of(className).encoded(REFERENCES);
    }

    private static Program buildProgram(int hubOffset) {
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64).references(REFERENCES);
        Type hub = new Type.Encoded(ClassRef.of("java.lang.Class"), new ReferenceEncoding(4, R14, 5, 3), "Hub");
        ClassRef header = program.defineClass("_objhdr", c -> {
            c.kind(ClassDef.Kind.STRUCT).field("hub", hub, hubOffset);
            if (hubOffset > 0) {
                c.field("reserved", INT, 0);
            }
        });
        int start = hubOffset + 4;
        ClassRef object = program.defineClass("java.lang.Object", c -> c.superclass(header));
        program.defineClass(
                "java.lang.Class",
                c -> c.superclass(object).field("name", getReferenceType("java.lang.String"), start));
        program.defineClass("byte[]", c -> c.superclass(object).arrayOf(BYTE, start, start + 4));
        program.defineClass(
                "java.lang.Object[]", c -> c.superclass(object).arrayOf(object.encoded(REFERENCES), start, start + 4));
        program.defineClass(
                "java.lang.String",
                c -> c.superclass(object)
                        .field("value", getReferenceType("byte[]"), start)
                        .field("coder", BYTE, start + 4));
        program.defineClass(
                "java.util.ArrayList",
                c -> c.superclass(object)
                        .field("elementData", getReferenceType("java.lang.Object[]"), start)
                        .field("size", INT, start + 4));
        ClassRef cart = program.defineClass(
                "shop.Cart",
                c -> c.source("shop/Cart.java")
                        .superclass(object)
                        .field("owner", getReferenceType("java.lang.String"), start)
                        .field("items", object.encoded(REFERENCES), start + 4)
                        .field("next", c.self().encoded(REFERENCES), start + 8)
                        .field("count", INT, start + 12));
        Method inspect = program.defineMethod(cart, "inspect", m -> m.parameter("cart", cart));
        program.code(
                inspect,
                Address.symbol("inspect"),
                1,
                c -> c.line(0, c.root(), 5).variable(c.root(), "cart", 0, 1, Location.register(RDI)));
        return program.build();
    }

    private static Path buildImage(int hubOffset) throws IOException {
        Path image = TempFiles.createPath("app");
        Path source = Project.resolveResource("versions/compressed-heap.s");
        Tool.of("gcc", "-Wa,--defsym,HUB_OFFSET=" + hubOffset, source, "-o", image)
                .runForOutput();
        Emitter.withDefaults().emit(buildProgram(hubOffset), Attachment.inPlace(image));
        return Dvalin.rewrite(image);
    }

    private static String[] appendPrintCommands(String... commands) {
        return Stream.concat(
                        Stream.of(commands), EXPECTED_VALUES.keySet().stream().map(name -> "p " + name))
                .toArray(String[]::new);
    }

    private static void assertValues(Transcript session) {
        EXPECTED_VALUES.forEach((expression, expected) -> assertThat(session.getOutput("p " + expression)
                        .replaceAll("@\\p{XDigit}+", "@")
                        .replace("nullptr", "null"))
                .as("%s in %s", expression, session)
                .endsWith(expected));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void gdbPrintsValues(int hubOffset) throws IOException {
        Path image = buildImage(hubOffset);
        for (Gdb gdb : Gdb.listInstalled()) {
            assertValues(gdb.run(
                    List.of("-iex", "add-auto-load-safe-path " + image.getParent(), image),
                    appendPrintCommands("break Cart.java:5", "run")));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void lldbPrintsValues(int hubOffset) throws IOException {
        Path image = buildImage(hubOffset);
        Path script = TempFiles.write(
                "java_printers.py", Dvalin.run("printers", image).orThrow().out());

        assertValues(Lldb.run(image, appendPrintCommands("command script import " + script, "b Cart.java:5", "run")));
    }
}
