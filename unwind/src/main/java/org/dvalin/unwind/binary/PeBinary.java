package org.dvalin.unwind.binary;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.unwind.FunctionTable;
import org.dvalin.unwind.UnwindTables;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.symbols.PeSymbolizer;
import org.dvalin.unwind.symbols.SourceFrame;
import org.jspecify.annotations.Nullable;

/** A Windows executable or DLL. Its addresses are RVAs. */
final class PeBinary implements Binary {
    private final FunctionTable table;
    private final PeSymbolizer symbolizer;

    PeBinary(PeFile file, List<Path> debugDirectories, Consumer<String> warnings) {
        table = FunctionTable.of(file, error -> warnings.accept(error.getMessage()));
        symbolizer = new PeSymbolizer(file, debugDirectories, warnings);
    }

    @Override
    public long computeBias(Mapping mapping) {
        return mapping.start();
    }

    @Override
    public UnwindTables tables() {
        return table;
    }

    @Override
    public List<SourceFrame> findFrames(long rva) {
        List<SourceFrame> frames = symbolizer.findFrames(rva);
        if (!frames.isEmpty()) {
            return frames;
        }
        String name = findSymbol(rva);
        name = name == null ? findSymbol(table.findPrimaryStart(rva)) : name;
        return name == null ? List.of() : List.of(new SourceFrame(new FunctionName(name), null, 0, 0, false));
    }

    /** These symbols have no size, and exports are sparse, so a symbol applies only within the same function. */
    private @Nullable String findSymbol(long rva) {
        Map.Entry<Long, String> symbol = symbolizer.findPrecedingSymbol(rva);
        return symbol != null && table.isOneFunction(symbol.getKey(), rva) ? symbol.getValue() : null;
    }

    @Override
    public void close() throws IOException {
        symbolizer.close();
    }
}
