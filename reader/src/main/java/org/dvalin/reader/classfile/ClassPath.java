package org.dvalin.reader.classfile;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.dvalin.formats.BadInputException;
import org.jspecify.annotations.Nullable;

/** The search path for class files. The first entry that contains a class takes precedence. Thread-safe. */
public final class ClassPath implements Closeable {
    /** The maximum size of a class file, in bytes. */
    public static final int MAX_CLASS_SIZE = 1 << 26;

    private final List<Root> roots = new ArrayList<>();
    private final List<FileSystem> fileSystems = new ArrayList<>();

    /** A package root {@code directory}, and the class path {@code entry} that error messages name. */
    private record Root(Path entry, Path directory) {}

    record LocatedClass(Path entry, ClassFile file) {}

    private ClassPath() {}

    /**
     * Opens a class path. A multi-release jar is read for the version of the running JVM.
     *
     * @param entries jars, jmod files, class directories and JDK home directories, in search order
     * @return the class path, which the caller must close
     * @throws BadInputException if an entry does not exist or is not a jar
     * @throws IOException if an entry cannot be read
     */
    public static ClassPath of(List<Path> entries) throws IOException {
        ClassPath path = new ClassPath();
        try {
            for (Path entry : entries) {
                path.addEntry(entry);
            }
            return path;
        } catch (IOException | RuntimeException e) {
            path.close();
            throw e;
        }
    }

    /**
     * Opens a class path, as {@link #of(List)} does.
     *
     * @param entries the entries, in search order
     * @return the class path, which the caller must close
     * @throws IOException if an entry cannot be read
     */
    public static ClassPath of(Path... entries) throws IOException {
        return of(List.of(entries));
    }

    private void addEntry(Path entry) throws IOException {
        if (Files.isRegularFile(entry.resolve("lib/modules"))) {
            Map<String, String> home = Map.of("java.home", entry.toString());
            FileSystem image = registerFileSystem(FileSystems.newFileSystem(URI.create("jrt:/"), home));
            try (Stream<Path> modules = Files.list(image.getPath("/modules"))) {
                modules.sorted().forEach(module -> roots.add(new Root(entry, module)));
            }
        } else if (Files.isDirectory(entry)) {
            roots.add(new Root(entry, entry));
        } else if (Files.isRegularFile(entry)) {
            FileSystem archive = openArchive(entry);
            roots.add(new Root(entry, archive.getPath(entry.toString().endsWith(".jmod") ? "/classes" : "/")));
        } else {
            throw new BadInputException(entry, "no such jar or directory");
        }
    }

    private FileSystem openArchive(Path entry) throws IOException {
        try {
            return registerFileSystem(FileSystems.newFileSystem(entry, Map.of("releaseVersion", "runtime")));
        } catch (ZipException | ProviderNotFoundException e) {
            throw new BadInputException(entry, "not a jar");
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException e) {
            throw new IOException(entry + ": cannot read: " + e.getMessage(), e);
        }
    }

    private FileSystem registerFileSystem(FileSystem system) {
        fileSystems.add(system);
        return system;
    }

    /** Returns the class with a binary name such as {@code shop.Cart$Line}, or null. */
    @Nullable
    ClassFile findClass(String name) {
        LocatedClass located = locateClass(name);
        return located == null ? null : located.file();
    }

    /** As {@link #findClass}, with the entry that has the class. */
    @Nullable
    LocatedClass locateClass(String name) {
        // Names come from images, where hidden classes contain a slash. No name may resolve to a path outside a root.
        if (name.startsWith(".") || name.chars().anyMatch(c -> c == '/' || c == '\\' || c == ':' || c == '[')) {
            return null;
        }
        String relative = name.replace('.', '/') + ".class";
        for (Root root : roots) {
            Path file = tryResolvePath(root.directory, relative);
            if (file != null && Files.isRegularFile(file)) {
                ClassFile found = readClassFile(file, root.entry + ": " + relative);
                if (found.name().equals(name)) {
                    return new LocatedClass(root.entry, found);
                }
            }
        }
        return null;
    }

    private static @Nullable Path tryResolvePath(Path directory, String relative) {
        try {
            return directory.resolve(relative);
        } catch (InvalidPathException e) {
            return null;
        }
    }

    private static ClassFile readClassFile(Path file, String sourceName) {
        try (InputStream in = Files.newInputStream(file)) {
            if (Files.size(file) > MAX_CLASS_SIZE) {
                throw new BadInputException(sourceName, "larger than the limit of " + (MAX_CLASS_SIZE >> 20) + " MiB");
            }
            // A jar may understate the size.
            return ClassFile.parse(in.readNBytes(MAX_CLASS_SIZE), sourceName);
        } catch (IOException e) {
            throw new UncheckedIOException(sourceName + ": " + e.getMessage(), e);
        }
    }

    /**
     * Closes the archives and JDK images.
     *
     * @throws IOException if one cannot be closed
     */
    @Override
    public void close() throws IOException {
        for (FileSystem system : fileSystems) {
            system.close();
        }
    }
}
