package org.dvalin.inspect.stats;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.macho.MachOImage;
import org.jspecify.annotations.Nullable;

/**
 * The size breakdown of a binary's debug info. Each list of sizes is sorted, largest first.
 *
 * <pre>{@code
 * Stats stats = Stats.of(Path.of("app"), Workers.onAllCores());
 * }</pre>
 *
 * @param sections the debug and unwind sections, as stored
 * @param packages the sums of {@code classes}
 * @param classes each class's DIEs and lines, and its share of the range and location lists, before compression
 * @param depths by inline depth, from 0 for functions that were not inlined
 */
public record Stats(
        Path file,
        List<Size> sections,
        List<Size> packages,
        List<Size> classes,
        List<Depth> depths,
        Variables ofFunctions,
        Variables ofInlinedCalls,
        List<Inlined> inlined) {

    public record Size(String name, long bytes) {}

    /** The scopes at one depth, and the estimated total section size if all deeper scopes were omitted. */
    public record Depth(int depth, long scopes, long bytesAtLimit) {}

    /**
     * Each declared variable counts once in every function or call, whether or not it has a DIE there.
     *
     * @param scopeBytes the code bytes in each variable's scope, summed over the variables
     * @param locatedBytes the part of {@code scopeBytes} in which they have a location
     */
    public record Variables(long declared, long located, long scopeBytes, long locatedBytes) {}

    /**
     * A method that was inlined at least once.
     *
     * @param debugBytes the debug info size of its calls, excluding nested calls
     * @param codeBytes the code bytes in which it is the innermost frame
     */
    public record Inlined(String name, long calls, long debugBytes, long codeBytes) {}

    /** Measures a binary with embedded debug info, or with a separate debug file or PDB. */
    public static Stats of(Path file, Workers workers) throws IOException {
        return of(file, null, workers);
    }

    /** As {@link #of(Path, Workers)}. {@code slice} selects a slice of a universal Mach-O file, and may be null. */
    public static Stats of(Path file, @Nullable Architecture slice, Workers workers) throws IOException {
        if (MachOImage.isMachO(file)) {
            try (MachOImage image = MachOImage.openWithDwarf(file, slice)) {
                return new StatsCollector(image).collect(file, workers);
            }
        }
        if (PeFile.isPe(file)) {
            return PdbStatsCollector.collect(file);
        }
        try (Image image = Image.open(file)) {
            return new StatsCollector(image).collect(file, workers);
        }
    }

    public long totalBytes() {
        return sections.stream().mapToLong(Size::bytes).sum();
    }
}
