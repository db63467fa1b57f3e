package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO_FULL;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.InlineStacks;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DepthLimitTest {
    private static final List<String> STACK = List.of(
            "Hello::leaf.* at Hello.java:9", "Hello::middle.* at Hello.java:13", "Hello::main.* at Hello.java:20");

    private static CodeAddresses addresses;
    private static List<List<String>> fullStacks;
    private static String leafAddress;

    @BeforeAll
    static void readTheUnlimitedStacks() {
        addresses = CodeAddresses.sampleText(HELLO_FULL.getImage(), 3000);
        fullStacks = InlineStacks.readStacks(addresses, HELLO_FULL.getRewrittenImage())
                .toList();
        leafAddress = Gdb.SYSTEM
                .run(HELLO_FULL.getRewrittenImage(), "break Hello::leaf", "run", "output/x $pc")
                .getOutput("output/x $pc");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void attributesDeeperCodeToCallLineOfLastRetainedFrame(int depth) {
        Path limited = HELLO_FULL.getRewrittenImage("--max-inline-depth", Integer.toString(depth));

        assertThat(fullStacks).anyMatch(stack -> stack.size() > depth + 1);
        List<List<String>> outermost = fullStacks.stream()
                .map(stack -> stack.subList(Math.max(0, stack.size() - depth - 1), stack.size()))
                .toList();
        assertThat(InlineStacks.readStacks(addresses, limited).toList()).containsExactlyElementsOf(outermost);

        for (Gdb gdb : Gdb.listInstalled()) {
            // gdb hides the inlined frames that start at a breakpoint's address, so take one step.
            String frames = gdb.run(limited, "starti", "break *" + leafAddress, "continue", "stepi", "backtrace")
                    .getOutput("backtrace");
            for (int frame = 0; frame <= depth; frame++) {
                assertThat(frames).containsPattern("#" + frame + " .*" + STACK.get(2 - depth + frame));
            }
        }
    }
}
