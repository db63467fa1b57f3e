package org.dvalin.writer.dwarf;

import java.util.Arrays;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;

/** One unit's contribution to a section, with fixups that are resolved once the preceding units are laid out. */
final class SectionContribution {
    /** The kind of value that a fixup resolves to. */
    enum FixupKind {
        /** An offset in the unit's own contribution to a section. */
        SECTION_OFFSET,
        STRING,
        LINE_STRING,
        STRING_INDEX,
        ADDRESS
    }

    private static final FixupKind[] KINDS = FixupKind.values();
    private static final int INTS_PER_FIXUP = 3;

    final ByteSink bytes;
    private int fixupCount;
    /** The position, the kind and the addend of each fixup. */
    private int[] fixups = {};
    /** A {@link DebugSection}, a {@link SharedString}, a path or an {@link Address}, depending on the fixup's kind. */
    private Object[] targets = {};

    SectionContribution(int capacity) {
        bytes = new ByteSink(capacity);
    }

    void writeSectionOffset(DebugSection section, int offset) {
        writeFixup(FixupKind.SECTION_OFFSET, section, offset);
    }

    void writeFixup(FixupKind kind, Object target, int addend) {
        recordFixup(bytes.size(), kind, target, addend);
        if (kind == FixupKind.ADDRESS) {
            bytes.u64(0);
        } else {
            bytes.u32(0);
        }
    }

    private void recordFixup(int position, FixupKind kind, Object target, int addend) {
        if (fixupCount == targets.length) {
            targets = Arrays.copyOf(targets, 2 * fixupCount + 16);
            fixups = Arrays.copyOf(fixups, INTS_PER_FIXUP * targets.length);
        }
        int base = INTS_PER_FIXUP * fixupCount;
        fixups[base] = position;
        fixups[base + 1] = kind.ordinal();
        fixups[base + 2] = addend;
        targets[fixupCount++] = target;
    }

    /** Appends another contribution's bytes and fixups. */
    void append(SectionContribution other) {
        for (int i = 0; i < other.fixupCount; i++) {
            recordFixup(bytes.size() + other.position(i), other.kind(i), other.target(i), other.addend(i));
        }
        bytes.bytes(other.bytes);
    }

    int fixupCount() {
        return fixupCount;
    }

    int position(int fixup) {
        return fixups[INTS_PER_FIXUP * fixup];
    }

    FixupKind kind(int fixup) {
        return KINDS[fixups[INTS_PER_FIXUP * fixup + 1]];
    }

    int addend(int fixup) {
        return fixups[INTS_PER_FIXUP * fixup + 2];
    }

    Object target(int fixup) {
        return targets[fixup];
    }
}
