package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.function.Function;
import java.util.function.Predicate;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.ExpansionLimit;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over DIEs without allocating an object per DIE (DWARF 5 section 7.5.2). Not thread-safe.
 *
 * <pre>{@code
 * die.openUnit(unit);                   // on the unit's root DIE
 * if (die.hasChildren()) {
 *     while (die.next()) {              // false at the end of a list of children
 *         use(die.tag(), die.getString(DW_AT_name));
 *         die.skipChildren();
 *     }
 * }
 * }</pre>
 */
public final class DieCursor {
    /** The offset of a target that is absent or located in another file. */
    public static final long NO_OFFSET = -1;
    /** Ends a cycle of origins. Real chains have three DIEs: an instance, its abstract origin and a declaration. */
    public static final int MAX_ORIGIN_CHAIN_LENGTH = 16;

    private final DwarfFile file;
    private final SectionCursors sections;
    private final long[] values = new long[AbbreviationTable.MAX_ATTRIBUTES];
    private final long[] positions = new long[AbbreviationTable.MAX_ATTRIBUTES];
    private final int[] forms = new int[AbbreviationTable.MAX_ATTRIBUTES];
    private Cursor in;
    private Abbreviation abbreviation = Abbreviation.NULL_ENTRY;
    private long offset;
    private @Nullable DieCursor supplement;
    private boolean hasDefaultSizes;

    @SuppressWarnings("NullAway.Init") // Set by openUnit.
    private DwarfUnit unit;

    @SuppressWarnings("NullAway.Init")
    private AbbreviationTable table;

    private UnitRoot root = new UnitRoot(0, null, "", null, NO_OFFSET, 0, new UnitRoot.Bases(0, 0, 0, 0));

    public DieCursor(DwarfFile file) {
        this.file = file;
        sections = new SectionCursors(file);
        in = getSectionCursor(DebugSection.INFO);
    }

    /** Moves to the root DIE of a unit. */
    public DieCursor openUnit(DwarfUnit newUnit) {
        enterUnit(newUnit);
        in.seek(unit.firstDie());
        next();
        return this;
    }

    private void enterUnit(DwarfUnit newUnit) {
        unit = newUnit;
        hasDefaultSizes = unit.addressSize() == 8 && unit.offsetSize() == 4 && unit.version() > 2;
        table = file.getAbbreviationTable(unit.abbreviationOffset());
        in = getSectionCursor(unit.section()).limit(unit.end());
        UnitRoot cachedRoot = file.skeleton() != null ? file.skeleton() : unit.getCachedRoot();
        if (cachedRoot != null) {
            root = cachedRoot;
        } else {
            in.seek(unit.firstDie());
            next();
            readRoot();
        }
    }

    private void readRoot() {
        UnitRoot.Bases bases = new UnitRoot.Bases(
                getNumber(DW_AT_str_offsets_base, 0),
                getNumber(DW_AT_addr_base, getNumber(DW_AT_GNU_addr_base, 0)),
                getNumber(DW_AT_rnglists_base, 0),
                getNumber(DW_AT_loclists_base, 0));
        // The root's own strings and addresses may be indices into these tables.
        root = new UnitRoot(0, null, "", null, NO_OFFSET, 0, bases);
        String directory = getString(DW_AT_comp_dir);
        root = new UnitRoot(
                (int) getNumber(DW_AT_language, 0),
                getString(DW_AT_name),
                directory == null ? "" : directory,
                getString(DW_AT_producer),
                getNumber(DW_AT_stmt_list, NO_OFFSET),
                has(DW_AT_low_pc) ? getAddress(DW_AT_low_pc) : 0,
                bases);
        unit.cacheRoot(root);
    }

    /** Moves to the DIE at an offset of {@code .debug_info}, in any unit. */
    public DieCursor moveTo(long dieOffset) {
        if (unit == null || unit.section() != DebugSection.INFO || !unit.contains(dieOffset)) {
            enterUnit(file.requireUnit(dieOffset));
        }
        in.seek(dieOffset);
        if (dieOffset < unit.firstDie() || !next()) {
            throw new BadInputException(in.source(), dieOffset, "referenced, but not the start of a DIE");
        }
        return this;
    }

