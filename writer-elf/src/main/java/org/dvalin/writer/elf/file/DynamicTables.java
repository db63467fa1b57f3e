package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/** The dynamic linker's tables, which can move because only {@code .dynamic} has their addresses (gABI, "Dynamic Section"). */
final class DynamicTables {
    private static final int ENTRY_SIZE = 16;
    private static final Set<Long> TABLE_TAGS = Set.of(
            DT_HASH, DT_GNU_HASH, DT_SYMTAB, DT_STRTAB, DT_VERSYM, DT_VERDEF, DT_VERNEED, DT_RELA, DT_JMPREL, DT_RELR);

    private final LoadedImage image;
    private final @Nullable EditedSection dynamic;
    private final Map<Long, Long> valuesByTag = new HashMap<>();

    DynamicTables(LoadedImage image) {
        this.image = image;
        dynamic = image.sections.stream()
                .filter(section -> section.header.type() == SHT_DYNAMIC)
                .findFirst()
                .orElse(null);
        if (dynamic != null) {
            for (Cursor in = image.getContent(dynamic).cursor(); in.remaining() >= ENTRY_SIZE; ) {
                valuesByTag.putIfAbsent(in.u64(), in.u64());
            }
        }
    }

    boolean isMovable(SectionHeader header) {
        // Some linkers make DT_RELASZ cover .rela.plt too, and then the two sections must stay adjacent.
        if (hasValue(DT_RELA, header.address())) {
            return hasValue(DT_RELASZ, header.size());
        }
        return TABLE_TAGS.stream().anyMatch(tag -> hasValue(tag, header.address()));
    }

    private boolean hasValue(long tag, long value) {
        return Long.valueOf(value).equals(valuesByTag.get(tag));
    }

    /** Moves a section for which {@link #isMovable} holds, and updates {@code .dynamic}. */
    void moveTable(EditedSection table, long address, long offset) {
        long oldAddress = table.header.address();
        table.content = image.getContent(table);
        table.moveBy(offset - table.header.offset(), address - oldAddress);
        if (dynamic != null) {
            ByteSink patched = new ByteSink().bytes(image.getContent(dynamic).toArray());
            for (Cursor in = image.getContent(dynamic).cursor(); in.remaining() >= ENTRY_SIZE; ) {
                long tag = in.u64();
                if (in.u64() == oldAddress && TABLE_TAGS.contains(tag)) {
                    patched.setU64((int) in.position() - Long.BYTES, address);
                }
            }
            dynamic.content = patched.asSource(dynamic.header.name());
        }
    }
}
