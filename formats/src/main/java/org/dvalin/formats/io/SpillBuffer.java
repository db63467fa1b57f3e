package org.dvalin.formats.io;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Buffers a section of any size: in memory while it is small, then in a private temporary file. */
public final class SpillBuffer implements Closeable {
    private static final int MEMORY_LIMIT = 1 << 20;

    private final String name;
    private final Path scratchDirectory;
    private final ByteSink pending = new ByteSink();
    private @Nullable FileChannel file;
    private long size;

    public SpillBuffer(String name, Path scratchDirectory) {
        this.name = name;
        this.scratchDirectory = scratchDirectory;
    }

    public long size() {
        return size;
    }

    public void append(ByteSink bytes) throws IOException {
        size += bytes.size();
        if ((long) pending.size() + bytes.size() <= MEMORY_LIMIT) {
            pending.bytes(bytes);
        } else {
            bytes.writeTo(flush());
        }
    }

    public void append(ByteSource bytes) throws IOException {
        size += bytes.size();
        if (pending.size() + bytes.size() <= MEMORY_LIMIT) {
            pending.bytes(bytes.toArray());
        } else {
            bytes.writeTo(flush());
        }
    }

    /** Returns all appended bytes, valid until the next append or until this buffer is closed. */
    public ByteSource getContents() throws IOException {
        return file == null ? pending.asSource(name) : ByteSource.of(name, flush());
    }

    private FileChannel flush() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile(scratchDirectory, ".dvalin-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
        }
        pending.writeTo(file);
        pending.clear();
        return file;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
