package org.dvalin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.inspect.symbols.BatchSymbolizer;
import org.dvalin.inspect.symbols.SymbolPrinter;
import org.dvalin.model.Architecture;
import org.dvalin.model.work.Workers;
import org.dvalin.unwind.symbols.Symbolizer;

final class SymbolizeCommand extends Subcommand {
    private final Value<Path> file = syntax.addFileParameter(
            "FILE", "An ELF binary or debug file, a Mach-O binary or dSYM, or a Windows image.");
    private final Value<List<String>> addresses = syntax.addVariadicParameter(
            0,
            "ADDRESS",
            String.class,
            "A link-time address, such as 0x4f2a0. By default they are read from standard input, one per line.");
    private final Value<Boolean> printAddresses =
            syntax.addFlag("-a --addresses", "Print each address before its frames.");
    private final Value<Boolean> pretty = syntax.addFlag("-p --pretty-print", "Print a frame on one line.");
    private final Value<Boolean> mangled = syntax.addFlag("--no-demangle", "Print linkage names without demangling.");
    private final Value<Architecture> slice = addSliceOption();
    private final DebugFileOptions debugFiles = new DebugFileOptions(syntax);

    private int status;

    SymbolizeCommand() {
        super("Resolve addresses to inline stacks, in llvm-symbolizer's format.");
    }

    @Override
    public Integer call() throws IOException {
        List<Long> parsedAddresses = parseAddresses();
        PrintWriter out = out();
        try (Symbolizer symbolizer =
                Symbolizer.open(file.get(), slice.orNull(), debugFiles.getDirectories(), this::warn)) {
            if (!symbolizer.hasDebugInfo()) {
                warn(file.get() + ": no debug info, so names come from symbols and have no lines");
            }
            BatchSymbolizer batch = new BatchSymbolizer(
                    symbolizer,
                    new SymbolPrinter(printAddresses.get(), pretty.get(), !mangled.get()),
                    Workers.onAllCores());
            if (parsedAddresses.isEmpty()) {
                batch.symbolizeAll(new BufferedReader(new InputStreamReader(System.in, UTF_8)), out, error -> {
                    warn("standard input, " + error);
                    status = 1;
                });
            } else {
                batch.symbolizeAll(parsedAddresses, out);
            }
        }
        return out.checkError() ? 1 : status;
    }

    private List<Long> parseAddresses() {
        try {
            return addresses.orElse(List.of()).stream()
                    .map(BatchSymbolizer::parseAddress)
                    .toList();
        } catch (IllegalArgumentException e) {
            throw createUsageError(String.valueOf(e.getMessage()));
        }
    }
}
