package org.dvalin.writer.macho.file;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.ByteSource;

/** Consecutive ranges of a file, which are not copied until they are written. */
public final class ChunkList {
    private final List<ByteSource> chunks = new ArrayList<>();
    private long size;

    public long size() {
        return size;
    }

    /** Appends {@code chunk} at the next multiple of {@code alignment}, and returns its offset. */
    public long append(ByteSource chunk, int alignment) {
        align(alignment);
        chunks.add(chunk);
        size += chunk.size();
        return size - chunk.size();
    }

    /** Appends the chunks of {@code other} at the next multiple of {@code alignment}, and returns their offset. */
    public long append(ChunkList other, int alignment) {
        align(alignment);
        chunks.addAll(other.chunks);
        size += other.size;
        return size - other.size;
    }

    /** Appends zeros up to a multiple of {@code alignment}, and returns the new size. */
    public long align(int alignment) {
        long aligned = LoadCommands.alignUp(size, alignment);
        if (aligned != size) {
            chunks.add(ByteSource.of("padding", new byte[(int) (aligned - size)]));
            size = aligned;
        }
        return size;
    }

    public void writeTo(WritableByteChannel out) throws IOException {
        for (ByteSource chunk : chunks) {
            chunk.writeTo(out);
        }
    }
}
