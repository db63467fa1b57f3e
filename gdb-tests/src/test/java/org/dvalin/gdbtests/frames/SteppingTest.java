package org.dvalin.gdbtests.frames;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.dvalin.gdbtests.OnEachGdb;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Transcript;

class SteppingTest {
    @OnEachGdb
    void inlinedMethodBreakpointStopsOncePerCall(Gdb gdb) {
        Transcript session = gdb.run(
                Sample.HELLO_FULL.getRewrittenImage(),
                "break Hello::leaf",
                "ignore 1 1000",
                "break Hello::middle",
                "ignore 2 1000",
                "run",
                "info breakpoints 1",
                "info breakpoints 2");
        assertThat(session.getOutput("info breakpoints 1")).contains("already hit 10 times");
        assertThat(session.getOutput("info breakpoints 2")).contains("already hit 5 times");
    }

    @OnEachGdb
    void nextFollowsLoopIterationsInOrder(Gdb gdb) {
        List<String> commands = new ArrayList<>(List.of("break Hello::main", "run"));
        commands.addAll(Collections.nCopies(12, "next"));
        Transcript session = gdb.run(Sample.HELLO_FULL.getRewrittenImage(), commands.toArray(String[]::new));
        assertThat(session.getOutput("run")).containsPattern("\\(args=0x\\p{XDigit}+.*\\) at Hello.java:18");
        List<String> lines = session.getOutputs("next").stream()
                .map(stop -> stop.split("\\s", 2)[0])
                .toList();
        assertThat(lines).startsWith("19", "20").doesNotContain("22").endsWith("19", "20", "19", "20", "19", "20");
    }
}
