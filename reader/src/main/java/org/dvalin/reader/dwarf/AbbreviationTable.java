package org.dvalin.reader.dwarf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/** One table of {@code .debug_abbrev} (DWARF 5 section 7.5.3). */
final class AbbreviationTable {
    static final int MAX_ATTRIBUTES = 127;

    private static final int DENSE_EXTRA_CAPACITY = 0x80;

    /** Indexed by code. Producers assign codes from 1, with few gaps and in any order. */
    private final @Nullable Abbreviation[] dense;

    private final Map<Long, Abbreviation> sparse = new HashMap<>();
    private final long end;
    private boolean hasDuplicateCode;

    /** Indexed by one-byte code: the size of a childless DIE if it is fixed, otherwise 0. */
    final byte[] leafSizes = new byte[0x80];
    /** The same, for variables with only {@code DW_AT_abstract_origin}, which are four fifths of GraalVM's DIEs. */
    final byte[] originOnlyVariableSizes = new byte[0x80];

    /** {@code cache} holds the file's abbreviations by their encoding, since most are repeated in each unit's table. */
    AbbreviationTable(Cursor in, Map<String, Abbreviation> cache) {
        List<@Nullable Abbreviation> byCode = new ArrayList<>(List.of(Abbreviation.NULL_ENTRY));
        int abbreviationCount = 0;
        int[] attributes = new int[MAX_ATTRIBUTES];
        int[] forms = new int[MAX_ATTRIBUTES];
        long[] constants = new long[MAX_ATTRIBUTES];
        for (long code; in.hasMore() && (code = in.uleb()) != 0; ) {
            long start = in.position();
            int tag = (int) in.uleb();
            if (tag <= 0) {
                throw in.error("an abbreviation has no tag");
            }
            boolean hasChildren = in.u8() != 0;
            int count = 0;
            for (int name = (int) in.uleb(), form = (int) in.uleb();
                    name != 0 || form != 0;
                    name = (int) in.uleb(), form = (int) in.uleb()) {
                if (count == MAX_ATTRIBUTES) {
                    throw in.error("a DIE has more attributes than the limit of " + MAX_ATTRIBUTES);
                }
                if (name <= 0) {
                    throw in.error("an abbreviation has an invalid attribute code " + name);
                }
                attributes[count] = name;
                forms[count] = form;
                constants[count++] = form == DW_FORM_implicit_const ? in.sleb() : 0;
            }
            long length = in.position() - start;
            String bytes = new String(in.seek(start).bytes(length), ISO_8859_1);
            Abbreviation abbreviation = cache.get(bytes);
            if (abbreviation == null) {
                abbreviation = new Abbreviation(
                        tag,
                        hasChildren,
                        Arrays.copyOf(attributes, count),
                        Arrays.copyOf(forms, count),
                        Arrays.copyOf(constants, count));
                cache.put(bytes, abbreviation);
            }
            if (code > 0 && code < 2L * ++abbreviationCount + DENSE_EXTRA_CAPACITY) {
                while (byCode.size() <= code) {
                    byCode.add(null);
                }
                hasDuplicateCode |= byCode.set((int) code, abbreviation) != null;
            } else {
                hasDuplicateCode |= sparse.put(code, abbreviation) != null;
            }
        }
        dense = byCode.toArray(new Abbreviation[0]);
        end = in.position();
        for (int code = 1; code < Math.min(dense.length, leafSizes.length); code++) {
            Abbreviation abbreviation = dense[code];
            if (abbreviation != null
                    && !abbreviation.hasChildren()
                    && abbreviation.fixedSize >= 0
                    && abbreviation.fixedSize < Byte.MAX_VALUE) {
                leafSizes[code] = (byte) (1 + abbreviation.fixedSize);
                boolean isOriginOnly =
                        (abbreviation.tag() == DW_TAG_variable || abbreviation.tag() == DW_TAG_formal_parameter)
                                && abbreviation.attributeCount() == 1
                                && abbreviation.attribute(0) == DW_AT_abstract_origin;
                originOnlyVariableSizes[code] = isOriginOnly ? leafSizes[code] : 0;
            }
        }
    }

    @Nullable
    Abbreviation get(long code) {
        Abbreviation abbreviation = code >= 0 && code < dense.length ? dense[(int) code] : null;
        return abbreviation != null ? abbreviation : sparse.get(code);
    }

    boolean hasDuplicateCode() {
        return hasDuplicateCode;
    }

    long end() {
        return end;
    }
}
