package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.DW_UT_type;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.ExpansionLimit;
import org.dvalin.formats.io.InterningStringTable;
import org.dvalin.reader.section.ElfSections;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/**
 * The DWARF 2 to 5 of a linked binary, from any producer. Thread-safe; each thread uses its own {@link DieCursor},
 * {@link AddressRanges}, {@link LocationLists} and {@link LineTable}.
 */
public final class DwarfFile {
    /** These sections are accessed randomly, and are comparatively small. */
    private static final Set<DebugSection> PRELOADED_SECTIONS = EnumSet.of(
            DebugSection.ABBREV, DebugSection.STR, DebugSection.LINE_STR, DebugSection.STR_OFFSETS, DebugSection.ADDR);

    private final Function<String, ByteSource> sectionLoader;
    private final ExternalDwarfResolver externalResolver;
    private final @Nullable UnitRoot skeleton;
    private final Map<DebugSection, ByteSource> sections = new ConcurrentHashMap<>();
    private final Map<DebugSection, InterningStringTable> strings = new ConcurrentHashMap<>();
    private final Map<DebugSection, ExpansionLimit> expansionLimits = new ConcurrentHashMap<>();
    private final Map<Long, AbbreviationTable> abbreviations = new ConcurrentHashMap<>();
    private final Map<String, Abbreviation> abbreviationCache = new ConcurrentHashMap<>();
    private final List<DwarfUnit> units;
    private final Long2LongOpenHashMap typesBySignature = new Long2LongOpenHashMap();

    /** Reads the unit headers. {@code sectionLoader} returns a section's content by name, empty if it is absent. */
    public DwarfFile(Function<String, ByteSource> sectionLoader) {
        this(sectionLoader, ExternalDwarfResolver.NONE, null);
    }

    /** @param skeleton for the sections of a split unit, the attributes that it inherits from its skeleton unit */
    DwarfFile(
            Function<String, ByteSource> sectionLoader,
            ExternalDwarfResolver externalResolver,
            @Nullable UnitRoot skeleton) {
        this.sectionLoader = sectionLoader;
        this.externalResolver = externalResolver;
        this.skeleton = skeleton;
        units = readUnits(DebugSection.INFO);
        typesBySignature.defaultReturnValue(DieCursor.NO_OFFSET);
        for (DwarfUnit unit : units) {
            if (unit.type() == DW_UT_type) {
                typesBySignature.putIfAbsent(unit.signature(), unit.typeDie());
            }
        }
    }

    public static DwarfFile of(ElfFile elf) {
        return new DwarfFile(name -> ElfSections.readSection(elf, name));
    }

    /** As {@link #of(ElfFile)}, and also resolves split units and the supplementary file. */
    public static DwarfFile of(ElfFile elf, ExternalDwarfResolver externalResolver) {
        return new DwarfFile(name -> ElfSections.readSection(elf, name), externalResolver, null);
    }

    ExternalDwarfResolver externalResolver() {
        return externalResolver;
    }

    @Nullable
    UnitRoot skeleton() {
        return skeleton;
    }

    public ByteSource getSection(DebugSection section) {
        return sections.computeIfAbsent(section, key -> {
            ByteSource bytes = sectionLoader.apply(key.sectionName());
            return PRELOADED_SECTIONS.contains(key) ? bytes.loadIntoMemory() : bytes;
        });
    }

    InterningStringTable getStringTable(DebugSection section) {
        return strings.computeIfAbsent(section, key -> new InterningStringTable(getSection(key)));
    }

    ExpansionLimit getExpansionLimit(DebugSection section) {
        return expansionLimits.computeIfAbsent(
                section,
                key -> new ExpansionLimit(
                        getSection(key),
                        getSection(DebugSection.INFO).size()
                                + getSection(DebugSection.TYPES).size()));
    }

    /** The units of {@code .debug_info}, in order. */
    public List<DwarfUnit> units() {
        return units;
    }

    /** Reads the headers in {@code .debug_info} or in DWARF 4's {@code .debug_types}. */
    public List<DwarfUnit> readUnits(DebugSection section) {
        List<DwarfUnit> found = new ArrayList<>();
        for (Cursor in = getSection(section).cursor(); DwarfUnit.skipPadding(in); ) {
            DwarfUnit unit = new DwarfUnit(this, section, found.size(), in);
            found.add(unit);
            in.seek(unit.end());
        }
        return List.copyOf(found);
    }

    /** Returns the unit that contains an offset of {@code .debug_info}, or throws. */
    public DwarfUnit requireUnit(long offset) {
        DwarfUnit unit = findUnit(offset);
        if (unit == null) {
            throw new BadInputException(getSection(DebugSection.INFO), offset, "referred to, but in no unit");
        }
        return unit;
    }

    /** As {@link #requireUnit}, but null if there is none. */
    public @Nullable DwarfUnit findUnit(long offset) {
        int index = BinarySearch.findPartitionPoint(
                0, units.size(), i -> units.get(i).end() <= offset);
        return index < units.size() && units.get(index).offset() <= offset ? units.get(index) : null;
    }

    long findTypeDie(long signature) {
        return typesBySignature.get(signature);
    }

    AbbreviationTable getAbbreviationTable(long offset) {
        return abbreviations.computeIfAbsent(offset, tableOffset -> {
            AbbreviationTable table =
                    new AbbreviationTable(getSection(DebugSection.ABBREV).cursor(tableOffset), abbreviationCache);
            // Tables that start at different offsets may still overlap.
            getExpansionLimit(DebugSection.ABBREV).recordReference(tableOffset, table.end() - tableOffset);
            return table;
        });
    }
}
