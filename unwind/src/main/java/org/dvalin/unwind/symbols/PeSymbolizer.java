package org.dvalin.unwind.symbols;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.reader.pe.PeDebugFile;
import org.dvalin.reader.section.PeSections;
import org.dvalin.unwind.pdb.PdbLocator;
import org.dvalin.unwind.pdb.PdbSymbolizer;
import org.dvalin.unwind.pdb.PdbSymbolizer.PublicSymbol;
import org.jspecify.annotations.Nullable;

/** Resolves the RVAs of a Windows image from its DWARF, else its PDB, else its runtime metadata. Thread-safe. */
public final class PeSymbolizer implements Closeable {
    private final PeFile file;
    private final TreeMap<Long, String> symbols = new TreeMap<>();
    private final @Nullable RecoveredImage recovered;
    private @Nullable Symbolizer dwarf;
    private @Nullable PeFile separateDebugFile;
    private @Nullable PdbSymbolizer pdb;

    /** Opens the debug files of {@code file}. Closing the symbolizer closes {@code file} too. */
    public PeSymbolizer(PeFile file, List<Path> debugDirectories, Consumer<String> warnings) {
        this.file = file;
        try {
            file.readSymbols().forEach(symbol -> symbols.putIfAbsent(symbol.rva(), symbol.name()));
            readDwarf(file);
            pdb = PdbLocator.find(file, debugDirectories, warnings);
            if (pdb != null) {
                pdb.readPublicSymbols().forEach(this::addSymbol);
            }
            // An image that was converted to a PDB still has its debug link.
            separateDebugFile = pdb == null ? PeDebugFile.open(file, debugDirectories) : null;
            if (separateDebugFile != null) {
                readDwarf(separateDebugFile);
                separateDebugFile.readCoffSymbols().forEach(symbol -> symbols.putIfAbsent(symbol.rva(), symbol.name()));
            }
        } catch (BadInputException | IOException e) {
            warnings.accept(e.getMessage() + "; names may be missing");
        }
        recovered = RecoveredImage.find(ObjectFile.of(file), warnings);
    }

    private void readDwarf(PeFile debugFile) {
        dwarf = Symbolizer.of(new DwarfFile(name -> PeSections.readSection(debugFile, name)));
    }

    private void addSymbol(PublicSymbol symbol) {
        if (symbol.section() >= 1 && symbol.section() <= file.sections().size()) {
            symbols.putIfAbsent(file.sections().get(symbol.section() - 1).rva() + symbol.offset(), symbol.name());
        }
    }

    boolean hasDebugInfo() {
        return pdb != null || recovered != null || (dwarf != null && dwarf.hasDebugInfo());
    }

    long getImageBase() {
        return file.imageBase();
    }

    /** Returns the inline stack at {@code rva}, innermost first; empty if no debug info covers it. */
    public List<SourceFrame> findFrames(long rva) {
        List<SourceFrame> frames = dwarf == null ? List.of() : dwarf.frames(file.imageBase() + rva);
        PeSection section = file.findSectionAt(rva);
        if (frames.isEmpty() && pdb != null && section != null) {
            frames = pdb.findFrames(section.number(), rva - section.rva()).stream()
                    .map(frame -> new SourceFrame(
                            new FunctionName(frame.function()), frame.file(), frame.line(), 0, frame.inlined()))
                    .toList();
        }
        return frames.isEmpty() && recovered != null ? recovered.getFrames(file.imageBase() + rva) : frames;
    }

    /** Returns the RVA and name of the last symbol at or before {@code rva} in its section, or null. */
    public Map.@Nullable Entry<Long, String> findPrecedingSymbol(long rva) {
        Map.Entry<Long, String> symbol = symbols.floorEntry(rva);
        return symbol != null && Objects.equals(file.findSectionAt(symbol.getKey()), file.findSectionAt(rva))
                ? symbol
                : null;
    }

    @Override
    public void close() throws IOException {
        file.close();
        if (separateDebugFile != null) {
            separateDebugFile.close();
        }
        if (pdb != null) {
            pdb.close();
        }
    }
}
