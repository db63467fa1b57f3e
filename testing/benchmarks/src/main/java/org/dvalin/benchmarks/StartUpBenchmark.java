package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.fuzz.Seeds;
import org.dvalin.model.Target;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Measures each command and each library entry point on a minimal input. */
final class StartUpBenchmark implements Benchmark {
    private static final String ADDRESS = "0x401000";

    @Override
    public List<MarkdownTable> run() throws IOException {
        Path image = Seeds.buildGraalImage();
        return List.of(measureCommands(image), measureApiCalls(image));
    }

    private static MarkdownTable measureCommands(Path image) throws IOException {
        Path rewritten = Dvalin.rewrite(image);
        Path output = TempFiles.createPath("out.exe");
        // The first run creates the launcher's CDS archive.
        Dvalin.createPackagedProcess("--version").runForOutput();
        MarkdownTable table =
                new MarkdownTable("Each command on a few kilobytes of input, through the launcher", "Command", "Cost");
        addCommandRow(table, "--help", "Usage");
        addCommandRow(table, "rewrite", "1 other units kept", image, "-o", output);
        addCommandRow(table, "rewrite --compress zstd", "1 other units kept", image, "-o", output);
        addCommandRow(table, "verify --against", "no faults", image, rewritten);
        addCommandRow(table, "stats", ".debug_info", image);
        addCommandRow(table, "symbolize", ".java:", image, ADDRESS);
        addCommandRow(table, "stacks", "leaf", Seeds.dumpCore(image));
        addCommandRow(
                table,
                "sources",
                "source files",
                image,
                Project.resolveResource("fuzz"),
                "-o",
                TempFiles.createDirectory());
        // Only a real image has printers, and nothing else of it is read.
        addCommandRow(table, "printers", "lldb", Sample.HELLO.getRewrittenImage());
        addCommandRow(
                table,
                "emit",
                "",
                Seeds.writeModel(Target.LINUX_X86_64),
                "--include",
                Seeds.assembleCode(Target.LINUX_X86_64),
                "-o",
                output);
        addCommandRow(table, "dump", "\"record\":\"code\"", image);
        addCommandRow(table, "pdb", "functions", Seeds.buildPe(), "-o", output);
        return table;
    }

    private static void addCommandRow(MarkdownTable table, String command, String expected, Object... arguments)
            throws IOException {
        Tool tool =
                Dvalin.createPackagedProcess(command.split(" ", -1), arguments).mergingErrors();
        table.addRow("`" + command + "`", ProcessCost.measureMedian(tool).requireOutput(expected));
    }

    private static MarkdownTable measureApiCalls(Path image) throws IOException {
        return new MarkdownTable("One call of the library, in a JVM with default options", "Call", "Cost")
                .addRow("None", measureCall("none"))
                .addRow(
                        "`Emitter.emit`, to an ELF object",
                        measureCall("emit", TempFiles.createPath("out.o")).requireOutput("bytes"))
                .addRow(
                        "`Rewriter.rewrite`",
                        measureCall("rewrite", image, TempFiles.createPath("out"))
                                .requireOutput("1 other units kept"))
                .addRow(
                        "`Symbolizer.frames`",
                        measureCall("symbolize", image, ADDRESS).requireOutput(".java"));
    }

    private static ProcessCost measureCall(Object... arguments) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return ProcessCost.measureMedian(
                Tool.of(java, "-cp", System.getProperty("java.class.path"), SingleApiCall.class.getName(), arguments));
    }
}
