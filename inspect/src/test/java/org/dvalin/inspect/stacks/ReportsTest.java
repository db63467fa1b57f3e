package org.dvalin.inspect.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.stacks.Frame;
import org.dvalin.unwind.stacks.Stack;
import org.dvalin.unwind.symbols.SourceFrame;
import org.junit.jupiter.api.Test;

class ReportsTest {
    private static final Frame UNNAMED = new Frame(0x7f10, "libz.so", 0x10, null, true);

    private final StringWriter out = new StringWriter();

    private static Frame createFrame(String name, boolean inlined) {
        return new Frame(0x5020, "app", 0x20, new SourceFrame(new FunctionName(name), "A.java", 7, 0, inlined), false);
    }

    private static Stack createStack(WalkEnd end, Frame... frames) {
        return new Stack(12, "main", "cpu-clock", 3_000_042_000L, List.of(frames), end);
    }

    @Test
    void textReportPrintsOneLinePerFrameForAnyName() throws IOException {
        new TextReport(out)
                .add(createStack(
                        WalkEnd.NO_INFORMATION, createFrame("a\nb", true), createFrame("read@@V2", false), UNNAMED));
        assertThat(out).hasToString("""
                thread 12 "main" at 3.000042: cpu-clock
                  #0  0x0000000000005020 a\uFFFDb at A.java:7 (inlined)
                  #1  0x0000000000005020 read at A.java:7 (app+0x20)
                  #2  0x0000000000007f10 ?? (libz.so+0x10, found without tables)
                  end: no information

                """);
    }

    @Test
    void foldedOutputCountsStacksAndSeparatesIncompleteOnes() throws IOException {
        CallTree tree = new CallTree();
        tree.add(createStack(WalkEnd.ROOT_REACHED, createFrame("Lx;", true), createFrame("run", false)));
        tree.add(createStack(WalkEnd.ROOT_REACHED, createFrame("run", false)));
        tree.add(createStack(WalkEnd.ROOT_REACHED, createFrame("Lx;", false), createFrame("run", false)));
        tree.add(createStack(WalkEnd.UNREADABLE_MEMORY, UNNAMED));
        tree.writeFolded(out);
        assertThat(out).hasToString("""
                main;[incomplete: unreadable memory];[libz.so] 1
                main;run 1
                main;run;Lx: 2
                """);
    }

    @Test
    void writesVeryDeepStackCompletely() throws IOException {
        CallTree tree = new CallTree();
        tree.add(
                new Stack(1, "t", "", -1, Collections.nCopies(100_000, createFrame("f", false)), WalkEnd.ROOT_REACHED));
        tree.writeFolded(out);
        assertThat(out).hasToString("t" + ";f".repeat(100_000) + " 1\n");
    }
}
