package org.dvalin.formats.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.formats.BadInputException;
import org.dvalin.support.OutputFile;

/** A regular file that is open for reading. */
public final class InputFile implements Closeable {
    private final SharedChannel channel;
    private final ByteSource bytes;

    private InputFile(Path path) throws IOException {
        boolean isLocal = path.getFileSystem().equals(FileSystems.getDefault());
        channel = new SharedChannel(FileChannel.open(path), isLocal ? new RandomAccessFile(path.toFile(), "r") : null);
        bytes = ByteSource.of(path.toString(), channel);
    }

    /** Opens {@code path}, or throws a {@link BadInputException} with the reason why it is unreadable. */
    public static InputFile open(Path path) throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new BadInputException(path, Files.exists(path) ? "not a regular file" : "no such file");
        }
        if (!Files.isReadable(path)) {
            throw new BadInputException(path, "permission denied");
        }
        return new InputFile(path);
    }

    /** Rejects a {@code target} that is {@code input}, through any link. */
    public static void requireNotInput(Path target, Path input) throws IOException {
        if (OutputFile.replaces(target, input)) {
            throw new BadInputException(target, "is the input; use --in-place to replace it");
        }
    }

    public ByteSource bytes() {
        return bytes;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
