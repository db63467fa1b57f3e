package org.dvalin.testing.recovery;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Code;
import org.dvalin.model.Program;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.rewriter.ImportedImage;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Compares the debug info that is recovered from a stripped image with the DWARF that GraalVM wrote for it. */
public final class RecoveryAccuracy {
    private static final Pattern CALL = Pattern.compile("\\s*(\\p{XDigit}+):\\s+call.*");

    public int methodCount;
    public int foundStartCount;
    public int equalNameCount;
    public int callCount;
    public int identicalStackCount;

    /** As {@link #identicalStackCount}, if line 1, which GraalVM's DWARF gives a method without lines, counts as none. */
    public int identicalButForPlaceholderCount;

    /** The calls at which both have a line for the same frame, and the lines differ. */
    public final List<String> conflicts = new ArrayList<>();

    /** The calls at which the recovered stack has more frames. */
    public final List<Long> deeperCalls = new ArrayList<>();

    private record NamedLine(String name, int line) {}

    /** Compares {@code recovered} with {@code original} at every method start, and at every call site of its runtime metadata. */
    public RecoveryAccuracy(Path original, Path recovered) throws IOException {
        Map<Long, Code> expectedCode = readCode(original);
        Map<Long, Code> actualCode = readCode(recovered);
        expectedCode.forEach((start, expected) -> {
            Code actual = actualCode.get(start);
            methodCount++;
            foundStartCount += actual != null ? 1 : 0;
            equalNameCount += actual != null && getName(expected).equals(getName(actual)) ? 1 : 0;
        });
        List<Long> calls = listCallSites(recovered);
        Path addresses =
                TempFiles.write("calls", calls.stream().map(call -> call + "\n").collect(Collectors.joining()));
        List<List<NamedLine>> expected = readStacks(original, addresses);
        List<List<NamedLine>> actual = readStacks(recovered, addresses);
        for (int i = 0; i < calls.size(); i++) {
            compareStacks(calls.get(i), expected.get(i), actual.get(i));
        }
    }

    /** Returns a copy of {@code image} without symbols and debug info. */
    public static Path strip(Path image) {
        Path stripped = TempFiles.createPath(String.valueOf(image.getFileName()));
        Tool.of("strip", "-o", stripped, image).runForOutput();
        return stripped;
    }

    /** Returns the addresses of the call instructions in an x86-64 image. */
    public static List<Long> listCalls(Path image) {
        try (Stream<String> lines =
                Tool.of("llvm-objdump-19", "-d", "--no-show-raw-insn", image).runForLines()) {
            return lines.filter(line -> line.contains("call"))
                    .map(CALL::matcher)
                    .filter(Matcher::matches)
                    .map(call -> Long.parseLong(call.group(1), 16))
                    .toList();
        }
    }

    /** Returns the address before each recorded return address, by which a stack walk looks up a caller. */
    public static List<Long> listCallSites(Path image) throws IOException {
        try (ObjectFile file = ObjectFile.open(image)) {
            RuntimeMetadata metadata = RuntimeMetadata.read(file);
            return metadata.compiledMethods().stream()
                    .flatMap(method -> metadata.getCallSites(method).stream()
                            .map(site -> method.address() + site.returnOffset() - 1))
                    .toList();
        }
    }

    private static Map<Long, Code> readCode(Path image) throws IOException {
        Map<Long, Code> code = new HashMap<>();
        Program program = ImportedImage.readProgram(image, null, List.of(), Workers.onAllCores(), warning -> {});
        program.code().forEach(range -> code.put(range.address().offset(), range));
        return code;
    }

    /** Omits the class loader, and the suffix of a lambda class, for which the DWARF of JDK 21 has the builder's own. */
    private static String getName(Code code) {
        return code.method().owner().name().replaceFirst("\\$\\$Lambda.*", "\\$\\$Lambda") + "::"
                + code.method().name();
    }

    /** Returns the stack that llvm-symbolizer prints for each address, outermost frame first. */
    private static List<List<NamedLine>> readStacks(Path image, Path addresses) {
        String output = Tool.of("llvm-symbolizer-19", "--functions=short", "-e", image)
                .input(addresses)
                .runForOutput();
        return Pattern.compile("\n\n")
                .splitAsStream(output)
                .map(RecoveryAccuracy::parseStack)
                .toList();
    }

    private static List<NamedLine> parseStack(String text) {
        List<NamedLine> stack = new ArrayList<>();
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String name = lines.next();
            String[] position = lines.next().split(":", -1);
            stack.add(0, new NamedLine(name, Integer.parseInt(position[position.length - 2])));
        }
        return stack;
    }

    private static List<NamedLine> withoutPlaceholders(List<NamedLine> stack) {
        return stack.stream()
                .map(frame -> frame.line() == 1 ? new NamedLine(frame.name(), 0) : frame)
                .toList();
    }

    private void compareStacks(long address, List<NamedLine> expected, List<NamedLine> actual) {
        callCount++;
        identicalStackCount += expected.equals(actual) ? 1 : 0;
        identicalButForPlaceholderCount += withoutPlaceholders(expected).equals(withoutPlaceholders(actual)) ? 1 : 0;
        if (actual.size() > expected.size()) {
            deeperCalls.add(address);
        }
        for (int depth = 0; depth < Math.min(expected.size(), actual.size()); depth++) {
            NamedLine left = expected.get(depth);
            NamedLine right = actual.get(depth);
            if (left.name().equals(right.name())
                    && left.line() != 0
                    && right.line() != 0
                    && left.line() != right.line()) {
                conflicts.add("0x" + Long.toHexString(address) + ": expected " + expected + ", got " + actual);
                return;
            }
        }
    }
}
