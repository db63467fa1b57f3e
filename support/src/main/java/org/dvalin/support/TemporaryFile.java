package org.dvalin.support;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A hidden file name that this process has reserved for an unfinished output. The file is deleted on close and on
 * shutdown. After a signal that cannot be caught, a later run deletes it.
 *
 * <p>A live process holds a lock on a sibling lock file. The output itself cannot carry the lock: POSIX releases it
 * when any descriptor of the file is closed, and the output is closed before it is renamed.
 */
final class TemporaryFile implements Closeable {
    /** A step that a shutdown must not interrupt. */
    interface Step {
        void run() throws IOException;
    }

    private static final String DATA_SUFFIX = ".tmp";
    private static final String LOCK_SUFFIX = ".lock";
    private static final Pattern NAME = Pattern.compile("(\\.dvalin-[-0-9a-f]+)\\.(?:tmp|lock)");
    private static final Map<String, TemporaryFile> OPEN_FILES = new HashMap<>();
    private static boolean shuttingDown;

    static {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(TemporaryFile::deleteOnShutdown, "dvalin-cleanup"));
        } catch (IllegalStateException e) {
            shuttingDown = true;
        }
    }

    private final Path directory;
    private final String baseName;
    private final FileChannel lockChannel;

    private TemporaryFile(Path directory) throws IOException {
        this.directory = directory;
        baseName = ".dvalin-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        lockChannel = FileChannel.open(resolve(LOCK_SUFFIX), CREATE_NEW, WRITE);
    }

    /** Reserves a name in {@code directory}. */
    static synchronized TemporaryFile reserve(Path directory) throws IOException {
        requireRunning();
        while (true) {
            TemporaryFile file = new TemporaryFile(directory);
            try {
                var unused = file.lockChannel.lock();
            } catch (IOException e) {
                // On a file system without locks, no other process deletes the file either.
            }
            // Another process may have deleted the lock file as abandoned before it was locked.
            if (Files.exists(file.resolve(LOCK_SUFFIX))) {
                OPEN_FILES.put(file.baseName, file);
                return file;
            }
            file.lockChannel.close();
        }
    }

    /** Deletes the files that terminated processes left in {@code directory}. */
    static synchronized void deleteAbandoned(Path directory) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                Matcher match = NAME.matcher(String.valueOf(file.getFileName()));
                if (match.matches() && !OPEN_FILES.containsKey(match.group(1))) {
                    deleteIfUnlocked(directory, match.group(1));
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            // A directory can be writable without being readable. If it is missing, creating the output reports that.
        }
    }

    private static void deleteIfUnlocked(Path directory, String baseName) {
        try (FileChannel lock = FileChannel.open(directory.resolve(baseName + LOCK_SUFFIX), READ, NOFOLLOW_LINKS)) {
            if (lock.tryLock(0, Long.MAX_VALUE, true) != null) {
                delete(directory, baseName);
            }
        } catch (NoSuchFileException e) {
            // The lock file of a live process exists for as long as its data file does.
            delete(directory, baseName);
        } catch (IOException | OverlappingFileLockException e) {
            // The file belongs to another user or class loader, or the file system has no locks.
        }
    }

    private static void delete(Path directory, String baseName) {
        try {
            Files.deleteIfExists(directory.resolve(baseName + DATA_SUFFIX));
            Files.deleteIfExists(directory.resolve(baseName + LOCK_SUFFIX));
        } catch (IOException e) {
            // The file belongs to another user, or Windows keeps it while it is open. A later run tries again.
        }
    }

    /** Creates the file. */
    FileChannel create() throws IOException {
        synchronized (TemporaryFile.class) {
            requireRunning();
            return FileChannel.open(path(), CREATE_NEW, READ, WRITE);
        }
    }

    Path path() {
        return resolve(DATA_SUFFIX);
    }

    Path directory() {
        return directory;
    }

    /** A sibling name for the file that this one replaces. No cleanup deletes it, since it may be the only copy. */
    Path backupPath() {
        return resolve(".old");
    }

    private Path resolve(String suffix) {
        return directory.resolve(baseName + suffix);
    }

    static synchronized void runUninterrupted(Step step) throws IOException {
        requireRunning();
        step.run();
    }

    @Override
    public void close() throws IOException {
        synchronized (TemporaryFile.class) {
            OPEN_FILES.remove(baseName);
            lockChannel.close();
            delete(directory, baseName);
        }
    }

    private static void requireRunning() throws IOException {
        if (shuttingDown) {
            throw new InterruptedIOException("terminated before the output was complete");
        }
    }

    private static synchronized void deleteOnShutdown() {
        shuttingDown = true;
        OPEN_FILES.values().forEach(file -> delete(file.directory, file.baseName));
    }
}