    /**
     * Moves to the DIE that {@code attribute} references, and returns the cursor positioned on it: this one, or another
     * for dwz's supplementary file. Returns null if the attribute is absent or cannot be resolved.
     */
    public @Nullable DieCursor followReference(int attribute) {
        long target = getReference(attribute);
        if (target != NO_OFFSET) {
            return moveTo(target);
        }
        DieCursor other = has(attribute) && getForm(attribute) != DW_FORM_ref_sig8 ? getSupplementaryCursor() : null;
        return other == null ? null : other.moveTo(getNumber(attribute, 0));
    }

    /** The offset of the DIE that supplies the attributes which the current DIE omits, or {@link #NO_OFFSET}. */
    public long getOriginOffset() {
        return getReference(getOriginAttribute());
    }

    /** Whether the current DIE has {@code DW_AT_abstract_origin} or {@code DW_AT_specification}. */
    public boolean hasOrigin() {
        return has(getOriginAttribute());
    }

    /**
     * Moves along the chain of origins, from the current DIE to the first that satisfies {@code condition}.
     *
     * @param condition tests a DIE without moving the cursor
     * @return the cursor that is on that DIE, as for {@link #followReference}, or null if the first
     *     {@link #MAX_ORIGIN_CHAIN_LENGTH} DIEs have no match
     */
    public @Nullable DieCursor findInOriginChain(Predicate<DieCursor> condition) {
        DieCursor die = this;
        for (int length = 0; die != null && length < MAX_ORIGIN_CHAIN_LENGTH; length++) {
            if (condition.test(die)) {
                return die;
            }
            die = die.followReference(die.getOriginAttribute());
        }
        return null;
    }

    /** DWARF 5, 3.3.8.2 (concrete instances) and 2.13.2 (completing declarations). */
    private int getOriginAttribute() {
        return has(DW_AT_abstract_origin) ? DW_AT_abstract_origin : DW_AT_specification;
    }

    private @Nullable DieCursor getSupplementaryCursor() {
        if (supplement == null) {
            DwarfFile supplementaryFile = file.externalResolver().findSupplementaryFile();
            supplement = supplementaryFile == null ? null : new DieCursor(supplementaryFile);
        }
        return supplement;
    }

    /**
     * Moves to the next DIE. Returns false at a null entry, which terminates a list of children, or at the unit's end.
     */
    public boolean next() {
        readAbbreviationCode();
        readValues();
        return abbreviation != Abbreviation.NULL_ENTRY;
    }

    /** Like {@link #next}, but may skip variables whose only attribute is {@code DW_AT_abstract_origin}. */
    public boolean nextWithContent() {
        if (hasDefaultSizes) {
            in.skipRecords(table.originOnlyVariableSizes);
        }
        return next();
    }

    private void readAbbreviationCode() {
        offset = in.position();
        long code = in.hasMore() ? in.uleb() : 0;
        Abbreviation next = table.get(code);
        if (next == null) {
            throw createError("unknown abbreviation " + code);
        }
        abbreviation = next;
    }

    private void readValues() {
        Cursor bytes = in;
        int[] declaredForms = abbreviation.forms;
        for (int attributeIndex = 0; attributeIndex < declaredForms.length; attributeIndex++) {
            int form = declaredForms[attributeIndex] == DW_FORM_indirect
                    ? (int) bytes.uleb()
                    : declaredForms[attributeIndex];
            forms[attributeIndex] = form;
            positions[attributeIndex] = bytes.position();
            values[attributeIndex] = form == DW_FORM_implicit_const
                    ? abbreviation.constants[attributeIndex]
                    : Forms.readValue(bytes, form, unit.offsetSize(), unit);
        }
    }

    /** Whether a DIE or a null entry follows in the unit. */
    public boolean hasMore() {
        return in.hasMore();
    }

    /** Skips the children of the current DIE, so that {@link #next} moves to its sibling. */
    public void skipChildren() {
        for (int depth = descendOrSkipToSibling(); depth > 0; ) {
            depth += skipDie();
        }
    }

