package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Test;

class HarnessTest {
    @Test
    void missingToolThrows() {
        assertThatThrownBy(Tool.of("no-such-tool")::run).hasMessageContaining("cannot run no-such-tool");
    }

    @Test
    void hangingToolTimesOut() {
        assertThatThrownBy(Tool.of("sleep", 60).timeout(Duration.ofMillis(50))::run)
                .hasMessageContaining("timed out");
    }

    @Test
    void toolFailureIncludesOutput() {
        assertThatThrownBy(Tool.of("sh", "-c", "cat >&2; exit 3").input("the cause")::runForOutput)
                .hasMessageContainingAll("exited with 3", "the cause");
    }

    @Test
    void commandRunsAsSubprocess() {
        assertThat(Dvalin.createProcess("--help").runForOutput())
                .isEqualTo(Dvalin.run("--help").out())
                .contains("Usage: dvalin");
    }

    @OnEachGdb
    void transcriptSeparatesOutputByCommand(Gdb gdb) {
        Transcript session = gdb.run(Sample.HELLO.getImage(), "print 6 * 7", "nonsense", "run", "print 6 * 7");
        assertThat(session.getOutputs("print 6 * 7")).containsExactly("$1 = 42", "$2 = 42");
        assertThat(session.getOutput("nonsense")).startsWith("Undefined command");
        assertThat(session.getOutput("run")).contains("Hello [Point[name=p0");
    }
}
