package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.dvalin.examples.TinyBackend;
import org.dvalin.gdbtests.OnEachGdb;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The example backend's object, from a class file to a debugger. */
class ExampleTest {
    private static final Path OBJECT = TempFiles.createPath("cart.o");

    @BeforeAll
    static void compile() throws IOException {
        Path classes = TempFiles.createDirectory();
        String source = Project.resolvePath("examples/shop/Cart.java").toString();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-g", "-d", classes.toString(), source))
                .isZero();
        TinyBackend.compile(classes, Project.resolvePath("examples"), OBJECT);
    }

    @OnEachGdb
    void gdbStepsThroughTheInlinedCallAndSeesLiveLocals(Gdb gdb) throws IOException {
        Transcript session = gdb.run(
                Linker.BFD.linkWithLibc(OBJECT),
                "break 'shop.Cart::total'",
                "run",
                "info locals",
                "step",
                "bt",
                "print *this",
                "next",
                "info locals",
                "next",
                "info locals",
                "up",
                "print cart->count",
                "continue");
        assertThat(session.getOutput("run")).contains("price=14", "13\t        int items = size();");
        assertThat(session.getOutput("step")).contains("shop.Cart::size", "return count;");
        assertThat(session.getOutput("bt")).containsSubsequence("size", "Cart.java:19", "total", ":13", "main", ":9");
        assertThat(session.getOutput("print *this")).contains("count = 3");
        List<String> locals = session.getOutputs("info locals");
        assertThat(locals.get(0)).contains("items = <optimized out>");
        assertThat(locals.get(1)).contains("items = 3", "sum = <optimized out>");
        assertThat(locals.get(2)).contains("items = 3", "sum = 42");
        assertThat(session.getOutput("print cart->count")).endsWith("= 3");
        assertThat(session.getOutput("continue")).contains("exited with code 052");
    }

    static Stream<Arguments> listLinkModes() {
        return Stream.of(Linker.values())
                .flatMap(linker -> Stream.of("-pie", "-static", "-shared").map(kind -> Arguments.of(linker, kind)));
    }

    @ParameterizedTest
    @MethodSource("listLinkModes")
    void objectIsDebuggableInEveryLinkMode(Linker linker, String kind) throws IOException {
        Path linked = linker.linkWithLibc(kind, "-Wl,--gc-sections", OBJECT);
        Transcript session = Gdb.SYSTEM.run(
                kind.equals("-shared") ? linker.linkWithLibc(linked) : linked,
                "set breakpoint pending on",
                "break Cart.java:19",
                "run",
                "bt");
        assertThat(session.getOutput("bt"))
                .containsSubsequence("size", "Cart.java:19", "total", "price=14", ":13", "main", ":9");
    }
}
