package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.DebugSection.ABBREV;
import static org.dvalin.formats.dwarf.DebugSection.LINE_STR;
import static org.dvalin.formats.dwarf.DebugSection.STR;
import static org.dvalin.formats.dwarf.DebugSection.STR_OFFSETS;

import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.SpillBuffer;
import org.dvalin.model.Address;
import org.dvalin.model.ModelException;
import org.jspecify.annotations.Nullable;

/**
 * Appends encoded units to the sections, in order. It deduplicates strings and abbreviation tables, and applies fixups.
 */
final class UnitJoiner {
    /** All units share one table of string offsets, whose entries start after this header. */
    static final int STRING_OFFSETS_BASE = 8;

    private static final long DWARF32_LIMIT = 0xfffffff0L;

    private final SectionBuffers sections;
    /** Null for a linked file. */
    private final @Nullable RelocationSink relocations;

    private final Map<String, Long> lineStrings = new HashMap<>();
    private final Object2LongMap<ByteBuffer> abbreviationTables = new Object2LongOpenHashMap<>();
    private final long[] starts = new long[DebugSection.values().length];
    private final ByteSink scratch = new ByteSink();
    private final ByteSink stringOffsets = new ByteSink();
    private int indexedStringCount;

    UnitJoiner(SectionBuffers sections, @Nullable RelocationSink relocations) {
        this.sections = sections;
        this.relocations = relocations;
    }

    void append(Map<DebugSection, SectionContribution> unit) throws IOException {
        starts[ABBREV.ordinal()] = shareAbbreviations(Objects.requireNonNull(unit.remove(ABBREV)).bytes);
        unit.keySet()
                .forEach(section ->
                        starts[section.ordinal()] = sections.getBuffer(section).size());
        for (Map.Entry<DebugSection, SectionContribution> contribution : unit.entrySet()) {
            applyFixups(contribution.getKey(), contribution.getValue());
            append(contribution.getKey(), contribution.getValue().bytes);
        }
    }

    private long shareAbbreviations(ByteSink table) throws IOException {
        long offset = abbreviationTables.getOrDefault(table.asBuffer(), -1);
        if (offset < 0) {
            offset = append(ABBREV, table);
            abbreviationTables.put(table.asBuffer(), offset);
        }
        return offset;
    }

    private void applyFixups(DebugSection section, SectionContribution contribution) throws IOException {
        long start = starts[section.ordinal()];
        for (int i = 0; i < contribution.fixupCount(); i++) {
            int position = contribution.position(i);
            Object target = contribution.target(i);
            switch (contribution.kind(i)) {
                case SECTION_OFFSET -> {
                    DebugSection other = (DebugSection) target;
                    setOffset(section, contribution, position, other, starts[other.ordinal()] + contribution.addend(i));
                }
                case STRING -> setOffset(section, contribution, position, STR, getStringOffset((SharedString) target));
                case LINE_STRING ->
                    setOffset(section, contribution, position, LINE_STR, getLineStringOffset((String) target));
                case STRING_INDEX -> contribution.bytes.setU32(position, getStringIndex((SharedString) target));
                case ADDRESS -> {
                    Address address = (Address) target;
                    String symbol = Objects.requireNonNull(address.symbol());
                    RelocationSink sink = Objects.requireNonNull(relocations);
                    contribution.bytes.setU64(
                            position, sink.addSymbolReference(section, start + position, symbol, address.offset()));
                }
            }
        }
    }

    private void setOffset(
            DebugSection section, SectionContribution contribution, int position, DebugSection target, long offset) {
        contribution.bytes.setU32(
                position, relocateOffset(section, starts[section.ordinal()] + position, target, offset));
    }

    /** Returns the value of the field at {@code fieldOffset} in {@code section} that references {@code target}. */
    private long relocateOffset(DebugSection section, long fieldOffset, DebugSection target, long offset) {
        return relocations == null ? offset : relocations.addSectionReference(section, fieldOffset, target, offset);
    }

    private long getLineStringOffset(String text) throws IOException {
        Long offset = lineStrings.get(text);
        if (offset == null) {
            offset = appendString(LINE_STR, text);
            lineStrings.put(text, offset);
        }
        return offset;
    }

    private long getStringOffset(SharedString string) throws IOException {
        if (string.offset == SharedString.UNASSIGNED) {
            string.offset = appendString(STR, string.text);
        }
        return string.offset;
    }

    private int getStringIndex(SharedString string) throws IOException {
        if (string.index == SharedString.UNASSIGNED) {
            string.index = indexedStringCount++;
            long position = STRING_OFFSETS_BASE + 4L * string.index;
            stringOffsets.u32(relocateOffset(STR_OFFSETS, position, STR, getStringOffset(string)));
        }
        return string.index;
    }

    private long appendString(DebugSection section, String text) throws IOException {
        scratch.clear();
        return append(section, scratch.string(text));
    }

    /** Writes {@code .debug_str_offsets} (DWARF 5 section 7.26), which is complete only after the last unit. */
    void finish() throws IOException {
        if (indexedStringCount != 0) {
            ByteSink table = new ByteSink();
            int length = table.beginLength();
            table.u16(5).u16(0).bytes(stringOffsets).endLength(length);
            append(STR_OFFSETS, table);
        }
    }

    private long append(DebugSection section, ByteSink bytes) throws IOException {
        SpillBuffer buffer = sections.getBuffer(section);
        long offset = buffer.size();
        if (offset + bytes.size() > DWARF32_LIMIT) {
            throw new ModelException(
                    section.sectionName(), "would exceed DWARF32's limit of 4 GiB; limit the inline depth");
        }
        buffer.append(bytes);
        return offset;
    }
}
