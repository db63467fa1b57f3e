package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.UnitLayout;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.RandomProgram;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Measures emitting a generated program with 30 million inlined calls through the library, and debugging it. */
final class ScaleBenchmark implements Benchmark {
    private static final int GDB_TIMEOUT_SECONDS = 90;
    private static final long GDB_MEMORY_LIMIT_GIB = 8;

    private final Path object = TempFiles.createPath("debug.o");

    @Override
    public List<MarkdownTable> run() throws IOException {
        MarkdownTable emitting = new MarkdownTable(
                "Generating, building and emitting a program in a 2 GB heap",
                "Classes, methods, inlined calls",
                "Time and resident size",
                "Object",
                "Time against the tenth");
        ProcessCost tenth = ProcessCost.measureMedian(createCompilerCommand(10, Emitter.UNLIMITED, UnitLayout.CLASS))
                .requireOutput("3000000 scopes");
        emitting.addRow("2,000, 20,000, 3 million", tenth, MarkdownTable.formatMegabytes(Files.size(object)), "");
        ProcessCost fullSize = ProcessCost.measureOnce(createCompilerCommand(1, Emitter.UNLIMITED, UnitLayout.CLASS))
                .requireOutput("30000000 scopes");
        emitting.addRow(
                "20,000, 200,000, 30 million",
                fullSize,
                MarkdownTable.formatMegabytes(Files.size(object)),
                MarkdownTable.formatFactor(fullSize.seconds(), tenth.seconds()));

        MarkdownTable debugging = new MarkdownTable(
                Gdb.SYSTEM + " to its first breakpoint in the large program",
                "Inline depth",
                "A unit per class",
                "A single unit");
        RandomProgram program = ScaleRun.createProgram(1);
        Path code = assemble(program);
        for (int depth : new int[] {Emitter.UNLIMITED, 3, 0}) {
            if (depth != Emitter.UNLIMITED) {
                ProcessCost.measureOnce(createCompilerCommand(1, depth, UnitLayout.CLASS));
            }
            String perClass = measureFirstBreakpoint(program, code);
            ProcessCost.measureOnce(createCompilerCommand(1, depth, UnitLayout.SINGLE));
            debugging.addRow(
                    depth == Emitter.UNLIMITED ? "unlimited" : depth, perClass, measureFirstBreakpoint(program, code));
        }
        return List.of(emitting, debugging);
    }

    /** A single unit is encoded entirely in memory, so only the default layout is limited to a 2 GB heap. */
    private Tool createCompilerCommand(int divisor, int depth, UnitLayout units) {
        return Tool.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                units == UnitLayout.CLASS ? "-Xmx2g" : "-Xmx6g",
                List.of("-cp", System.getProperty("java.class.path"), ScaleRun.class.getName()),
                List.of(divisor, depth, units, object));
    }

    /** Assembles half a gigabyte of code into a NOBITS section. */
    private static Path assemble(RandomProgram program) {
        StringBuilder source = new StringBuilder(".section .generated,\"ax\",@nobits\n");
        for (int range = 0; range < program.getRangeCount(); range++) {
            String symbol = RandomProgram.getSymbolName(range);
            source.append(".globl %s\n%s: .zero %d\n".formatted(symbol, symbol, program.getRangeSize(range)));
        }
        Path code = TempFiles.createPath("code.o");
        Tool.of("as", "-o", code).input(source.toString()).runForOutput();
        return code;
    }

    private String measureFirstBreakpoint(RandomProgram program, Path code) throws IOException {
        Path linked = TempFiles.createPath("generated");
        Tool.of("ld.lld-19", "-e", RandomProgram.getSymbolName(0), code, object, "-o", linked)
                .runForOutput();
        Files.delete(object);
        Path report = TempFiles.createPath("time");
        CommandResult result = Gdb.SYSTEM
                .createCommand(List.of(linked), "break '" + program.getMethodName(150_001) + "'")
                .runUnder(
                        List.of("time", "-q", "-f", "%e %M", "-o", report),
                        List.of("timeout", "-s", "KILL", GDB_TIMEOUT_SECONDS),
                        List.of("prlimit", "--core=0", "--data=" + (GDB_MEMORY_LIMIT_GIB << 30)));
        Files.delete(linked);
        ProcessCost cost = ProcessCost.parseReport(report, result.out());
        if (cost.seconds() >= GDB_TIMEOUT_SECONDS) {
            return "over " + GDB_TIMEOUT_SECONDS + " s";
        }
        if (result.out().contains("virtual memory exhausted") || result.out().contains("bad_alloc")) {
            return "over " + GDB_MEMORY_LIMIT_GIB + " GiB after " + MarkdownTable.formatSeconds(cost.seconds());
        }
        return cost.requireOutput("Breakpoint 1 at").toString();
    }
}