    /** Skips at least one DIE or null entry, and returns the change in depth. */
    private int skipDie() {
        if (hasDefaultSizes) {
            in.skipRecords(table.leafSizes);
        }
        readAbbreviationCode();
        if (abbreviation == Abbreviation.NULL_ENTRY) {
            return -1;
        }
        if (hasDefaultSizes && abbreviation.fixedSize >= 0 && !has(DW_AT_sibling)) {
            in.skip(abbreviation.fixedSize);
            return abbreviation.hasChildren() ? 1 : 0;
        }
        readValues();
        return descendOrSkipToSibling();
    }

    private int descendOrSkipToSibling() {
        if (!abbreviation.hasChildren()) {
            return 0;
        }
        long sibling = getReference(DW_AT_sibling);
        if (sibling <= in.position() || sibling > unit.end()) {
            return 1;
        }
        in.seek(sibling);
        return 0;
    }

    public DwarfUnit unit() {
        return unit;
    }

    public UnitRoot root() {
        return root;
    }

    /** The current DIE's offset in its section. */
    public long offset() {
        return offset;
    }

    public Abbreviation abbreviation() {
        return abbreviation;
    }

    public int tag() {
        return abbreviation.tag();
    }

    public boolean hasChildren() {
        return abbreviation.hasChildren();
    }

    public boolean has(int attribute) {
        return abbreviation.findAttributeIndex(attribute) >= 0;
    }

    /** The form of an attribute, or 0 if it is absent. */
    public int getForm(int attribute) {
        int attributeIndex = abbreviation.findAttributeIndex(attribute);
        return attributeIndex < 0 ? 0 : forms[attributeIndex];
    }

    /** The offset in the section at which an attribute's value is stored. */
    public long getValueOffset(int attribute) {
        return positions[requireAttribute(attribute)];
    }

    /** Returns the raw value of a constant, section offset or index. */
    public long getNumber(int attribute, long defaultValue) {
        int attributeIndex = abbreviation.findAttributeIndex(attribute);
        return attributeIndex < 0 ? defaultValue : values[attributeIndex];
    }

    public boolean getFlag(int attribute) {
        return getNumber(attribute, 0) != 0;
    }

    /** Returns the offset of the DIE that {@code attribute} references, or {@link #NO_OFFSET}. */
    public long getReference(int attribute) {
        int attributeIndex = abbreviation.findAttributeIndex(attribute);
        if (attributeIndex < 0) {
            return NO_OFFSET;
        }
        return switch (forms[attributeIndex]) {
            case DW_FORM_ref1, DW_FORM_ref2, DW_FORM_ref4, DW_FORM_ref8, DW_FORM_ref_udata ->
                unit.offset() + values[attributeIndex];
            case DW_FORM_ref_addr -> values[attributeIndex];
            case DW_FORM_ref_sig8 -> file.findTypeDie(values[attributeIndex]);
            case DW_FORM_GNU_ref_alt, DW_FORM_ref_sup4, DW_FORM_ref_sup8 -> NO_OFFSET;
            default -> throw createFormError(attribute);
        };
    }

    public long getAddress(int attribute) {
        int attributeIndex = requireAttribute(attribute);
        if (forms[attributeIndex] == DW_FORM_addr) {
            return values[attributeIndex];
        }
        if (!Forms.isAddressIndex(forms[attributeIndex])) {
            throw createFormError(attribute);
        }
        return getIndexedAddress(values[attributeIndex]);
    }

    /** Returns an entry of the unit's table in {@code .debug_addr} (DWARF 5 section 7.27). */
    public long getIndexedAddress(long index) {
        return sections.readTableEntry(DebugSection.ADDR, root.bases().addresses(), index, unit.addressSize());
    }

    /** The end of the range that starts at {@code DW_AT_low_pc}. */
    public long getHighPc(long lowPc) {
        int form = getForm(DW_AT_high_pc);
        return form == DW_FORM_addr || Forms.isAddressIndex(form)
                ? getAddress(DW_AT_high_pc)
                : lowPc + getNumber(DW_AT_high_pc, 0);
    }

