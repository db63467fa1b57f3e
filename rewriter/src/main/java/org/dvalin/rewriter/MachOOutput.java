package org.dvalin.rewriter;

import it.unimi.dsi.fastutil.longs.LongSets;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.macho.DsymPaths;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.Program;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.rewriter.foreign.NonJavaUnitCopier;
import org.dvalin.rewriter.frames.FramePlan;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.elf.printers.Printers;
import org.dvalin.writer.macho.dsym.DsymBundleWriter;
import org.dvalin.writer.macho.dsym.DsymSlice;
import org.jspecify.annotations.Nullable;

/**
 * A byte-identical copy of a Mach-O binary, whose signature therefore holds, and its dSYM bundle. No file is visible
 * until all are complete.
 */
final class MachOOutput implements Closeable {
    private final Path input;
    private final @Nullable Path output;
    private final DsymPaths paths;

    /** In place it is never committed, and only reports an unwritable directory before any processing. */
    private final OutputFile copy;

    private final List<MachOImage> images = new ArrayList<>();
    private final List<DsymSlice> slices = new ArrayList<>();
    private @Nullable String script;

    /** Starts the output. If {@code output} is null, only the dSYM of {@code input} is written. */
    MachOOutput(Path input, @Nullable Path output) throws IOException {
        this.input = input;
        this.output = output;
        paths = DsymPaths.ofBinary(output != null ? output : input);
        if (output != null) {
            InputFile.requireNotInput(output, input);
            InputFile.requireNotInput(paths.bundle(), DsymPaths.ofBinary(input).bundle());
        }
        InputFile.requireNotInput(paths.getDwarfFile(), input);
        copy = output == null
                ? OutputFile.create(paths.bundle().resolveSibling(paths.name()))
                : OutputFile.create(output).withAttributesOf(input);
    }

    /** Opens a slice of the input, which stays open until this output is closed. */
    MachOImage openSlice(Architecture architecture) throws IOException {
        // The dSYM of another build describes nothing in this one.
        MachOImage image = MachOImage.open(input, architecture, warning -> {});
        images.add(image);
        if (image.isDebugOnly()) {
            throw new BadInputException(input, "is a dSYM; name its binary");
        }
        return image;
    }

    /**
     * Encodes the dSYM of one slice, and returns the size of its debug sections.
     *
     * @param program the program with its code at absolute addresses
     * @param resolver resolves the program's data symbols
     * @param copiedUnits the units of {@code dwarf} that are copied to the output
     */
    long addSlice(
            MachOImage image,
            Emitter emitter,
            Program program,
            ToLongFunction<String> resolver,
            DwarfFile dwarf,
            List<DwarfUnit> copiedUnits)
            throws IOException {
        DsymSlice slice = new DsymSlice(image.file(), copy.directory());
        slices.add(slice);
        Map<DebugSection, ByteSource> sections = new EnumMap<>(DebugSection.class);
        sections.putAll(NonJavaUnitCopier.extract(dwarf, copiedUnits));
        sections.put(
                DebugSection.FRAME,
                FramePlan.of(image.readDebugFrame(), program, LongSets.EMPTY_SET)
                        .encodeDebugFrame());
        DsymSlice.Content content = new DsymSlice.Content(sections, listSymbols(image), resolver);
        emitter.emit(program, emission -> {
            slice.encode(emission, content);
            return slice;
        });
        // The script names the heap base register, so it cannot serve two architectures.
        script = slices.size() > 1 || emitter.isLinesOnly()
                ? null
                : Printers.createLldbModule(Printers.encodeGdbScripts(program, ByteSource.empty("scripts")));
        return slice.getDebugSize();
    }

    /** Lists the binary's symbols, and those of its dSYM, which may have been stripped from the binary. */
    static List<ObjectFile.Symbol> listSymbols(MachOImage image) {
        List<ObjectFile.Symbol> symbols =
                new ArrayList<>(ObjectFile.of(image.file()).symbols());
        symbols.addAll(ObjectFile.of(image.debug()).symbols());
        return symbols;
    }

    /** Writes the files, and returns the paths of the binary, unless in place, and of the bundle. */
    List<Path> commit() throws IOException {
        if (output != null) {
            try (InputFile original = InputFile.open(input)) {
                original.bytes().writeTo(copy.channel());
            }
        }
        try (DsymBundleWriter bundle = new DsymBundleWriter(paths)) {
            bundle.writeDwarf(slices, input);
            if (script != null) {
                bundle.writeScript(script);
            }
            bundle.commitWith(output == null ? List.of() : List.of(copy));
        }
        if (script == null && readPrinters(paths) != null) {
            Files.delete(paths.getScript());
        }
        return output == null ? List.of(paths.bundle()) : List.of(output, paths.bundle());
    }

    private static @Nullable String readPrinters(DsymPaths paths) throws IOException {
        if (!Files.isRegularFile(paths.getScript())) {
            return null;
        }
        try (InputFile file = InputFile.open(paths.getScript())) {
            return Printers.createLldbModule(file.bytes());
        }
    }

    @Override
    public void close() throws IOException {
        try (copy) {
            for (DsymSlice slice : slices) {
                slice.close();
            }
            for (MachOImage image : images) {
                image.close();
            }
        }
    }
}
