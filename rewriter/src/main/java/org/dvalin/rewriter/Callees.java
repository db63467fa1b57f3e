package org.dvalin.rewriter;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.dvalin.analysis.Callee;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.UnitIndex;
import org.dvalin.reader.frame.FrameImporter;

/** Classifies the targets of an image's calls, by the name of their unit and by their FDE. Safe for many threads. */
final class Callees {
    private final DwarfFile dwarf;
    private final FrameImporter frames;
    private final AddressMap units;
    private final Map<Long, Callee> cache = new ConcurrentHashMap<>();

    Callees(DwarfFile dwarf, FrameImporter frames) {
        this.dwarf = dwarf;
        this.frames = frames;
        units = UnitIndex.of(dwarf, CodeBounds.ANY);
    }

    Callee classify(long address) {
        Callee callee = cache.get(address);
        if (callee == null) {
            int unit = units.get(address);
            String name = unit == AddressMap.NONE
                    ? null
                    : dwarf.units().get(unit).getRoot().name();
            callee = name == null ? Callee.RUNTIME : Callee.of(name, !frames.lacksEpilogue(address));
            cache.put(address, callee);
        }
        return callee;
    }
}
