package org.dvalin.formats.elf;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.ExpansionLimit;
import org.jspecify.annotations.Nullable;

/** One note of a note section or segment (ELF gABI, "Note Section"). */
public record ElfNote(String owner, int type, ByteSource descriptor) {
    /** The section with one note for each build id that a binary had before dvalin changed it, oldest first. */
    public static final String PREVIOUS_IDS_SECTION = ".note.dvalin.previous-ids";

    /**
     * A previous-id note has type {@code NT_VERSION}, and this prefix plus the id as its name, because eu-elflint
     * rejects private note types.
     */
    public static final String PREVIOUS_ID_PREFIX = "dvalin-previous-id:";

    /** Appends a note of alignment 4 to {@code out}, and returns {@code out} (gABI, "Note Section"). */
    public static ByteSink write(ByteSink out, String owner, int type, byte[] descriptor) {
        out.u32(owner.length() + 1).u32(descriptor.length).u32(type);
        return out.string(owner).align(4).bytes(descriptor).align(4);
    }

    /**
     * Returns the GNU build id in hexadecimal, or null. Only note segments that are entirely in {@code file} are
     * searched.
     */
    public static @Nullable String findBuildId(ByteSource file, List<ProgramHeader> segments) {
        ExpansionLimit overlap = new ExpansionLimit(file);
        for (int i = 0; i < segments.size(); i++) {
            ProgramHeader segment = segments.get(i);
            if (segment.type() == Elf.PT_NOTE && segment.offset() + segment.fileSize() <= file.size()) {
                ByteSource notes = file.slice(file + ": notes", segment.offset(), segment.fileSize());
                overlap.recordReference(i, notes.size());
                String id = findBuildId(notes, segment.alignment());
                if (id != null) {
                    return id;
                }
            }
        }
        return null;
    }

    static @Nullable String findBuildId(ByteSource bytes, long alignment) {
        List<ElfNote> notes = new ArrayList<>();
        readInto(notes, bytes, alignment);
        return notes.stream()
                .filter(note -> note.type == Elf.NT_GNU_BUILD_ID && note.owner.equals(Elf.ELF_NOTE_GNU))
                .map(note -> HexFormat.of().formatHex(note.descriptor.toArray()))
                .findFirst()
                .orElse(null);
    }

    static List<String> readPreviousIds(ByteSource bytes, long alignment) {
        List<ElfNote> notes = new ArrayList<>();
        readInto(notes, bytes, alignment);
        return notes.stream()
                .filter(note -> note.owner.matches(PREVIOUS_ID_PREFIX + "[0-9a-f]+"))
                .map(note -> note.owner.substring(PREVIOUS_ID_PREFIX.length()))
                .toList();
    }

    /** Appends the notes in {@code bytes} to {@code notes}. If one is corrupt, the list retains those before it. */
    public static void readInto(List<ElfNote> notes, ByteSource bytes, long alignment) {
        int padding = alignment == 8 ? 8 : 4;
        Cursor in = bytes.cursor();
        while (in.remaining() >= 12) {
            long ownerSize = in.u32();
            long size = in.u32();
            int type = in.i32();
            String owner = in.paddedString(ownerSize);
            align(in, padding);
            notes.add(new ElfNote(owner, type, bytes.slice(bytes.name(), in.position(), size)));
            align(in.skip(size), padding);
        }
    }

    private static void align(Cursor in, int padding) {
        in.skip(Math.min(in.remaining(), Math.floorMod(-in.position(), padding)));
    }
}
