package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.dwarf.InitialLength;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/** The header of a unit (DWARF 5 section 7.5.1). Offsets are relative to the start of its section. */
public final class DwarfUnit {

    private final DwarfFile file;
    private final DebugSection section;
    private final int index;
    private final long offset;
    private final long end;
    private final int offsetSize;
    private final int version;
    private final int type;
    private final int addressSize;
    private final long abbreviationOffset;
    private final long signature;
    private final long typeDie;
    private final long firstDie;
    private volatile @Nullable UnitRoot root;

    DwarfUnit(DwarfFile file, DebugSection section, int index, Cursor in) {
        this.file = file;
        this.section = section;
        this.index = index;
        offset = in.position();
        InitialLength length = InitialLength.read(in);
        offsetSize = length.offsetSize();
        end = length.end();
        version = in.u16();
        if (version < 2 || version > 5) {
            throw createError("unknown DWARF version " + version);
        }
        if (version == 5) {
            type = in.u8();
            addressSize = in.u8();
            abbreviationOffset = in.unsigned(offsetSize);
        } else {
            type = section == DebugSection.TYPES ? DW_UT_type : DW_UT_compile;
            abbreviationOffset = in.unsigned(offsetSize);
            addressSize = in.u8();
        }
        boolean isTypeUnit = type == DW_UT_type || type == DW_UT_split_type;
        signature = isTypeUnit || type == DW_UT_skeleton || type == DW_UT_split_compile ? in.u64() : 0;
        typeDie = isTypeUnit ? offset + in.unsigned(offsetSize) : DieCursor.NO_OFFSET;
        firstDie = in.position();
        if (firstDie > end
                || type < DW_UT_compile
                || type > DW_UT_split_type
                || (addressSize != 4 && addressSize != 8)) {
            throw createError("corrupt unit header");
        }
    }

    /** Skips the zero padding that linkers insert between units or tables, and returns whether another follows. */
    public static boolean skipPadding(Cursor in) {
        long start = in.position();
        long nonZero = in.skipZeros().position();
        if (!in.hasMore()) {
            return false;
        }
        // A length may start with zero bytes too, so a zero is padding only if no header starts with it.
        long offset = Math.max(start, nonZero - 3);
        while (offset < nonZero && !isHeaderStart(in.seek(offset))) {
            offset++;
        }
        in.seek(offset);
        return true;
    }

    private static boolean isHeaderStart(Cursor in) {
        if (in.remaining() < 6) {
            return false;
        }
        long length = in.u32();
        boolean fits = length != 0 && length <= in.remaining();
        int version = in.u16();
        return fits && version >= 2 && version <= 5;
    }

    public DwarfFile file() {
        return file;
    }

    public DebugSection section() {
        return section;
    }

    /** The unit's index in its section. */
    public int index() {
        return index;
    }

    public long offset() {
        return offset;
    }

    public long end() {
        return end;
    }

    public boolean contains(long sectionOffset) {
        return sectionOffset >= offset && sectionOffset < end;
    }

    /** 4, or 8 in the 64-bit format. */
    public int offsetSize() {
        return offsetSize;
    }

    public int version() {
        return version;
    }

    /** One of the {@code DW_UT_} constants. */
    public int type() {
        return type;
    }

    public int addressSize() {
        return addressSize;
    }

    public long abbreviationOffset() {
        return abbreviationOffset;
    }

    /** A type unit's signature or a skeleton's id. */
    public long signature() {
        return signature;
    }

    /** The offset of the DIE that a type unit describes. */
    public long typeDie() {
        return typeDie;
    }

    public long firstDie() {
        return firstDie;
    }

    /** Returns the attributes of the unit's root DIE. */
    public UnitRoot getRoot() {
        UnitRoot cached = root;
        return cached != null ? cached : new DieCursor(file).openUnit(this).root();
    }

    @Nullable
    UnitRoot getCachedRoot() {
        return root;
    }

    void cacheRoot(UnitRoot parsed) {
        root = parsed;
    }

    public BadInputException createError(String cause) {
        return new BadInputException(file.getSection(section), offset, cause);
    }
}
