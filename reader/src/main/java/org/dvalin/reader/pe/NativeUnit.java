package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongLinkedOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Collection;
import org.dvalin.model.Architecture;
import org.dvalin.model.Location;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Forms;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.model.LocationReader;
import org.jspecify.annotations.Nullable;

/** The declarations of one unit, in DIE order. */
final class NativeUnit {
    private static final int MAX_NESTING = 2000;
    private static final LocationReader LOCATIONS = new LocationReader(Architecture.X86_64);

    final DwarfUnit unit;
    /** The offsets of the abstract origins of the unit's inlined calls. */
    final LongSet inlined = new LongLinkedOpenHashSet();

    /** The callee of inlined calls that have no {@code DW_AT_abstract_origin}, as from MinGW's gcc with LTO. */
    final NativeDie unnamedCallee;

    private final Long2ObjectLinkedOpenHashMap<NativeDie> declarations = new Long2ObjectLinkedOpenHashMap<>();
    private final @Nullable String[] files;

    NativeUnit(DieCursor die, DwarfUnit unit) {
        this.unit = unit;
        unnamedCallee = new NativeDie(unit.offset(), DW_TAG_subprogram, null);
        LineHeader header = LineHeader.of(die.openUnit(unit));
        files = new String[header == null ? 0 : header.fileCount()];
        for (int i = 0; header != null && i < files.length; i++) {
            String file = header.getFile(i);
            files[i] = file == null || file.isEmpty()
                    ? null
                    : LineHeader.joinPath(die.root().directory(), file);
        }
        if (die.hasChildren()) {
            readChildren(die, null, false, 0);
        }
    }

    Collection<NativeDie> declarations() {
        return declarations.values();
    }

    @Nullable
    NativeDie findDie(long offset) {
        return declarations.get(offset);
    }

    @Nullable
    String getFile(long index) {
        return index >= 0 && index < files.length ? files[(int) index] : null;
    }

    /** Attributes the DIEs of a lexical block to its function, and skips the variables of an inlined call. */
    private void readChildren(DieCursor die, @Nullable NativeDie parent, boolean inCall, int depth) {
        if (depth > MAX_NESTING) {
            throw die.createError("DIEs nest deeper than the limit of " + MAX_NESTING);
        }
        while (die.next()) {
            int tag = die.tag();
            boolean call = tag == DW_TAG_inlined_subroutine;
            boolean isDeclaration = !call && tag != DW_TAG_lexical_block && isRelevantTag(tag, inCall);
            if (call) {
                inlined.add(die.getReference(DW_AT_abstract_origin));
            }
            NativeDie inner = isDeclaration ? readDie(die, parent) : parent;
            if (die.hasChildren() && (isDeclaration || call || tag == DW_TAG_lexical_block)) {
                readChildren(die, inner, call || (inCall && !isDeclaration), depth + 1);
            } else {
                die.skipChildren();
            }
        }
    }

    private static boolean isRelevantTag(int tag, boolean inCall) {
        return switch (tag) {
            case DW_TAG_formal_parameter, DW_TAG_variable -> !inCall;
            case DW_TAG_call_site,
                    DW_TAG_GNU_call_site,
                    DW_TAG_enumerator,
                    DW_TAG_label,
                    DW_TAG_imported_declaration,
                    DW_TAG_template_type_parameter -> false;
            default -> true;
        };
    }

    private NativeDie readDie(DieCursor die, @Nullable NativeDie parent) {
        NativeDie nativeDie = new NativeDie(die.offset(), die.tag(), parent);
        nativeDie.name = readNonEmptyString(die, DW_AT_name);
        nativeDie.linkageName = readNonEmptyString(die, DW_AT_linkage_name);
        nativeDie.file = getFile(die.getNumber(DW_AT_decl_file, -1));
        nativeDie.line = Math.max(0, (int) die.getNumber(DW_AT_decl_line, 0));
        nativeDie.readFlagsAndReferences(die, die::getReference);
        nativeDie.abstractOrigin = die.getReference(DW_AT_abstract_origin);
        nativeDie.size = readConstant(die, DW_AT_byte_size);
        switch (nativeDie.tag) {
            case DW_TAG_base_type -> nativeDie.number = readConstant(die, DW_AT_encoding);
            case DW_TAG_subrange_type -> {
                int last = readConstant(die, DW_AT_upper_bound);
                nativeDie.number = last >= 0 ? last + 1 : readConstant(die, DW_AT_count);
            }
            case DW_TAG_member, DW_TAG_inheritance -> {
                nativeDie.number = readMemberOffset(die);
                nativeDie.bitField = die.has(DW_AT_bit_size);
            }
            case DW_TAG_variable -> nativeDie.location = readStaticLocation(die);
            case DW_TAG_subprogram -> nativeDie.code = getCodeBounds(new AddressRanges().read(die));
            default -> {}
        }
        declarations.put(nativeDie.offset, nativeDie);
        if (parent != null) {
            parent.addChild(nativeDie);
        }
        return nativeDie;
    }

    private static @Nullable String readNonEmptyString(DieCursor die, int attribute) {
        String text = die.getString(attribute);
        return text == null || text.isEmpty() ? null : text;
    }

    /** Bounds and sizes may also be expressions, or refer to variables. */
    private static int readConstant(DieCursor die, int attribute) {
        long value = Forms.isConstant(die.getForm(attribute)) ? die.getNumber(attribute, 0) : NativeDie.ABSENT;
        return value >= 0 && value < Integer.MAX_VALUE ? (int) value : NativeDie.ABSENT;
    }

    private static int readMemberOffset(DieCursor die) {
        if (!Forms.isBlock(die.getForm(DW_AT_data_member_location))) {
            return die.has(DW_AT_data_member_location) ? readConstant(die, DW_AT_data_member_location) : 0;
        }
        return die.readBlock(DW_AT_data_member_location, in -> {
            long offset = in.hasMore() && in.u8() == DW_OP_plus_uconst ? in.uleb() : NativeDie.ABSENT;
            return in.hasMore() || offset < 0 || offset > Integer.MAX_VALUE ? NativeDie.ABSENT : (int) offset;
        });
    }

    private static @Nullable Location readStaticLocation(DieCursor die) {
        Location location = Forms.isBlock(die.getForm(DW_AT_location))
                ? die.<@Nullable Location>readBlock(DW_AT_location, in -> LOCATIONS.read(in, die::getIndexedAddress))
                : null;
        return location instanceof Location.AtAddress ? location : null;
    }

    private static long @Nullable [] getCodeBounds(AddressRanges ranges) {
        long[] bounds = new long[2 * ranges.count()];
        for (int i = 0; i < ranges.count(); i++) {
            bounds[2 * i] = ranges.start(i);
            bounds[2 * i + 1] = ranges.end(i);
        }
        return bounds.length == 0 ? null : bounds;
    }
}
