package org.dvalin.rewriter.foreign;

import static org.dvalin.formats.dwarf.DebugSection.*;
import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.ExpansionLimit;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Forms;

/** The parts of each section that non-Java units reference, and their output offsets. */
final class CopiedSections {
    private final DwarfFile dwarf;
    private final DwarfUnit anyUnit;
    private final long firstLocationList;
    private final Map<DebugSection, ByteSink> copies = new EnumMap<>(DebugSection.class);
    private final Map<DebugSection, ContributionCopier> tables = new EnumMap<>(DebugSection.class);
    private final Map<DebugSection, Long2IntOpenHashMap> outputOffsets = new EnumMap<>(DebugSection.class);
    private final Map<DebugSection, ExpansionLimit> overlaps = new EnumMap<>(DebugSection.class);
    private final Map<DebugSection, Cursor> cursors = new EnumMap<>(DebugSection.class);

    CopiedSections(DwarfFile dwarf, List<DwarfUnit> units, long firstLocationList) {
        this.dwarf = dwarf;
        // An offset outside the section is rejected when its list is read.
        boolean inside = firstLocationList >= 0
                && firstLocationList < dwarf.getSection(LOC).size();
        this.firstLocationList = inside ? firstLocationList : 0;
        anyUnit = units.get(0);
        for (DwarfUnit unit : units) {
            copyBytes(unit.section(), unit.offset(), unit.end());
        }
    }

    /** Copies the data at {@code offset} in {@code section} if necessary, and returns its output offset. */
    long copyReferenced(DebugSection section, long offset) {
        return switch (section) {
            case INFO -> mapDieOffset(offset);
            case STR, LINE_STR -> {
                Cursor in = cursors.computeIfAbsent(
                        section, key -> dwarf.getSection(key).cursor());
                in.seek(offset).skipString();
                yield copyBytes(section, offset, in.position());
            }
            case LINE, LOCLISTS, RNGLISTS, STR_OFFSETS, ARANGES ->
                tables.computeIfAbsent(section, this::createContributionCopier).copyAndMapOffset(offset);
            // GraalVM for JDK 21 has its own lists here, and native-image links them before all others.
            case LOC -> copyBytes(LOC, firstLocationList, dwarf.getSection(LOC).size()) + offset - firstLocationList;
            // These sections have no headers that delimit contributions, and Java units add little or nothing to them.
            default -> copyBytes(section, 0, dwarf.getSection(section).size()) + offset;
        };
    }

    long copyBytes(DebugSection section, long start, long end) {
        Long2IntOpenHashMap offsets = outputOffsets.computeIfAbsent(section, key -> new Long2IntOpenHashMap());
        if (!offsets.containsKey(start)) {
            offsets.put(start, getOutput(section).size());
            ByteSource source = dwarf.getSection(section);
            // Each referenced suffix of a string is copied separately, so the total size must be limited.
            overlaps.computeIfAbsent(section, key -> new ExpansionLimit(dwarf.getSection(key)))
                    .recordReference(start, end - start);
            getOutput(section)
                    .bytes(source.slice(source.name(), start, end - start).toArray());
        }
        return offsets.get(start);
    }

    boolean isCopied(DwarfUnit unit) {
        return outputOffsets
                .getOrDefault(unit.section(), new Long2IntOpenHashMap(0))
                .containsKey(unit.offset());
    }

    private long mapDieOffset(long offset) {
        DwarfUnit unit = dwarf.requireUnit(offset);
        if (!isCopied(unit)) {
            throw new BadInputException(dwarf.getSection(INFO), offset, "a non-Java unit references this Java DIE");
        }
        return copyBytes(INFO, unit.offset(), unit.end()) + offset - unit.offset();
    }

    /**
     * Maps {@code offset} in {@code target}, and writes the result at {@code position} in the copy of {@code section}.
     */
    void relocate(DebugSection section, long position, int size, DebugSection target, long offset) {
        patchOffset(section, position, size, copyReferenced(target, offset));
    }

    void patchOffset(DebugSection section, long position, int size, long value) {
        if (size == 8) {
            getOutput(section).setU64((int) position, value);
        } else {
            getOutput(section).setU32((int) position, value);
        }
    }

    private ContributionCopier createContributionCopier(DebugSection section) {
        ContributionCopier.Relocator relocator = switch (section) {
            case LINE -> this::relocateLineHeader;
            case STR_OFFSETS -> this::relocateStringOffsets;
            case ARANGES ->
                (in, size, shift) -> relocate(ARANGES, in.skip(2).position() + shift, size, INFO, in.unsigned(size));
            default -> (in, size, shift) -> {};
        };
        return new ContributionCopier(dwarf.getSection(section), getOutput(section), relocator);
    }

    private void relocateStringOffsets(Cursor in, int size, long shift) {
        for (in.skip(4); in.hasMore(); ) {
            relocate(STR_OFFSETS, in.position() + shift, size, STR, in.unsigned(size));
        }
    }

    /** Only version 5 stores directory and file names in other sections (DWARF 5 section 6.2.4). */
    private void relocateLineHeader(Cursor in, int size, long shift) {
        if (in.u16() < 5) {
            return;
        }
        in.skip(2 + size + 5);
        in.skip(in.u8() - 1L);
        for (int list = 0; list < 2; list++) {
            int[] forms = new int[in.u8()];
            for (int i = 0; i < forms.length; i++) {
                in.uleb();
                forms[i] = (int) in.uleb();
            }
            for (int remaining = in.requireCount(in.uleb(), 1); remaining > 0; remaining--) {
                for (int form : forms) {
                    long position = in.position() + shift;
                    long value = Forms.readValue(in, form, size, anyUnit);
                    if (form == DW_FORM_strp || form == DW_FORM_line_strp) {
                        relocate(LINE, position, size, form == DW_FORM_strp ? STR : LINE_STR, value);
                    }
                }
            }
        }
    }

    private ByteSink getOutput(DebugSection section) {
        return copies.computeIfAbsent(section, key -> new ByteSink());
    }

    Map<DebugSection, ByteSource> getContents() {
        Map<DebugSection, ByteSource> sections = new EnumMap<>(DebugSection.class);
        copies.forEach((section, bytes) -> sections.put(section, bytes.asSource(section.sectionName())));
        return sections;
    }
}
