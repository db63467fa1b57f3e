package org.dvalin.unwind.symbols;

import static org.dvalin.reader.dwarf.UnitStacks.NONE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.Architecture;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.dwarf.InlineStackReader;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.dwarf.UnitIndex;
import org.dvalin.reader.dwarf.UnitStacks;
import org.dvalin.reader.elf.DebugFiles;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.reader.names.FunctionName;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the addresses of one binary to inline stacks, from any producer's DWARF or else from ELF symbols. Each unit
 * is read on first use and then cached. Thread-safe.
 *
 * <pre>{@code
 * try (Symbolizer symbolizer = Symbolizer.open(Path.of("app"))) {
 *     for (SourceFrame frame : symbolizer.frames(0x90760)) {
 *         System.out.println(frame.function().qualified() + " at " + frame.file() + ":" + frame.line());
 *     }
 * }
 * }</pre>
 */
public final class Symbolizer implements Closeable {
    private final Closeable files;
    private final DwarfFile dwarf;
    private final CodeBounds code;
    private final FunctionNameResolver names;
    private final SymbolTable symbols;
    private final @Nullable RecoveredImage recovered;
    private final AddressMap index;
    private final AtomicReferenceArray<@Nullable UnitStacks> loaded;
    private final Deque<InlineStackReader> idleReaders = new ConcurrentLinkedDeque<>();

    private Symbolizer(
            Closeable files,
            DwarfFile dwarf,
            CodeBounds code,
            FunctionNameResolver names,
            SymbolTable symbols,
            @Nullable RecoveredImage recovered) {
        this.recovered = recovered;
        this.files = files;
        this.dwarf = dwarf;
        this.code = code;
        this.names = names;
        this.symbols = symbols;
        index = UnitIndex.of(dwarf, code);
        loaded = new AtomicReferenceArray<>(dwarf.units().size());
    }

    /**
     * Opens a binary with the default debug file search path, ignoring warnings.
     *
     * @param binary an ELF executable, shared library or debug file
     * @return a symbolizer, which the caller must close
     * @throws org.dvalin.formats.BadInputException if the file is corrupt or not ELF
     * @throws IOException if a file cannot be read
     */
    public static Symbolizer open(Path binary) throws IOException {
        return open(binary, List.of(), warning -> {});
    }

    /**
     * Opens a binary. If it has no DWARF, a separate debug file is searched for by build id and by debug link.
     *
     * @param binary an ELF executable, shared library or debug file
     * @param debugDirectories searched before {@code /usr/lib/debug}
     * @param warnings receives a message, on any thread, for a debug file that is missing or from a different build
     * @return a symbolizer, which the caller must close
     * @throws org.dvalin.formats.BadInputException if the file is corrupt or not ELF
     * @throws IOException if a file cannot be read
     */
    public static Symbolizer open(Path binary, List<Path> debugDirectories, Consumer<String> warnings)
            throws IOException {
        return open(binary, null, debugDirectories, warnings);
    }

