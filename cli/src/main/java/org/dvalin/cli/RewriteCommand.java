package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.rewriter.Compression;
import org.dvalin.rewriter.Packaging;
import org.dvalin.rewriter.RewriteSummary;
import org.dvalin.rewriter.Rewriter;

final class RewriteCommand extends Subcommand {
    private final Value<Path> input = syntax.addFileParameter("IN", IMAGE_DESCRIPTION);
    private final OutputOptions destination = new OutputOptions(syntax);
    private final Value<Boolean> split = syntax.addFlag("--split-debug", "Write the debug info to OUT.debug.");
    private final Value<Boolean> join = syntax.addFlag("--join-debug", "Merge a separate debug file into the binary.");
    private final Value<Compression> compression = syntax.addOption(
            "--compress",
            "none|zlib|zstd",
            Compression.class,
            "Compress the debug sections. Defaults to the input's compression.");
    private final Value<Boolean> noEhFrame =
            syntax.addFlag("--no-eh-frame", "Add no unwind tables: keep the loadable segments and the build id.");
    private final Value<Boolean> keepBuildId =
            syntax.addFlag("--keep-build-id", "Keep the build id although unwind tables are added.");
    private final Value<Boolean> symbols =
            syntax.addFlag("--symbols", "With a separate debug file, also add method symbols to the binary.");
    private final CodeViewOptions codeView = new CodeViewOptions(syntax);
    private final ClassPathOptions classPath = new ClassPathOptions(syntax);
    private final EmitterOptions emitterOptions = new EmitterOptions(syntax);

    RewriteCommand() {
        super(
                "Rebuild the debug info of a linked image, so that debuggers read it fast.",
                "An input with a separate debug file produces OUT and OUT.debug.");
    }

    @Override
    public Integer call() throws IOException {
        Path output = destination.getOutput(this);
        if (split.get() && join.get()) {
            throw createUsageError("--split-debug and --join-debug exclude each other");
        }
        classPath.requireNotInput(output == null ? input.get() : output);
        long start = System.nanoTime();
        Rewriter rewriter = Rewriter.withDefaults()
                .emitter(emitterOptions.createEmitter(this))
                .packaging(split.get() ? Packaging.SPLIT : join.get() ? Packaging.JOINED : Packaging.AS_INPUT)
                .compression(compression.orElse(Compression.AS_INPUT))
                .ehFrame(!noEhFrame.get())
                .keepBuildId(keepBuildId.get())
                .inlineSites(codeView.getInlineSites())
                .classPath(classPath.getEntries())
                .symbols(symbols.get());
        RewriteSummary summary =
                output == null ? rewriter.rewriteInPlace(input.get()) : rewriter.rewrite(input.get(), output);
        printStatus(summary + String.format(Locale.ROOT, " in %.1f s", (System.nanoTime() - start) / 1e9));
        if (!summary.repairs().missingBuildOptions().isEmpty()) {
            printStatus("for more lines and variables, build the image with -H:+UnlockExperimentalVMOptions "
                    + String.join(" ", summary.repairs().missingBuildOptions()));
        }
        return 0;
    }
}
