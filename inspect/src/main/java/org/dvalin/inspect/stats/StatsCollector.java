package org.dvalin.inspect.stats;

import static org.dvalin.formats.dwarf.DebugSection.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.macho.MachO;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.elf.Image;
import org.dvalin.reader.macho.MachOImage;

/** Measures every unit of an image, and converts the counters to {@link Stats}. */
final class StatsCollector {
    private final CodeBounds code;
    private final DwarfFile dwarf;
    private final SizeBreakdown breakdown = new SizeBreakdown();
    private final SizeCounters total = new SizeCounters();
    private final Map<String, Long> storedSizes = new HashMap<>();

    StatsCollector(Image image) {
        dwarf = DwarfFile.of(image.debug());
        code = CodeBounds.of(image.binary());
        addSections(image.debug(), ".debug_", Elf.GDB_INDEX);
        addSections(image.binary(), ".eh_frame", ".eh_frame_hdr");
    }

    /** DWARF sections are reported under their standard names, which Mach-O truncates. */
    StatsCollector(MachOImage image) {
        dwarf = image.readDwarf();
        code = image.getCodeBounds();
        Map<String, String> names = new HashMap<>();
        for (DebugSection section : DebugSection.values()) {
            names.put(MachO.toSectionName(section.sectionName()), section.sectionName());
        }
        image.listDebugSections()
                .forEach(section -> storedSizes.merge(
                        names.getOrDefault(section.name(), section.name()), section.size(), Long::sum));
    }

    Stats collect(Path file, Workers workers) throws IOException {
        FunctionNameResolver names = new FunctionNameResolver();
        workers.<DwarfUnit, SizeBreakdown>stream(
                "measuring units",
                dwarf.units(),
                () -> new UnitSizeCollector(dwarf, code, names)::measure,
                breakdown::add);
        breakdown.byDepth.forEach(total::add);

        return breakdown.toStats(file, storedSizes, this::estimateBytes);
    }

    private void addSections(ElfFile file, String prefix, String other) {
        for (SectionHeader section : file.sections()) {
            if (section.fileSize() != 0
                    && (section.name().startsWith(prefix) || section.name().equals(other))) {
                storedSizes.merge(section.name(), section.fileSize(), Long::sum);
            }
        }
    }

    private long estimateBytes(SizeCounters counters, boolean asStored) {
        return Math.round(counters.dieBytes * getCompressionRatio(asStored, INFO)
                + counters.lineBytes * getCompressionRatio(asStored, LINE)
                + (getSectionSize(asStored, RNGLISTS) + getSectionSize(asStored, RANGES))
                        * computeFraction(counters.rangeEntries, total.rangeEntries)
                + (getSectionSize(asStored, LOCLISTS) + getSectionSize(asStored, LOC))
                        * computeFraction(counters.locationEntries, total.locationEntries));
    }

    private long getSectionSize(boolean asStored, DebugSection section) {
        return asStored
                ? storedSizes.getOrDefault(section.sectionName(), 0L)
                : dwarf.getSection(section).size();
    }

    private double getCompressionRatio(boolean asStored, DebugSection section) {
        return computeFraction(getSectionSize(asStored, section), getSectionSize(false, section));
    }

    private static double computeFraction(long part, long whole) {
        return whole == 0 ? 0 : (double) part / whole;
    }
}
