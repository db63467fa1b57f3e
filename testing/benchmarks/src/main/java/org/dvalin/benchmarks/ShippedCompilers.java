package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.recovery.RecoveryAccuracy;
import org.dvalin.unwind.symbols.SourceFrame;
import org.dvalin.unwind.symbols.Symbolizer;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Runs the recovered Linux releases of Closure Compiler, alone and under perf and gdb. */
final class ShippedCompilers {
    /** Every Java thread starts in an entry point stub of this class. The C frames below it have no symbols. */
    static final String ROOT = "IsolateEnterStub";

    private static final String NOT_MEASURED = "n/a";
    private static final int FUNCTION_COUNT = 6000;

    private ShippedCompilers() {}

    static MarkdownTable measure() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "Shipped images after `rewrite`",
                "Image",
                "Program's output",
                "perf: Java leaf frames named",
                "perf: samples that reach the root",
                "gdb: Java frames at a breakpoint",
                "Frames whose line is not in the jar");
        Path script = TempFiles.write(
                "big.js",
                IntStream.range(0, FUNCTION_COUNT)
                        .mapToObj(i ->
                                "function f" + i + "(a) { var s = 0; for (var i = 0; i < a; i++) s += i; return s; }\n")
                        .collect(Collectors.joining()));
        for (String name : List.of("closure-musl", "closure-jdk24", "closure-arm64")) {
            Path original = RecoveryBenchmark.fetchImage(name);
            Path image = Dvalin.rewrite(original);
            if (name.endsWith("arm64")) {
                Path small = TempFiles.write("small.js", "function f(a) { return a + 1 + 2; }\n");
                List<String> emulator = List.of("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu");
                table.addRow(
                        name,
                        compareOutput(emulator, original, image, small),
                        NOT_MEASURED,
                        NOT_MEASURED,
                        NOT_MEASURED,
                        NOT_MEASURED);
                continue;
            }
            List<String> samples = recordWithPerf(image, script);
            table.addRow(
                    name,
                    compareOutput(List.of(), original, image, script),
                    countNamedLeaves(image, samples),
                    RecoveryBenchmark.formatPercent(
                            samples.stream()
                                    .filter(stack -> stack.contains(ROOT))
                                    .count(),
                            samples.size()),
                    countGdbFrames(image, script),
                    name.endsWith("musl")
                            ? compareWithJar(image, RecoveryBenchmark.fetchImage("closure-jar"))
                            : NOT_MEASURED);
        }
        return table;
    }

    private static String compareOutput(List<String> launcher, Path original, Path image, Path script) {
        if (!Tool.of(launcher, image, script)
                .runForOutput()
                .equals(Tool.of(launcher, original, script).runForOutput())) {
            throw new IllegalStateException("the output of " + original + " changed");
        }
        return "unchanged";
    }

    private static List<String> recordWithPerf(Path image, Path script) {
        RecordedProfile recording = RecordedProfile.of(500, "--all-user", "--call-graph", "dwarf,65528", image, script);
        String text = recording
                .createScriptCommand("--no-inline", "--max-stack", 1000, "-F", "ip,sym,dso")
                .runForOutput();
        return Pattern.compile("\n\n+")
                .splitAsStream(text)
                .map(String::strip)
                .filter(stack -> !stack.isEmpty())
                .toList();
    }

    /** perf prints file offsets. Those in the range of the Java code decide which leaves count. */
    private static String countNamedLeaves(Path image, List<String> samples) throws IOException {
        try (ObjectFile file = ObjectFile.open(image)) {
            RuntimeMetadata metadata = RuntimeMetadata.read(file);
            ObjectFile.Segment code = Objects.requireNonNull(
                    file.findSegment(metadata.compiledMethods().get(0).address(), 1));
            List<String> leaves = samples.stream()
                    .map(stack -> stack.lines().findFirst().orElseThrow())
                    .filter(leaf -> leaf.contains(image.toString()))
                    .filter(leaf -> metadata.findCompiledMethod(
                                    Long.parseLong(leaf, 0, leaf.indexOf(' '), 16) - code.fileOffset() + code.address())
                            != null)
                    .toList();
            return RecoveryBenchmark.formatPercent(
                    leaves.stream().filter(leaf -> leaf.contains("::")).count(), leaves.size());
        }
    }

    private static long countGdbFrames(Path image, Path script) {
        String backtrace = Gdb.SYSTEM
                .run(image, "break 'com.google.javascript.jscomp.Compiler::parseInputs'", "run " + script, "bt")
                .getOutput("bt");
        if (!backtrace.contains(ROOT) || !backtrace.contains("Compiler.java:")) {
            throw new IllegalStateException("expected a complete Java stack with lines in:\n" + backtrace);
        }
        return backtrace.lines().filter(frame -> frame.contains("::")).count();
    }

    /** Counts the frames at call sites whose line is in a method of the same name in the jar's class. */
    private static String compareWithJar(Path image, Path jar) throws IOException {
        Map<String, Set<Integer>> linesByMethod = new HashMap<>();
        Set<String> classes = new HashSet<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : zip.stream()
                    .filter(file -> file.getName().endsWith(".class"))
                    .toList()) {
                ClassNode node = new ClassNode();
                new org.objectweb.asm.ClassReader(zip.getInputStream(entry)).accept(node, 0);
                classes.add(node.name.replace('/', '.'));
                node.methods.forEach(method -> addLines(node.name.replace('/', '.'), method, linesByMethod));
            }
        }
        long total = 0;
        long found = 0;
        try (Symbolizer symbolizer = Symbolizer.open(image)) {
            for (long address : RecoveryAccuracy.listCallSites(image)) {
                for (SourceFrame frame : symbolizer.frames(address)) {
                    if (frame.line() != 0 && classes.contains(frame.function().owner())) {
                        total++;
                        found += linesByMethod
                                        .getOrDefault(frame.function().qualified(), Set.of())
                                        .contains(frame.line())
                                ? 1
                                : 0;
                    }
                }
            }
        }
        return MarkdownTable.formatCount(total - found) + " of " + MarkdownTable.formatCount(total);
    }

    private static void addLines(String className, MethodNode method, Map<String, Set<Integer>> linesByMethod) {
        String name = method.name.equals("<init>")
                ? className.replaceFirst(".*[.$]", "").replaceFirst("^\\d", "_$0")
                : method.name;
        Set<Integer> lines = linesByMethod.computeIfAbsent(className + "::" + name, key -> new HashSet<>());
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof LineNumberNode line) {
                lines.add(line.line);
            }
        }
    }
}