    /**
     * Opens a file as {@link #open(Path, List, Consumer)} does. A native image without Java debug info is read from its
     * runtime metadata, and may also be a PE or Mach-O file. A Mach-O binary is read with its sibling dSYM,
     * and {@code binary} may also be a dSYM bundle.
     * A PE file is read with its DWARF or PDB, and its addresses include the image base.
     *
     * @param slice the slice to select from a universal Mach-O binary, or null
     */
    public static Symbolizer open(
            Path binary, @Nullable Architecture slice, List<Path> debugDirectories, Consumer<String> warnings)
            throws IOException {
        if (MachOImage.isMachO(binary)) {
            return of(MachOImage.open(binary, slice, warning -> warnings.accept(binary + ": " + warning)));
        }
        if (PeFile.isPe(binary)) {
            PeSymbolizer image = new PeSymbolizer(PeFile.open(binary), debugDirectories, warnings);
            return new Symbolizer(
                    image,
                    new DwarfFile(ByteSource::empty),
                    CodeBounds.ANY,
                    new FunctionNameResolver(),
                    SymbolTable.EMPTY,
                    null);
        }
        ObjectFile file = ObjectFile.open(binary, slice);
        try {
            if (file.sections().isEmpty() && RuntimeMetadata.isPackedByUpx(file)) {
                return new Symbolizer(
                        file,
                        new DwarfFile(ByteSource::empty),
                        CodeBounds.ANY,
                        new FunctionNameResolver(),
                        SymbolTable.EMPTY,
                        new RecoveredImage(file));
            }
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
        file.close();
        return of(DebugFiles.open(binary, debugDirectories, warnings), warnings);
    }

    private static Symbolizer of(MachOImage image) throws IOException {
        try {
            DwarfFile dwarf = image.readDwarf();
            ObjectFile file = ObjectFile.of(image.file());
            boolean hasJavaUnits = dwarf.units().stream()
                    .anyMatch(unit -> Producer.of(unit.getRoot()).isJava());
            boolean needsRecovery = !image.isDebugOnly()
                    && !hasJavaUnits
                    && (dwarf.units().isEmpty() || RuntimeMetadata.isNativeImage(file));
            FunctionNameResolver names = new FunctionNameResolver();
            CodeBounds code = image.getCodeBounds();
            SymbolTable symbols = SymbolTable.ofMachO(ObjectFile.of(image.debug()), UnitIndex.of(dwarf, code), names);
            return new Symbolizer(image, dwarf, code, names, symbols, needsRecovery ? new RecoveredImage(file) : null);
        } catch (RuntimeException e) {
            image.close();
            throw e;
        }
    }

    /**
     * Uses files that are open already. They are closed with it, or at once if it cannot be made.
     *
     * @param warnings receives the cause if a native image has neither Java debug info nor readable runtime metadata
     */
    public static Symbolizer of(DebugFiles files, Consumer<String> warnings) throws IOException {
        try {
            FunctionNameResolver names = new FunctionNameResolver();
            return new Symbolizer(
                    files,
                    files.dwarf(),
                    CodeBounds.of(files.debugFile()),
                    names,
                    SymbolTable.of(files, names),
                    RecoveredImage.findIfNeeded(files, warnings));
        } catch (RuntimeException e) {
            files.close();
            throw e;
        }
    }

    /** Uses DWARF from any container, such as a PE file, which the caller keeps open. */
    public static Symbolizer of(DwarfFile dwarf) {
        return new Symbolizer(() -> {}, dwarf, CodeBounds.ANY, new FunctionNameResolver(), SymbolTable.EMPTY, null);
    }

    /** Returns the runtime metadata that stands in for the Java debug info, or null if there is none or no need. */
    public @Nullable RecoveredImage getRecoveredImage() {
        return recovered;
    }

    /** Whether any code has DWARF or runtime metadata. If not, frames come from symbols and have no lines. */
    public boolean hasDebugInfo() {
        return index.count() > 0 || recovered != null || (files instanceof PeSymbolizer image && image.hasDebugInfo());
    }

    /**
     * Resolves an address.
     *
     * @param address a link-time address, without the load bias; for a caller's frame, the return address minus 1
     * @return the functions at the address, innermost first; empty if it is unknown
     * @throws org.dvalin.formats.BadInputException if the unit that covers the address is corrupt
     */
    public List<SourceFrame> frames(long address) {
        if (files instanceof PeSymbolizer image) {
            return image.findFrames(address - image.getImageBase());
        }
        List<SourceFrame> javaFrames = recovered == null ? List.of() : recovered.getFrames(address);
        if (!javaFrames.isEmpty()) {
            return withSymbolName(javaFrames, symbols.findSymbol(address));
        }
        List<SourceFrame> frames = new ArrayList<>();
        int unit = index.get(address);
        UnitStacks stacks = unit == NONE ? null : getUnitStacks(unit);
        int site = stacks == null ? NONE : stacks.findRow(address);
        if (stacks == null || site == NONE) {
            SymbolTable.Symbol symbol = symbols.findIncludingStripped(address);
            return symbol == null ? List.of() : List.of(new SourceFrame(symbol.name(), symbol.file(), 0, 0, false));
        }
        UnitStacks.SourcePositions sites = stacks.rows();
        int scope = sites.scope(site);
        while (scope != NONE && stacks.calls().scope(scope) != NONE) {
            frames.add(new SourceFrame(
                    stacks.function(scope), sites.file(site), sites.line(site), sites.column(site), true));
            sites = stacks.calls();
            site = scope;
            scope = sites.scope(site);
        }
        FunctionName function = scope == NONE ? FunctionName.UNKNOWN : stacks.function(scope);
        String file = sites.file(site);
        SymbolTable.Symbol symbol =
                scope == NONE ? symbols.findIncludingStripped(address) : symbols.findSymbol(address);
        // A symbol distinguishes a function's clones and cold parts, and names it where DWARF has no linkage name.
        if (symbol != null
                && (scope == NONE || (symbol.isFunction() && stacks.findOutermostScope(symbol.start()) == scope))) {
            function = symbol.name();
            file = file == null ? symbol.file() : file;
        }
        if (scope != NONE || symbol != null || file != null) {
            frames.add(new SourceFrame(function, file, sites.line(site), sites.column(site), false));
        }
        return frames;
    }

    /** A mangled symbol has the signature, which the runtime metadata lacks. */
    private static List<SourceFrame> withSymbolName(List<SourceFrame> frames, SymbolTable.@Nullable Symbol symbol) {
        if (symbol == null || symbol.size() == 0 || symbol.name().owner().isEmpty()) {
            return frames;
        }
        List<SourceFrame> named = new ArrayList<>(frames);
        SourceFrame outermost = named.remove(named.size() - 1);
        named.add(new SourceFrame(symbol.name(), outermost.file(), outermost.line(), 0, false));
        return named;
    }

    private UnitStacks getUnitStacks(int unitIndex) {
        UnitStacks stacks = loaded.get(unitIndex);
        return stacks != null ? stacks : loadUnit(dwarf.units().get(unitIndex));
    }

    private UnitStacks loadUnit(DwarfUnit unit) {
        synchronized (unit) {
            UnitStacks stacks = loaded.get(unit.index());
            if (stacks == null) {
                InlineStackReader idle = idleReaders.poll();
                InlineStackReader reader = idle != null ? idle : new InlineStackReader(dwarf, code, names);
                stacks = reader.read(unit, null);
                idleReaders.push(reader);
                loaded.set(unit.index(), stacks);
            }
            return stacks;
        }
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
