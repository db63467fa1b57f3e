package org.dvalin.inspect.sources;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.dvalin.formats.BadInputException;
import org.jspecify.annotations.Nullable;

/** The directories and archives that are searched for source files, in order. */
final class SourceSearchPath implements Closeable {
    private static final int MAX_FILE_SIZE = 64 << 20;

    private record Root(Path entry, Path directory) {}

    private final List<Root> roots = new ArrayList<>();
    private final List<FileSystem> archives = new ArrayList<>();

    void add(Path entry) throws IOException {
        Path rootDirectory = Files.isDirectory(entry) ? entry : openArchive(entry);
        roots.add(new Root(entry, rootDirectory));
        // The JDK's src.zip has a directory for each module.
        try (Stream<Path> children = Files.list(rootDirectory)) {
            children.filter(child -> Files.exists(child.resolve("module-info.java")))
                    .sorted()
                    .forEach(module -> roots.add(new Root(entry, module)));
        }
    }

    private Path openArchive(Path archive) throws IOException {
        if (!Files.exists(archive)) {
            throw new BadInputException(archive, "no such file");
        }
        try {
            FileSystem files = FileSystems.newFileSystem(archive);
            archives.add(files);
            return files.getPath("/");
        } catch (ZipException | ProviderNotFoundException e) {
            throw new BadInputException(archive, "not a directory, a jar or a zip file");
        }
    }

    byte @Nullable [] read(Path relative) throws IOException {
        for (Root root : roots) {
            Path file = root.directory().resolve(relative.toString());
            if (Files.isRegularFile(file)) {
                try (InputStream in = Files.newInputStream(file)) {
                    if (Files.size(file) > MAX_FILE_SIZE) {
                        throw new BadInputException(root.entry(), relative + " is larger than 64 MiB");
                    }
                    return in.readNBytes(MAX_FILE_SIZE);
                } catch (ZipException e) {
                    throw new BadInputException(root.entry(), relative + " is corrupt");
                } catch (FileSystemException e) {
                    throw e;
                } catch (IOException e) {
                    throw new IOException(file + ": cannot read: " + e.getMessage(), e);
                }
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        for (FileSystem archive : archives) {
            archive.close();
        }
    }
}
