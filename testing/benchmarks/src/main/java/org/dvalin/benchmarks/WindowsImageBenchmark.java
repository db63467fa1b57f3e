package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.recovery.RecoveryAccuracy;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.testing.windows.Wine;
import org.dvalin.unwind.symbols.Symbolizer;
import org.dvalin.writer.codeview.InlineSites;

/** The Windows release of Closure Compiler after {@code rewrite}: under Wine and winedbg, and in three PDB readers. */
final class WindowsImageBenchmark implements Benchmark {
    private static final int ADDRESS_COUNT = 5000;
    private static final String BREAKPOINT = "com.google.javascript.jscomp.Compiler::parseInputs";

    @Override
    public List<MarkdownTable> run() throws IOException {
        Path original = RecoveryBenchmark.fetchImage("closure-windows");
        List<Long> addresses = new ArrayList<>();
        for (long address : RecoveryAccuracy.listCallSites(original)) {
            addresses.add(address);
        }
        Collections.shuffle(addresses, new Random(1));
        List<Long> sample = addresses.subList(0, ADDRESS_COUNT);
        List<List<ReportedFrame>> expected = readMetadataFrames(original, sample);
        String expectedOutput =
                runCompiler(Files.copy(original, createDirectoryWithShim().resolve("compiler.exe")));

        MarkdownTable table = new MarkdownTable(
                "closure-windows after `rewrite`",
                "Inline sites",
                "PDB",
                "Stacks that differ: llvm-symbolizer",
                "lldb",
                "dbghelp",
                "winedbg: Java frames with a line",
                "`stacks`: Java frames with a line");
        for (InlineSites layout : InlineSites.values()) {
            String name = layout.name().toLowerCase(Locale.ROOT);
            Path image = createDirectoryWithShim().resolve("compiler.exe");
            Dvalin.run("rewrite", original, "-o", image, "--inline-sites", name).orThrow();
            Dvalin.run("verify", image).orThrow();
            if (!runCompiler(image).equals(expectedOutput)) {
                throw new IllegalStateException("the output of " + original + " changed");
            }
            List<List<ReportedFrame>> stacks = layout == InlineSites.FLAT
                    ? expected.stream().map(ExternalPdbReader::flatten).toList()
                    : expected;
            table.addRow(
                    name,
                    MarkdownTable.formatMegabytes(Files.size(image.resolveSibling("compiler.pdb"))),
                    countDifferences(ExternalPdbReader.LLVM_SYMBOLIZER, image, sample, stacks),
                    countDifferences(ExternalPdbReader.LLDB, image, sample, stacks),
                    countDifferences(ExternalPdbReader.DBGHELP, image, sample, stacks),
                    countJavaFrames(runDebugger(image)),
                    countJavaFrames(Dvalin.run("stacks", image.resolveSibling("compiler.mdmp"))
                            .orThrow()
                            .out()));
        }
        return List.of(table);
    }

    /** The original has no PDB, so these frames come from its runtime metadata. */
    private static List<List<ReportedFrame>> readMetadataFrames(Path original, List<Long> addresses)
            throws IOException {
        try (Symbolizer symbolizer = Symbolizer.open(original)) {
            return addresses.stream()
                    .map(address -> symbolizer.frames(address).stream()
                            .map(frame -> new ReportedFrame(
                                    // A linkage name has an underscore before a leading digit, and the model's name has
                                    // none.
                                    frame.function().qualified().replaceFirst("::_(\\d)", "::$1"),
                                    frame.file() == null ? "" : frame.file(),
                                    frame.line()))
                            .toList())
                    .toList();
        }
    }

    private static String countDifferences(
            ExternalPdbReader reader, Path image, List<Long> addresses, List<List<ReportedFrame>> expected)
            throws IOException {
        List<List<ReportedFrame>> actual = reader.readFrames(image, addresses);
        int[] different = IntStream.range(0, actual.size())
                .filter(i -> !ExternalPdbReader.matchesIgnoringQualifiers(
                        removeFilesWithoutLine(expected.get(i)), removeFilesWithoutLine(actual.get(i))))
                .toArray();
        IntStream.of(different)
                .limit(5)
                .forEach(i -> System.err.printf(
                        "%s at %#x: %s%n  expected %s%n", reader, addresses.get(i), actual.get(i), expected.get(i)));
        return different.length + " of " + MarkdownTable.formatCount(actual.size());
    }

    /** The model has no file where it has no line. */
    private static List<ReportedFrame> removeFilesWithoutLine(List<ReportedFrame> stack) {
        return stack.stream()
                .map(frame -> frame.line() == 0 ? new ReportedFrame(frame.function(), "", 0) : frame)
                .toList();
    }

    private static Path createDirectoryWithShim() throws IOException {
        Path directory = TempFiles.createDirectory();
        Path shim = Project.resolveResource("windows/wine-shim.c");
        Tool.of(WindowsToolchain.GCC, "-O1", "-shared", shim, "-o", directory.resolve("psapi.dll"))
                .runForOutput();
        Files.writeString(directory.resolve("small.js"), "function f(a) { return a + 1 + 2; }\n");
        return directory;
    }

    private static Tool createWineCommand(Path image, Object... arguments) {
        return Wine.createCommand(arguments)
                .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=;psapi=n")
                .inDirectory(image.resolveSibling(""))
                .timeout(Duration.ofMinutes(10));
    }

    private static String runCompiler(Path image) {
        return createWineCommand(image, "compiler.exe", "small.js").runForOutput();
    }

    /** Returns the backtrace at a breakpoint, where it also writes {@code compiler.mdmp}. */
    private static String runDebugger(Path image) throws IOException {
        long address = findFunction(image);
        return createWineCommand(image, "winedbg", "compiler.exe", "small.js")
                .input("break *0x%x\ncont\nbt\nminidump \"compiler.mdmp\"\nkill\nquit\n".formatted(address))
                .runForOutput();
    }

    /** winedbg's expression syntax has no names with dots. */
    private static long findFunction(Path image) throws IOException {
        try (Symbolizer symbolizer = Symbolizer.open(image)) {
            for (long address = WindowsToolchain.TEXT;
                    address < WindowsToolchain.TEXT + Files.size(image);
                    address += 16) {
                if (symbolizer.frames(address).stream()
                        .anyMatch(frame -> frame.function().qualified().equals(BREAKPOINT))) {
                    return address;
                }
            }
        }
        throw new IllegalStateException(image + " has no " + BREAKPOINT);
    }

    private static long countJavaFrames(String backtrace) {
        if (!backtrace.contains(ShippedCompilers.ROOT) || !backtrace.contains("Compiler.java:")) {
            throw new IllegalStateException("expected a complete Java stack with lines in:\n" + backtrace);
        }
        return backtrace
                .lines()
                .filter(frame -> frame.matches(".*\\.java:[1-9].*"))
                .count();
    }
}
