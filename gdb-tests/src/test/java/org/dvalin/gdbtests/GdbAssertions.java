package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Transcript;

/** Assertions on gdb sessions, shared by several tests. */
final class GdbAssertions {
    private GdbAssertions() {}

    /**
     * Stops at {@code method} and evaluates {@code pairs}, each an expression and a substring of its expected output.
     */
    static void assertPrintedValues(Gdb gdb, Path image, String method, String[][] pairs) {
        Stream<String> prints = Arrays.stream(pairs).map(pair -> "print " + pair[0]);
        Transcript session = gdb.run(
                image,
                Stream.concat(Stream.of("break " + method, "run"), prints).toArray(String[]::new));
        assertSoftly(softly -> {
            for (String[] pair : pairs) {
                softly.assertThat(session.getOutput("print " + pair[0]))
                        .as(pair[0])
                        .contains(pair[1]);
            }
        });
    }

    /** Checks that a program made from {@code hello} runs, stops and shows its source, variables and stack. */
    static void assertHelloIsDebuggable(Path program) {
        for (Gdb gdb : Gdb.listInstalled()) {
            Transcript session = gdb.run(
                    List.of("-iex", "set breakpoint pending on", program),
                    "break Hello::main",
                    "run",
                    "print args->len",
                    "backtrace",
                    "continue");
            assertThat(session.getOutput("run")).contains("Hello::main", "Hello.java:18");
            assertThat(session.getOutput("print args->len")).isEqualTo("$1 = 0");
            assertThat(session.getOutput("backtrace")).contains("JavaMainWrapper::runCore0");
            assertThat(session.getOutput("continue")).contains("Hello [Point[name=p0, value=3]", "exited normally");
        }
    }
}
