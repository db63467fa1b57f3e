package org.dvalin.writer.macho.dsym;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dvalin.formats.macho.MachO.FAT_MAGIC;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.macho.DsymPaths;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.macho.file.ChunkList;
import org.dvalin.writer.macho.file.LoadCommands;

/** Writes the files of a dSYM bundle. Closing it without a commit removes the directories that it created. */
public final class DsymBundleWriter implements Closeable {
    private static final String PROPERTY_LIST = """
            <?xml version="1.0" encoding="UTF-8"?>
            <plist version="1.0">
              <dict>
                <key>CFBundleIdentifier</key>
                <string>com.apple.xcode.dsym.%s</string>
                <key>CFBundleInfoDictionaryVersion</key>
                <string>6.0</string>
                <key>CFBundlePackageType</key>
                <string>dSYM</string>
                <key>CFBundleVersion</key>
                <string>1</string>
              </dict>
            </plist>
            """;

    private final DsymPaths paths;
    private final List<OutputFile> files = new ArrayList<>();
    private final Deque<Path> createdDirectories = new ArrayDeque<>();

    public DsymBundleWriter(DsymPaths paths) {
        this.paths = paths;
    }

    /**
     * Writes the DWARF file, which is universal if there are several slices, and the property list.
     *
     * @param binary the file whose permissions the DWARF file gets, so that a private binary has a private dSYM
     */
    public void writeDwarf(List<DsymSlice> slices, Path binary) throws IOException {
        ChunkList content = slices.size() == 1 ? slices.get(0).chunks() : joinSlices(slices);
        content.writeTo(
                createFile(paths.getDwarfFile()).withAttributesOf(binary).channel());
        // A bundle identifier consists of ASCII letters, digits, hyphens and periods.
        String identifier = paths.name().replaceAll("[^A-Za-z0-9.-]", "-");
        writeText(paths.getPropertyList(), PROPERTY_LIST.formatted(identifier));
    }

    /** Writes the Python module that lldb imports when it loads the dSYM. */
    public void writeScript(String script) throws IOException {
        writeText(paths.getScript(), script);
    }

    /** Encodes a {@code fat_header} and a {@code fat_arch} for each slice, which are big-endian ({@code fat.h}). */
    private static ChunkList joinSlices(List<DsymSlice> slices) {
        ByteBuffer header = ByteBuffer.allocate(8 + 20 * slices.size());
        header.putInt(FAT_MAGIC).putInt(slices.size());
        ChunkList body = new ChunkList();
        for (DsymSlice slice : slices) {
            long offset = DsymSlice.PAGE_SIZE + body.append(slice.chunks(), DsymSlice.PAGE_SIZE);
            LoadCommands.requireFileOffset(offset + slice.chunks().size());
            header.putInt(slice.getBinaryHeader().cpuType());
            header.putInt(slice.getBinaryHeader().cpuSubtype());
            header.putInt((int) offset).putInt((int) slice.chunks().size());
            header.putInt(Integer.numberOfTrailingZeros(DsymSlice.PAGE_SIZE));
        }
        ChunkList file = new ChunkList();
        file.append(ByteSource.of("universal header", header.array()), 1);
        file.append(body, DsymSlice.PAGE_SIZE);
        return file;
    }

    private void writeText(Path path, String text) throws IOException {
        ByteSource.of(path.toString(), text.getBytes(UTF_8))
                .writeTo(createFile(path).channel());
    }

    private OutputFile createFile(Path path) throws IOException {
        createDirectory(Objects.requireNonNull(path.getParent()));
        OutputFile file = OutputFile.create(path);
        files.add(file);
        return file;
    }

    private void createDirectory(Path directory) throws IOException {
        if (Files.isDirectory(directory)) {
            return;
        }
        if (Files.exists(directory, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileSystemException(directory.toString(), null, "cannot write: not a directory");
        }
        if (!directory.equals(paths.bundle())) {
            createDirectory(Objects.requireNonNull(directory.getParent()));
        }
        createdDirectories.push(Files.createDirectory(directory));
    }

    /** Renames the bundle's files and then {@code others} to their targets. If one rename fails, all are undone. */
    public void commitWith(List<OutputFile> others) throws IOException {
        List<OutputFile> all = new ArrayList<>(files);
        all.addAll(others);
        OutputFile.commitTogether(all.toArray(OutputFile[]::new));
        createdDirectories.clear();
    }

    @Override
    public void close() throws IOException {
        for (OutputFile file : files) {
            file.close();
        }
        // A directory that a concurrent run has filled is not deleted.
        createdDirectories.forEach(directory -> directory.toFile().delete());
    }
}