    /** Returns the value of a string attribute, or null if it is absent or located in a missing file. */
    public @Nullable String getString(int attribute) {
        int attributeIndex = abbreviation.findAttributeIndex(attribute);
        if (attributeIndex < 0) {
            return null;
        }
        if (forms[attributeIndex] != DW_FORM_string) {
            return readIndirectString(forms[attributeIndex], values[attributeIndex]);
        }
        long savedPosition = in.position();
        String text = in.seek(values[attributeIndex]).string();
        in.seek(savedPosition);
        return text;
    }

    @Nullable
    String readIndirectString(int form, long value) {
        if (form == DW_FORM_strp || form == DW_FORM_line_strp) {
            return sections.readString(form == DW_FORM_strp ? DebugSection.STR : DebugSection.LINE_STR, value);
        }
        if (Forms.isStringIndex(form)) {
            long start = sections.readTableEntry(
                    DebugSection.STR_OFFSETS, root.bases().strings(), value, unit.offsetSize());
            return sections.readString(DebugSection.STR, start);
        }
        if (form == DW_FORM_GNU_strp_alt || form == DW_FORM_strp_sup) {
            DieCursor other = getSupplementaryCursor();
            return other == null ? null : other.readIndirectString(DW_FORM_strp, value);
        }
        throw createError("a string has the form " + Dwarf.formatConstant("DW_FORM_", form));
    }

    /** The bytes of a block or expression. */
    public byte[] getBlock(int attribute) {
        return readBlock(attribute, bytes -> bytes.bytes(bytes.remaining()));
    }

    /** Reads a block or expression in place, through a cursor limited to it. The reader must not move this cursor. */
    public <T extends @Nullable Object> T readBlock(int attribute, Function<Cursor, T> reader) {
        int attributeIndex = requireAttribute(attribute);
        long savedPosition = in.position();
        try {
            int length = in.requireCount(
                    Forms.readBlockLength(in.seek(positions[attributeIndex]), forms[attributeIndex]), 1);
            return reader.apply(in.limit(in.position() + length));
        } finally {
            in.limit(unit.end()).seek(savedPosition);
        }
    }

    /** This thread's cursor on a section. */
    Cursor getSectionCursor(DebugSection section) {
        return sections.getCursor(section);
    }

    /** The offset of a range or location list, given directly or as an index into the table at {@code base}. */
    long getListOffset(int attribute, DebugSection section, long base) {
        int attributeIndex = requireAttribute(attribute);
        return forms[attributeIndex] == DW_FORM_rnglistx || forms[attributeIndex] == DW_FORM_loclistx
                ? base + sections.readTableEntry(section, base, values[attributeIndex], unit.offsetSize())
                : values[attributeIndex];
    }

    /**
     * Records that the current DIE read {@code length} bytes of {@code section}, which other DIEs may also reference.
     */
    void countBytesRead(DebugSection section, long length) {
        if (ExpansionLimit.isCounted(length)) {
            file.getExpansionLimit(section).recordReference(offset, length);
        }
    }

    private int requireAttribute(int attribute) {
        int attributeIndex = abbreviation.findAttributeIndex(attribute);
        if (attributeIndex < 0) {
            throw createError(
                    Dwarf.formatConstant("DW_TAG_", tag()) + " lacks " + Dwarf.formatConstant("DW_AT_", attribute));
        }
        return attributeIndex;
    }

    private BadInputException createFormError(int attribute) {
        return createError(Dwarf.formatConstant("DW_AT_", attribute) + " has the form "
                + Dwarf.formatConstant("DW_FORM_", getForm(attribute)));
    }

    /** Creates an exception for an error in the current DIE. */
    public BadInputException createError(String cause) {
        return new BadInputException(in.source(), offset, cause);
    }

    /** Whether the unit's abbreviation table defines a code twice, against DWARF 5, 7.5.3. The last one is used. */
    public boolean hasDuplicateAbbreviationCode() {
        return table.hasDuplicateCode();
    }

    /** The offset just past the unit's table of abbreviations. */
    public long getAbbreviationTableEnd() {
        return table.end();
    }
}
