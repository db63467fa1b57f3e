package org.dvalin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.formats.BadInputException;
import org.dvalin.inspect.stacks.CallTree;
import org.dvalin.inspect.stacks.TextReport;
import org.dvalin.model.work.Workers;
import org.dvalin.support.OutputFile;
import org.dvalin.support.WriteException;
import org.dvalin.unwind.stacks.Stack;
import org.dvalin.unwind.stacks.Stacks;

final class StacksCommand extends Subcommand {
    enum Format {
        TEXT,
        FOLDED,
        HTML
    }

    private final Value<Path> input =
            syntax.addFileParameter("INPUT", "An ELF core file, a Windows minidump or a perf.data.");
    private final Value<Format> format = syntax.addOption(
            "--format",
            "text|folded|html",
            Format.class,
            "Each stack in full (the default), a line for each distinct stack, or a flame graph.");
    private final Value<Path> output =
            syntax.addOption("-o --output", "OUT", Path.class, "Write this file instead of standard output.");
    private final Value<List<Path>> binaries = syntax.addRepeatedOption(
            "--binary",
            "PATH",
            Path.class,
            "A binary, or a directory of them, to try before the recorded paths. May be repeated.");
    private final Value<String> event =
            syntax.addOption("--event", "NAME", String.class, "Use only the samples of this perf event.");
    private final DebugFileOptions debugFiles = new DebugFileOptions(syntax);

    private final Set<String> events = new TreeSet<>();

    StacksCommand() {
        super("Print the stacks of a core file, minidump or perf recording.");
    }

    @Override
    public Integer call() throws IOException {
        try (Stacks stacks = Stacks.open(input.get(), binaries.orElse(List.of()), debugFiles.getDirectories())) {
            if (output.isPresent() && !OutputOptions.isStandardStream(output.get())) {
                writeFile(stacks, output.get());
            } else {
                write(stacks, out());
            }
            if (out().checkError()) {
                return 1;
            }
            stacks.warnings().forEach(this::warn);
            if (stacks.isSampled() && !event.isPresent() && events.size() > 1 && !isText()) {
                warn("samples of " + String.join(", ", events) + " are summed; use --event to select one");
            }
            return 0;
        }
    }

    private boolean isText() {
        return format.orElse(Format.TEXT) == Format.TEXT;
    }

    private void writeFile(Stacks stacks, Path target) throws IOException {
        // Debug files, split units and PDBs are discovered during the walk, and a report must not replace any of them.
        if (Files.isRegularFile(target) && Stacks.isBinary(target)) {
            throw createUsageError(target + " is an input or another binary; specify another output");
        }
        try (OutputFile file = OutputFile.create(target)) {
            Writer out = new BufferedWriter(new OutputStreamWriter(Channels.newOutputStream(file.channel()), UTF_8));
            try {
                write(stacks, out);
                out.flush();
            } catch (IOException e) {
                // A failed read of a capture or a binary is unchecked.
                throw new WriteException(e);
            }
            // The set of input binaries is known only after the walk.
            requireNotInput(target, stacks.inputs());
            requireNotInput(target, binaries.orElse(List.of()));
            file.commit();
        }
    }

    private void requireNotInput(Path target, Collection<Path> inputs) throws IOException {
        for (Path read : inputs) {
            if (OutputFile.replaces(target, read)) {
                throw createUsageError(target + " is an input; specify another output");
            }
        }
    }

    private void write(Stacks stacks, Writer out) throws IOException {
        if (isText()) {
            forEach(stacks, new TextReport(out)::add);
            return;
        }
        CallTree tree = new CallTree();
        forEach(stacks, tree::add);
        if (format.get() == Format.FOLDED) {
            tree.writeFolded(out);
        } else {
            tree.writeHtml(out, String.valueOf(input.get().getFileName()), stacks.isSampled() ? "sample" : "thread");
        }
    }

    private void forEach(Stacks stacks, Workers.Sink<Stack> sink) throws IOException {
        if (event.isPresent() && !stacks.isSampled()) {
            throw createUsageError("--event needs a perf recording");
        }
        // Text is printed during the walk, and a progress bar would be interleaved with it.
        stacks.forEach(isText() && !output.isPresent() ? Workers.onAllCores() : createWorkers(), stack -> {
            events.add(stack.event());
            if (!event.isPresent() || event.get().equals(stack.event())) {
                sink.accept(stack);
            }
        });
        if (events.isEmpty()) {
            throw new BadInputException(input.get(), "all of its samples are corrupt");
        } else if (event.isPresent() && !events.contains(event.get())) {
            throw new BadInputException(
                    input.get(), "has no samples of " + event.get() + ", only of " + String.join(", ", events));
        }
    }
}
