package org.dvalin.formats.io;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * Positional reads of one file from many threads. An interrupt of any reader closes a {@link FileChannel} for all of
 * them, so reads then continue through a second descriptor, which ignores interrupts but needs a lock.
 */
record SharedChannel(FileChannel channel, @Nullable RandomAccessFile uninterruptible) {
    long size() throws IOException {
        return channel.size();
    }

    int read(long position, byte[] destination, int offset, int length) throws IOException {
        try {
            return channel.read(ByteBuffer.wrap(destination, offset, length), position);
        } catch (ClosedChannelException e) {
            if (uninterruptible == null) {
                throw e;
            }
            synchronized (uninterruptible) {
                uninterruptible.seek(position);
                return uninterruptible.read(destination, offset, length);
            }
        }
    }

    long transferTo(long position, long count, WritableByteChannel out) throws IOException {
        return channel.transferTo(position, count, out);
    }

    void close() throws IOException {
        try (uninterruptible) {
            channel.close();
        }
    }
}
