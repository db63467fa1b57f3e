package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.recovery.RecoveryAccuracy;

/** Profiles a recovered image with async-profiler. The shipped x86-64 executables are static, and cannot load it. */
final class AsyncProfiler {
    private static final String VERSION = "4.1";
    private static final int ROUNDS = 3000;

    /** The profiler waits for a JVM in a process that links the JDK's libraries, so its C API starts it. */
    private static final String STARTER = """
            void asprof_init(void);
            const char *asprof_execute(const char *command, void *writer);

            __attribute__((constructor)) static void start(void) {
                asprof_init();
                asprof_execute("start,event=itimer,interval=2ms,cstack=dwarf", 0);
            }

            __attribute__((destructor)) static void stop(void) {
                asprof_execute("stop,file=profile.collapsed", 0);
            }
            """;

    private AsyncProfiler() {}

    static MarkdownTable measure() throws IOException {
        Path directory = TempFiles.createDirectory();
        Tool.of(
                        "mvn",
                        "-q",
                        "-B",
                        "dependency:copy",
                        "-Dartifact=tools.profiler:async-profiler:" + VERSION,
                        "-DoutputDirectory=.")
                .inDirectory(directory)
                .runForOutput();
        Tool.of("jar", "-xf", "async-profiler-" + VERSION + ".jar")
                .inDirectory(directory)
                .runForOutput();
        Path starter = directory.resolve("starter.so");
        Tool.of(
                        "gcc",
                        "-shared",
                        "-fPIC",
                        TempFiles.write("starter.c", STARTER),
                        directory.resolve("linux-x64/libasyncProfiler.so"),
                        "-o",
                        starter)
                .runForOutput();
        Path stripped = RecoveryAccuracy.strip(Sample.TWINS_24.getImage());
        return new MarkdownTable(
                        "async-profiler " + VERSION + " on the stripped " + Sample.TWINS_24,
                        "Image",
                        "Samples with a Java leaf frame",
                        "Samples that reach the root")
                .addRow(profile("As it is", stripped, starter))
                .addRow(profile("After `rewrite`", Dvalin.rewrite(stripped), starter));
    }

    private static Object[] profile(String label, Path image, Path starter) throws IOException {
        Path directory = TempFiles.createDirectory();
        Tool.of(image, ROUNDS).inDirectory(directory).env("LD_PRELOAD", starter).runForOutput();
        long total = 0;
        long named = 0;
        long complete = 0;
        for (String stack : Files.readAllLines(directory.resolve("profile.collapsed"))) {
            long count = Long.parseLong(stack.substring(stack.lastIndexOf(' ') + 1));
            total += count;
            named += stack.lastIndexOf("::") > stack.lastIndexOf(';') ? count : 0;
            complete += stack.contains(ShippedCompilers.ROOT) ? count : 0;
        }
        return new Object[] {
            label, RecoveryBenchmark.formatPercent(named, total), RecoveryBenchmark.formatPercent(complete, total)
        };
    }
}
