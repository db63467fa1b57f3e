package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.SectionSizes;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageLayoutTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"app", "app.debug"})
    void rewritesSplitPairGivenEitherFile(String inputName) throws IOException {
        Path before = Files.createDirectory(directory.resolve("before"));
        HELLO.splitInto(before);
        long sizeBefore = SectionSizes.sumDebugSections(before.resolve("app.debug"));

        Dvalin.run("rewrite", before.resolve(inputName), "-o", directory.resolve(inputName))
                .orThrow();

        assertThat(SectionSizes.sumDebugSections(directory.resolve("app.debug")))
                .isLessThan(sizeBefore);
        assertThat(Tool.of("readelf", "-SW", directory.resolve("app")).runForOutput())
                .doesNotContain(".debug_info");
        GdbAssertions.assertHelloIsDebuggable(directory.resolve("app"));
    }

    @Test
    void sharedLibraryIsDebuggableFromHost() {
        Path library = Sample.link(
                HELLO.getObjectFile(), directory.resolve("libhello.so"), "-shared", "-fPIC", "-Wl,-Bsymbolic");
        Tool.of("gcc", "-o", directory.resolve("host"), library, "-Wl,--allow-shlib-undefined")
                .runForOutput();

        Dvalin.run("rewrite", library, "--in-place").orThrow();

        GdbAssertions.assertHelloIsDebuggable(directory.resolve("host"));
    }

    /** The C unit is DWARF 4 and comes before the Java units; the others are linked after them. */
    @Test
    void preservesCCppAndRustUnitsInNonPieImage() {
        compile("gcc", "-gdwarf-4", "-gstrict-dwarf", "-O2", "-c", Project.resolveResource("foreign/first.c"));
        compile(
                "clang++-19",
                "-gdwarf-5",
                "-O1",
                "-ffunction-sections",
                "-c",
                Project.resolveResource("foreign/second.cpp"));
        compile(
                "rustc",
                "-g",
                "--crate-type=lib",
                "--emit=obj",
                "-Cpanic=abort",
                "-Cdebug-assertions=off",
                Project.resolveResource("foreign/third.rs"));
        compile("ld", "-r", "first.o", HELLO.getObjectFile(), "-o", "both.o");
        Path image = Sample.link(
                directory.resolve("both.o"),
                directory.resolve("mixed"),
                "-no-pie",
                "-Wl,--wrap=main",
                directory.resolve("second.o"),
                directory.resolve("third.o"));

        Path rewritten = Dvalin.rewrite(image);

        Tool.of("llvm-dwarfdump-19", "--verify", "--quiet", rewritten).runForOutput();
        for (Gdb gdb : Gdb.listInstalled()) {
            Transcript session = gdb.run(
                    rewritten,
                    "break Hello::main",
                    "run",
                    "set backtrace past-main on",
                    "backtrace",
                    "frame function third::through_rust",
                    "print baton",
                    "up",
                    "print *this",
                    "up 3",
                    "print c_local",
                    "print c_ticket");
            assertThat(session.getOutput("backtrace"))
                    .containsSubsequence(
                            "Hello.java:18",
                            "through_rust (argc=1",
                            "third.rs:15",
                            "relay::Runner<long>::pass",
                            "second.cpp:7",
                            "hand_over",
                            "first.c:12",
                            "__wrap_main",
                            "first.c:17");
            assertThat(session.getOutput("print baton")).endsWith("third::Baton::Held{by: 3}");
            assertThat(session.getOutput("print *this")).endsWith("{laps = 4}");
            assertThat(session.getOutput("print c_local")).endsWith("= 100");
            assertThat(session.getOutput("print c_ticket")).contains("number = 17", "\"from C\"");
        }
    }

    private void compile(Object... command) {
        Tool.of(command).inDirectory(directory).runForOutput();
    }
}
