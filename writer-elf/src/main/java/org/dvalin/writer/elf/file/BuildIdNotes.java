package org.dvalin.writer.elf.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.dvalin.formats.elf.Elf.*;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfNote;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;

/** Derives the build id of a binary whose loaded bytes change, and encodes the notes for it and its predecessors. */
final class BuildIdNotes {
    /** GNU ld's default, and the maximum that perf records. */
    private static final int ID_SIZE = 20;
    /** The size of a new {@code .note.gnu.build-id}. */
    static final int NOTE_SIZE = 16 + ID_SIZE;

    private BuildIdNotes() {}

    /** Hashes the input's build id, or its content if it has none, and the added content. */
    static byte[] deriveId(LoadedImage image, List<ByteSource> addedContent) {
        MessageDigest digest = createDigest();
        ElfFile binary = image.binary;
        String inputId = binary.readBuildId();
        if (inputId != null) {
            digest.update(HexFormat.of().parseHex(inputId));
        } else {
            // Whole segments are not hashed, because the ELF header changes with the non-allocated sections.
            binary.sections().stream()
                    .filter(header -> header.isAllocated())
                    .forEach(header -> updateDigest(digest, binary.getContents(header)));
        }
        ByteSink programHeaders = new ByteSink();
        for (ProgramHeader segment : image.segments) {
            segment.write(programHeaders);
        }
        digest.update(programHeaders.asBuffer());
        addedContent.forEach(content -> updateDigest(digest, content));
        return Arrays.copyOf(digest.digest(), inputId == null ? ID_SIZE : inputId.length() / 2);
    }

    private static MessageDigest createDigest() {
        try {
            return MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform must provide SHA-1", e);
        }
    }

    private static void updateDigest(MessageDigest digest, ByteSource content) {
        byte[] buffer = new byte[(int) Math.min(content.size(), 1 << 18)];
        for (long offset = 0; offset < content.size(); offset += buffer.length) {
            int length = (int) Math.min(buffer.length, content.size() - offset);
            content.read(offset, buffer, 0, length);
            digest.update(buffer, 0, length);
        }
    }

    static ByteSource encodeId(byte[] id) {
        return ElfNote.write(new ByteSink(), ELF_NOTE_GNU, NT_GNU_BUILD_ID, id).asSource(GNU_BUILD_ID_SECTION);
    }

    /** A copy of a note section with {@code id} in place of the build id of {@code binary}. */
    static ByteSource replaceId(ByteSource notes, ElfFile binary, byte[] id) {
        byte[] bytes = notes.toArray();
        String owner = ELF_NOTE_GNU + "\0";
        String oldId = new String(HexFormat.of().parseHex(String.valueOf(binary.readBuildId())), ISO_8859_1);
        int offset = new String(bytes, ISO_8859_1).indexOf(owner + oldId) + owner.length();
        System.arraycopy(id, 0, bytes, offset, id.length);
        return ByteSource.of(notes.name(), bytes);
    }

    /** The ids that {@code binary} has recorded, followed by its own if that is replaced. May be empty. */
    static ByteSource encodePreviousIds(ElfFile binary, boolean replacesId) {
        List<String> ids = new ArrayList<>(binary.readPreviousBuildIds());
        String inputId = binary.readBuildId();
        if (replacesId && inputId != null) {
            ids.add(inputId);
        }
        ByteSink notes = new ByteSink();
        for (String id : ids) {
            ElfNote.write(notes, ElfNote.PREVIOUS_ID_PREFIX + id, NT_VERSION, new byte[0]);
        }
        return notes.asSource(ElfNote.PREVIOUS_IDS_SECTION);
    }
}
