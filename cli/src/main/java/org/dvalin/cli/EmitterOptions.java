package org.dvalin.cli;

import java.util.List;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.UnitLayout;

/** The options of every command that writes debug info. */
final class EmitterOptions {
    private final Value<Integer> maxInlineDepth;
    private final Value<UnitLayout> units;
    private final Value<Boolean> linesOnly;
    private final Value<List<String>> prefixMaps;
    private final Value<Integer> threads;

    EmitterOptions(CommandSyntax syntax) {
        maxInlineDepth = syntax.addOption(
                "--max-inline-depth",
                "N",
                Integer.class,
                "Keep at most N inlined frames at an address. By default all are kept.");
        units = syntax.addOption(
                "--units",
                "class|single",
                UnitLayout.class,
                "One compile unit per class (the default), or a single unit as a baseline.");
        linesOnly = syntax.addFlag(
                "--lines-only", "Keep methods, lines, inline stacks and unwind data, but no layouts or variables.");
        prefixMaps = syntax.addRepeatedOption(
                "--prefix-map",
                "OLD=NEW",
                String.class,
                "Replace the directory prefix OLD of source paths with NEW. May be repeated; the last match applies.");
        threads = syntax.addOption("--threads", "N", Integer.class, "Use N threads. Defaults to one per core.");
    }

    Emitter createEmitter(Subcommand command) {
        try {
            Emitter emitter = Emitter.withDefaults()
                    .maxInlineDepth(maxInlineDepth.orElse(Emitter.UNLIMITED))
                    .units(units.orElse(UnitLayout.CLASS))
                    .progress(TerminalProgress.createIfTerminal(command.err()));
            emitter = linesOnly.get() ? emitter.linesOnly() : emitter;
            for (String mapping : prefixMaps.orElse(List.of())) {
                int separatorIndex = mapping.indexOf('=');
                if (separatorIndex < 0) {
                    throw new IllegalArgumentException("--prefix-map must be OLD=NEW, got " + mapping);
                }
                emitter =
                        emitter.prefixMap(mapping.substring(0, separatorIndex), mapping.substring(separatorIndex + 1));
            }
            return threads.isPresent() ? emitter.threads(threads.get()) : emitter;
        } catch (IllegalArgumentException e) {
            throw command.createUsageError(String.valueOf(e.getMessage()));
        }
    }
}
