package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Objects;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.jspecify.annotations.Nullable;

/**
 * Writes the DIEs of one unit (DWARF 5 section 7.5). One chain of calls yields both a DIE's abbreviation and its bytes:
 *
 * <pre>{@code
 * dies.begin(DW_TAG_member).string(DW_AT_name, name).reference(DW_AT_type, type).end(false);
 * }</pre>
 */
final class DieWriter {
    private static final int MAX_ATTRIBUTES = 16;

    private final SectionContribution info;
    private final ByteSink out;
    private final AbbreviationBuilder abbreviations;
    private final AddressEncoder addresses;
    private final DeclarationCache cache;

    // Values are buffered until the DIE ends, since its abbreviation code precedes them.
    private final int[] attributes = new int[MAX_ATTRIBUTES];
    private final int[] forms = new int[MAX_ATTRIBUTES];
    private final long[] numbers = new long[MAX_ATTRIBUTES];
    private final @Nullable Object[] objects = new Object[MAX_ATTRIBUTES];
    private int count;
    private int currentTag;
    private @Nullable NamedDieCollector collector;
    private AbbreviationBuilder.TrieNode abbreviation;

    DieWriter(
            SectionContribution info,
            AbbreviationBuilder abbreviations,
            AddressEncoder addresses,
            DeclarationCache cache) {
        this.info = info;
        this.cache = cache;
        this.abbreviations = abbreviations;
        this.addresses = addresses;
        out = info.bytes;
        abbreviation = abbreviations.getTagNode(DW_TAG_compile_unit);
    }

    /** Passes each later DIE to {@code namedDies}. */
    void setCollector(NamedDieCollector namedDies) {
        collector = namedDies;
    }

    /** The unit-relative offset of the next DIE, or of the current one. */
    int offset() {
        return out.size();
    }

    /** Binds {@code label} to the next DIE, and patches the forward references to it. */
    DieWriter bindLabel(DieLabel label) {
        label.offset = offset();
        if (label.forwardReferences != null) {
            for (int i = 0; i < label.forwardReferences.size(); i++) {
                out.setU32(label.forwardReferences.getInt(i), label.offset);
            }
        }
        return this;
    }

    DieWriter begin(int tag) {
        abbreviation = abbreviations.getTagNode(tag);
        currentTag = tag;
        count = 0;
        return this;
    }

    DieWriter number(int attribute, long value) {
        return add(attribute, DW_FORM_udata, value);
    }

    /** Adds a {@code DW_FORM_implicit_const}, which is stored in the abbreviation; for attributes with few values. */
    DieWriter constant(int attribute, int value) {
        abbreviation = abbreviation.getOrAddChild(attribute, DW_FORM_implicit_const, value);
        return this;
    }

    DieWriter callSite(int file, int line) {
        AbbreviationBuilder.TrieNode frequent = abbreviations.countCallSite(abbreviation, file, line);
        if (frequent == null) {
            return number(DW_AT_call_file, file).number(DW_AT_call_line, line);
        }
        abbreviation = frequent;
        return this;
    }

    DieWriter data4(int attribute, int value) {
        return add(attribute, DW_FORM_data4, value, null);
    }

    /** Adds a flag only if it is set. */
    DieWriter flag(int attribute, boolean set) {
        return set ? add(attribute, DW_FORM_flag_present, 0) : this;
    }

    /** Adds a flag that is false, to override the one that the abstract origin sets. */
    DieWriter clearedFlag(int attribute) {
        return add(attribute, DW_FORM_flag, 0);
    }

    DieWriter string(int attribute, String text) {
        return string(attribute, cache.internString(text));
    }

    DieWriter string(int attribute, SharedString text) {
        return add(attribute, addresses.isRelocatable() ? DW_FORM_strx4 : DW_FORM_strp, 0, text);
    }

