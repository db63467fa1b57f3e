package org.dvalin.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Inline stacks as a symbolizer reads them: the file and line of each frame, innermost first. */
public final class InlineStacks {
    private InlineStacks() {}

    /** Returns llvm-symbolizer's stack at each address, or an empty stack where it finds no line. */
    public static Stream<List<String>> readStacks(CodeAddresses addresses, Path image) {
        return readStacks(
                addresses, Tool.of("llvm-symbolizer-19", "--output-style=GNU", "--functions=none", "-ai", "-e", image));
    }

    /** Returns the stacks from {@code symbolizer}, which must print in the format of {@code addr2line -ai}. */
    public static Stream<List<String>> readStacks(CodeAddresses addresses, Tool symbolizer) {
        Stream<String> output = symbolizer.input(addresses.file()).runForLines();
        Iterator<String> lines = output.skip(1).iterator();
        return Stream.generate(() -> lines)
                .takeWhile(Iterator::hasNext)
                .map(InlineStacks::parseStack)
                .onClose(output::close);
    }

    private static List<String> parseStack(Iterator<String> lines) {
        List<String> stack = new ArrayList<>();
        while (lines.hasNext()) {
            String line = lines.next();
            if (line.startsWith("0x")) {
                break;
            } else if (!line.startsWith("??:")) {
                // binutils prints line 0 as a question mark.
                stack.add(line.endsWith(":?") ? line.replace(":?", ":0") : line);
            }
        }
        return stack;
    }

    /**
     * Compares two files at each address that has a stack in the first. If the addresses are consecutive rows of the
     * first's line table, it accepts the lines that a rewrite corrects.
     */
    public static Comparison compare(CodeAddresses addresses, Path before, Path after) {
        Comparison comparison = new Comparison();
        try (Stream<List<String>> expected = readStacks(addresses, before);
                Stream<List<String>> actual = readStacks(addresses, after)) {
            Iterator<List<String>> actualStacks = actual.iterator();
            int index = 0;
            String previousLine = "";
            for (Iterator<List<String>> stacks = expected.iterator(); stacks.hasNext(); index++) {
                List<String> stack = stacks.next();
                List<String> actualStack = actualStacks.next();
                if (!stack.isEmpty()) {
                    comparison.add(
                            "address number " + index,
                            stack,
                            isCorrected(stack, actualStack, previousLine) ? stack : actualStack);
                    previousLine = stack.get(0);
                }
            }
        }
        return comparison;
    }

    /** GraalVM repeats the previous row's line for code that has none, and starts a Kotlin method at its last line. */
    private static boolean isCorrected(List<String> before, List<String> after, String previousLine) {
        return before.size() == after.size()
                && IntStream.range(0, before.size())
                        .allMatch(frame -> before.get(frame).equals(after.get(frame))
                                || (frame == 0 && before.get(0).equals(previousLine))
                                || isEarlierKotlinLine(before.get(frame), after.get(frame)));
    }

    private static boolean isEarlierKotlinLine(String before, String after) {
        int line = before.lastIndexOf(':') + 1;
        return before.startsWith(".kt:", line - 4)
                && after.startsWith(before.substring(0, line))
                && Integer.parseInt(after.substring(line)) < Integer.parseInt(before.substring(line));
    }
}
