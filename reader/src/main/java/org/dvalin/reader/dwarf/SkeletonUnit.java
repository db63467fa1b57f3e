package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.function.Function;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/** A skeleton unit, which references a split unit (DWARF 5 section 7.3.2, and the GNU extension to DWARF 4). */
public final class SkeletonUnit {
    private final DwarfUnit skeleton;
    private final String fileName;
    private final long id;
    private final UnitRoot inherited;

    private SkeletonUnit(DieCursor die, String fileName) {
        this.fileName = fileName;
        skeleton = die.unit();
        id = getDwoId(die);
        UnitRoot root = die.root();
        // A split unit's tables start immediately after their headers.
        int length = skeleton.offsetSize() == 4 ? 4 : 12;
        UnitRoot.Bases bases = skeleton.version() == 5
                ? new UnitRoot.Bases(length + 4, root.bases().addresses(), length + 8, length + 8)
                : new UnitRoot.Bases(0, root.bases().addresses(), die.getNumber(DW_AT_GNU_ranges_base, 0), 0);
        inherited =
                new UnitRoot(0, root.name(), root.directory(), null, DieCursor.NO_OFFSET, root.baseAddress(), bases);
    }

    /**
     * Returns a cursor on the split unit's root DIE if {@code die} is the root of a skeleton, otherwise {@code die}.
     */
    static DieCursor openSplitUnit(DieCursor die) {
        String name = die.getString(die.has(DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
        DwarfUnit split =
                name == null ? null : die.unit().file().externalResolver().findSplitUnit(new SkeletonUnit(die, name));
        return split == null ? die : new DieCursor(split.file()).openUnit(split);
    }

    private static long getDwoId(DieCursor die) {
        return die.getNumber(DW_AT_GNU_dwo_id, die.unit().signature());
    }

    /** The path of the {@code .dwo} file, resolved against the compilation directory. */
    public String getPath() {
        return LineHeader.joinPath(inherited.directory(), fileName);
    }

    /** The value of {@code DW_AT_dwo_name}, which may be relative. */
    public String fileName() {
        return fileName;
    }

    public long id() {
        return id;
    }

    /**
     * Finds the matching split unit, or returns null. {@code sections} is called with names that end in {@code .dwo}.
     */
    public @Nullable DwarfUnit findSplitUnit(Function<String, ByteSource> sections) {
        DwarfFile linked = skeleton.file();
        DwarfFile split = new DwarfFile(
                name -> name.equals(DebugSection.ADDR.sectionName())
                        ? linked.getSection(DebugSection.ADDR)
                        : name.equals(DebugSection.RANGES.sectionName())
                                ? linked.getSection(DebugSection.RANGES)
                                : sections.apply(name + ".dwo"),
                ExternalDwarfResolver.NONE,
                inherited);
        DieCursor die = new DieCursor(split);
        for (DwarfUnit unit : split.units()) {
            if (unit.type() != DW_UT_split_type && getDwoId(die.openUnit(unit)) == id) {
                return unit;
            }
        }
        return null;
    }
}
