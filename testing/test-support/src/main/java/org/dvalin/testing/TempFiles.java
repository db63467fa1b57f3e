package org.dvalin.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Temporary files that tests can share, deleted at JVM exit unless {@code -Ddvalin.keep=true} is set. */
public final class TempFiles {
    private static final Path ROOT = createRoot();

    private TempFiles() {}

    private static Path createRoot() {
        try {
            Path root = Files.createTempDirectory("dvalin-tests");
            if (!Boolean.getBoolean("dvalin.keep")) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(root)));
            }
            return root;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new empty directory. */
    public static Path createDirectory() {
        try {
            return Files.createTempDirectory(ROOT, "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The path of a file that does not exist yet, in a directory of its own. */
    public static Path createPath(String name) {
        return createDirectory().resolve(name);
    }

    /** A new file with this text. */
    public static Path write(String name, String text) {
        try {
            return Files.writeString(createPath(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deletes a file or a directory recursively. */
    public static void delete(Path tree) {
        try (Stream<Path> paths = Files.walk(tree)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
