package org.dvalin.testing;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.cli.Main;

/** Runs the dvalin command. Arguments are flattened as in {@link Tool#of}. */
public final class Dvalin {
    private Dvalin() {}

    /** Runs a command in this JVM, which is much faster than a subprocess. */
    public static CommandResult run(Object... arguments) {
        List<String> flatArguments = Tool.flatten(arguments);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(new PrintWriter(out), new PrintWriter(err), flatArguments.toArray(String[]::new));
        return new CommandResult("dvalin " + String.join(" ", flatArguments), status, out.toString(), err.toString());
    }

    /** Rewrites a file, which must succeed, into a new directory under the same name. */
    public static Path rewrite(Path input, Object... options) {
        Path output = TempFiles.createPath(input.getFileName().toString());
        run("rewrite", input, "-o", output, options).orThrow();
        return output;
    }

    /** Returns the command as a subprocess, for tests that set standard input, working directory or environment. */
    public static Tool createProcess(Object... arguments) {
        return createJavaCommand(List.of(), arguments);
    }

    /** Like {@link #createProcess}, with a maximum heap of {@code size}, such as 16m. */
    public static Tool withHeap(String size, Object... arguments) {
        return createJavaCommand(List.of("-Xmx" + size), arguments);
    }

    private static Tool createJavaCommand(List<String> options, Object... arguments) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classPath = System.getProperty("java.class.path");
        return Tool.of(java, "-XX:+UseSerialGC", options, "-cp", classPath, Main.class.getName(), arguments);
    }

    /** The packaged command as users start it, for benchmarks. */
    public static Tool createPackagedProcess(Object... arguments) {
        return Tool.of("bash", Project.resolvePath("cli/target/dvalin/bin/dvalin"), arguments);
    }
}