    /** Adds a {@code DW_FORM_strp} even in an object, for tools that read only a unit's root DIE. */
    DieWriter directString(int attribute, String text) {
        return add(attribute, DW_FORM_strp, 0, cache.internString(text));
    }

    /** Adds a reference to a DIE that is already written. */
    DieWriter reference(int attribute, int offset) {
        // DW_FORM_ref_udata would be as short, but llvm-dwarfutil and dsymutil drop attributes in that form.
        return add(
                attribute,
                offset <= 0xff ? DW_FORM_ref1 : offset <= 0xffff ? DW_FORM_ref2 : DW_FORM_ref4,
                offset,
                null);
    }

    DieWriter reference(int attribute, DieLabel label) {
        return label.isBound() ? reference(attribute, label.offset) : add(attribute, DW_FORM_ref4, 0, label);
    }

    DieWriter address(int attribute, Address address) {
        return add(attribute, DW_FORM_addr, 0, address);
    }

    /** Adds a resolved address. */
    DieWriter address(int attribute, long address) {
        return add(attribute, DW_FORM_addr, address, null);
    }

    DieWriter sectionOffset(int attribute, DebugSection section, int offset) {
        return add(attribute, DW_FORM_sec_offset, offset, section);
    }

    /** Adds an index, in a form such as {@code DW_FORM_rnglistx}. */
    DieWriter index(int attribute, int form, int index) {
        return add(attribute, form, index);
    }

    /** Adds an expression, which must not change until the DIE ends. */
    DieWriter expression(int attribute, ByteSink expression) {
        return add(attribute, DW_FORM_exprloc, 0, expression);
    }

    private DieWriter add(int attribute, int form, long number, @Nullable Object object) {
        objects[count] = object;
        return add(attribute, form, number);
    }

    private DieWriter add(int attribute, int form, long number) {
        abbreviation = abbreviation.getOrAddChild(attribute, form, 0);
        attributes[count] = attribute;
        forms[count] = form;
        numbers[count++] = number;
        return this;
    }

    /** Writes the DIE. If it has children, they and {@link #endChildren} must follow. */
    void end(boolean hasChildren) {
        if (collector != null) {
            collector.addDie(offset(), currentTag, count, attributes, numbers, objects);
        }
        out.uleb(abbreviations.getCode(abbreviation, hasChildren));
        for (int i = 0; i < count; i++) {
            switch (forms[i]) {
                case DW_FORM_udata, DW_FORM_rnglistx, DW_FORM_loclistx, DW_FORM_addrx -> out.uleb(numbers[i]);
                case DW_FORM_ref1, DW_FORM_flag -> out.u8((int) numbers[i]);
                case DW_FORM_ref2 -> out.u16((int) numbers[i]);
                case DW_FORM_flag_present -> {}
                default -> writeObject(forms[i], numbers[i], objects[i]);
            }
        }
    }

    private void writeObject(int form, long number, @Nullable Object value) {
        if (value == null) {
            out.unsigned(number, form == DW_FORM_addr ? 8 : 4);
            return;
        }
        switch (form) {
            case DW_FORM_strp -> info.writeFixup(SectionContribution.FixupKind.STRING, value, 0);
            case DW_FORM_strx4 -> info.writeFixup(SectionContribution.FixupKind.STRING_INDEX, value, 0);
            case DW_FORM_sec_offset -> info.writeSectionOffset((DebugSection) value, (int) number);
            case DW_FORM_addr -> addresses.write(info, (Address) value);
            case DW_FORM_exprloc -> out.uleb(((ByteSink) value).size()).bytes((ByteSink) value);
            default -> addForwardReference((DieLabel) value);
        }
    }

    private void addForwardReference(DieLabel label) {
        label.forwardReferences = Objects.requireNonNullElseGet(label.forwardReferences, () -> new IntArrayList(1));
        label.forwardReferences.add(out.size());
        out.u32(0);
    }

    void endChildren() {
        out.u8(0);
    }
}
