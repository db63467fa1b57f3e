package org.dvalin.writer.codeview.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.io.ByteSink;
import org.jspecify.annotations.Nullable;

/**
 * The source files of a program and the string table of their paths. Concurrent reads are safe once all files are
 * added.
 */
public final class CodeViewFileTable {
    /** The placeholder for lines without a file in the model, since CodeView requires one. */
    public static final int UNKNOWN = 0;

    private static final Pattern ABSOLUTE = Pattern.compile("[/\\\\]|[A-Za-z]:[/\\\\]");

    private final Emission emission;
    private final String root;
    private final Object2IntOpenHashMap<String> indices = new Object2IntOpenHashMap<>();
    private final List<byte[]> paths = new ArrayList<>();
    private final IntArrayList offsets = new IntArrayList();
    private final ByteSink strings = new ByteSink().u8(0);

    CodeViewFileTable(Emission emission) {
        this.emission = emission;
        String sourceRoot = emission.getSourceRoot();
        String separator = sourceRoot.contains("\\") ? "\\" : "/";
        root = sourceRoot.isEmpty() || sourceRoot.endsWith(separator) ? sourceRoot : sourceRoot + separator;
        addPath("<unknown>");
    }

    int add(@Nullable String file) {
        int index = indexOf(file);
        if (file != null && index == UNKNOWN) {
            index = count();
            indices.put(file, index);
            addPath(resolve(file));
        }
        return index;
    }

    private void addPath(String path) {
        byte[] bytes = path.getBytes(UTF_8);
        paths.add(bytes);
        offsets.add(strings.size());
        strings.bytes(bytes).u8(0);
    }

    /** Returns the path to write for {@code modelFile}, after prefix mapping and with the source root prepended. */
    String resolve(String modelFile) {
        String file = emission.mapSourcePath(modelFile);
        if (ABSOLUTE.matcher(file).lookingAt()) {
            return file;
        }
        return root + (root.endsWith("\\") ? file.replace('/', '\\') : file);
    }

    public int indexOf(@Nullable String file) {
        return indices.getInt(file);
    }

    public int count() {
        return paths.size();
    }

    public byte[] path(int file) {
        return paths.get(file);
    }

    /** The offset of the file's path in {@link #strings}. */
    public int offset(int file) {
        return offsets.getInt(file);
    }

    /** An empty string followed by the paths, each NUL-terminated. */
    public ByteSink strings() {
        return strings;
    }
}
