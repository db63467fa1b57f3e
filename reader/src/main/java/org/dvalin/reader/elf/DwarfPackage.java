package org.dvalin.reader.elf;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.SkeletonUnit;
import org.dvalin.reader.section.ElfSections;
import org.jspecify.annotations.Nullable;

/** A {@code .dwp} file, which holds the split units of a whole binary (DWARF 5, 7.3.5). */
final class DwarfPackage {
    private static final String STRINGS = ".debug_str.dwo";
    /**
     * The {@code DW_SECT_} codes needed for inline stacks. GNU's version 2 assigns 8 differently, and has no range
     * lists.
     */
    private static final Map<Integer, String> SECTION_NAMES =
            Map.of(1, ".debug_info.dwo", 3, ".debug_abbrev.dwo", 6, ".debug_str_offsets.dwo", 8, ".debug_rnglists.dwo");

    private final ElfFile file;
    private final ByteSource index;
    private final Map<String, ByteSource> sections = new ConcurrentHashMap<>();
    private final Map<Long, Long> rowsById = new HashMap<>();
    private final int columnCount;
    private final long unitCount;
    private final long tableOffset;

    DwarfPackage(ElfFile file) {
        this.file = file;
        index = ElfSections.readSection(file, ".debug_cu_index").loadIntoMemory();
        Cursor in = index.cursor().skip(4);
        columnCount = in.requireCount(in.u32(), 4);
        unitCount = in.u32();
        int slotCount = in.requireCount(in.u32(), 12);
        Cursor rows = index.cursor(in.position() + 8L * slotCount);
        for (int slot = 0; slot < slotCount; slot++) {
            long id = in.u64();
            long row = rows.u32();
            if (row != 0) {
                rowsById.put(id, row);
            }
        }
        tableOffset = rows.position();
    }

    @Nullable
    DwarfUnit findSplitUnit(SkeletonUnit skeleton) {
        Long row = rowsById.get(skeleton.id());
        return row == null ? null : skeleton.findSplitUnit(name -> getContribution(name, row));
    }

    private ByteSource getContribution(String name, long row) {
        ByteSource section = sections.computeIfAbsent(
                name,
                key -> key.equals(STRINGS)
                        ? ElfSections.readSection(file, key).loadIntoMemory()
                        : ElfSections.readSection(file, key));
        Cursor in = index.cursor();
        for (int column = 0; column < columnCount; column++) {
            if (name.equals(SECTION_NAMES.get(in.seek(tableOffset + 4L * column).i32()))) {
                long offset =
                        in.seek(tableOffset + 4 * (row * columnCount + column)).u32();
                long size = in.seek(tableOffset + 4 * ((unitCount + row) * columnCount + column))
                        .u32();
                return section.slice(section.name(), offset, size);
            }
        }
        return section;
    }
}
