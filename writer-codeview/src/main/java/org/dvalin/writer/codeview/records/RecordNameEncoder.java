package org.dvalin.writer.codeview.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Encodes names to fit in a record, and counts the truncated ones. Thread-safe. */
public final class RecordNameEncoder {
    /** Leaves space for the other fields of any record. */
    static final int MAX_BYTES = 65_000;

    private final Set<String> shortened = ConcurrentHashMap.newKeySet();

    /**
     * Returns {@code name} in UTF-8, without a terminating NUL. An overlong name is truncated and suffixed with a
     * digest, to stay unique.
     */
    public byte[] encode(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        if (bytes.length <= MAX_BYTES) {
            return bytes;
        }
        shortened.add(name);
        byte[] digest = ("#" + UUID.nameUUIDFromBytes(bytes)).getBytes(UTF_8);
        int prefixLength = MAX_BYTES - digest.length;
        while ((bytes[prefixLength] & 0xc0) == 0x80) {
            prefixLength--;
        }
        byte[] truncated = Arrays.copyOf(bytes, prefixLength + digest.length);
        System.arraycopy(digest, 0, truncated, prefixLength, digest.length);
        return truncated;
    }

    public int shortenedCount() {
        return shortened.size();
    }
}
