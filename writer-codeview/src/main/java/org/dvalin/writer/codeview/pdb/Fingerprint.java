package org.dvalin.writer.codeview.pdb;

import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;

/** Derives a GUID from content. Each chunk is hashed to 64 bits by two hardware-accelerated CRCs. */
final class Fingerprint {
    private static final int CHUNK_SIZE = 1 << 18;

    private final ByteSink chunkHashes = new ByteSink();

    static long hashChunk(ByteBuffer chunk) {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        first.update(chunk.duplicate());
        second.update(chunk);
        return first.getValue() << 32 | second.getValue();
    }

    void add(long chunk) {
        chunkHashes.u64(chunk);
    }

    void add(ByteSource bytes) {
        byte[] chunk = new byte[CHUNK_SIZE];
        for (long offset = 0; offset < bytes.size(); offset += CHUNK_SIZE) {
            int length = (int) Math.min(CHUNK_SIZE, bytes.size() - offset);
            bytes.read(offset, chunk, 0, length);
            add(hashChunk(ByteBuffer.wrap(chunk, 0, length)));
        }
    }

    byte[] computeGuid() {
        UUID digest = UUID.nameUUIDFromBytes(chunkHashes.toArray());
        return new ByteSink()
                .u64(digest.getMostSignificantBits())
                .u64(digest.getLeastSignificantBits())
                .toArray();
    }
}
