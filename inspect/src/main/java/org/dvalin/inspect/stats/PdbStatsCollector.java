package org.dvalin.inspect.stats;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.pe.Pe;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.unwind.pdb.PdbLocator;
import org.dvalin.unwind.pdb.PdbModule;
import org.dvalin.unwind.pdb.PdbScope;
import org.dvalin.unwind.pdb.PdbSymbolizer;

/** Measures a Windows image's PDB. Groups of streams take the role of sections, and symbol records that of DIEs. */
final class PdbStatsCollector {
    /** {@code CV_Line_t} in cvinfo.h. */
    private static final int LINE_ROW_SIZE = 8;

    private static final String NO_CLASS = "(no class)";

    private PdbStatsCollector() {}

    static Stats collect(Path file) throws IOException {
        try (PeFile image = PeFile.open(file);
                PdbSymbolizer pdb = PdbLocator.require(image)) {
            SizeBreakdown breakdown = new SizeBreakdown();
            for (int index = 0; index < pdb.getModuleCount(); index++) {
                PdbModule module = pdb.readModule(index);
                module.forEachProcedure(scopes -> addProcedure(module, scopes, breakdown));
            }
            Map<String, Long> sizes = new HashMap<>(pdb.measureStreams());
            sizes.put(
                    ".pdata",
                    image.getDirectory(Pe.IMAGE_DIRECTORY_ENTRY_EXCEPTION).size());
            sizes.values().removeIf(size -> size <= 0);
            return breakdown.toStats(
                    file, sizes, (counters, asStored) -> counters.dieBytes + Math.round(counters.lineBytes));
        }
    }

    private static void addProcedure(PdbModule module, List<PdbScope> scopes, SizeBreakdown breakdown) {
        PdbScope procedure = scopes.get(0);
        int separator = procedure.name().lastIndexOf("::");
        SizeCounters owner = breakdown.getClassCounters(
                separator < 0 ? NO_CLASS : procedure.name().substring(0, separator));
        long rowCount = module.countLineRows(
                procedure.ranges().getLong(0), procedure.ranges().getLong(1));
        owner.lineBytes += (double) LINE_ROW_SIZE * rowCount;
        for (PdbScope scope : scopes) {
            long codeBytes = scope.computeCodeBytes();
            SizeCounters counters = new SizeCounters();
            counters.scopes = 1;
            counters.dieBytes = scope.recordBytes();
            counters.codeBytes = Math.max(0, codeBytes - scope.inlinedCodeBytes());
            counters.declared = scope.variableCount();
            counters.located = scope.locatedVariableCount();
            counters.scopeBytes = scope.variableCount() * codeBytes;
            counters.locatedBytes = scope.locatedBytes();
            owner.add(counters);
            breakdown.getDepthCounters(scope.depth()).add(counters);
            if (scope.depth() > 0) {
                breakdown.getCalleeCounters(new FunctionName(scope.name())).add(counters);
            }
        }
    }
}
