package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.objects.Object2IntLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.io.ByteSink;

/**
 * The source files of one unit. None is unused, because gdb expands every unit that lists a file to set a breakpoint in
 * it.
 */
final class FileTable {
    private final Emission emission;
    private final String primary;
    private final Object2IntLinkedOpenHashMap<String> indices = new Object2IntLinkedOpenHashMap<>();

    FileTable(Emission emission, String primary) {
        this.emission = emission;
        this.primary = primary;
        // DWARF 5 assigns index 0 to the primary file, which many readers still interpret as no file. So it is also
        // index 1.
        indices.put(primary, 1);
    }

    int getIndex(String path) {
        int index = indices.getInt(path);
        if (index == 0) {
            index = indices.size() + 1;
            indices.put(path, index);
        }
        return index;
    }

    /**
     * Writes the directory and file tables (DWARF 5 section 6.2.4). Objects store the paths inline, to avoid
     * relocations.
     */
    void write(SectionContribution header, boolean inline) {
        List<String> files = new ArrayList<>(List.of(primary));
        files.addAll(indices.keySet());
        files.replaceAll(emission::mapSourcePath);
        Object2IntLinkedOpenHashMap<String> directories = new Object2IntLinkedOpenHashMap<>();
        int[] directoryIndices = new int[files.size()];
        for (int i = 0; i < directoryIndices.length; i++) {
            String path = files.get(i);
            int slash = path.lastIndexOf('/');
            if (slash > 0 && slash < path.length() - 1 && path.charAt(slash - 1) != '/') {
                directoryIndices[i] =
                        directories.computeIfAbsent(path.substring(0, slash), key -> directories.size() + 1);
                files.set(i, path.substring(slash + 1));
            }
        }
        ByteSink out = header.bytes;
        int form = inline ? DW_FORM_string : DW_FORM_line_strp;
        out.u8(1).uleb(DW_LNCT_path).uleb(form).uleb(directories.size() + 1L);
        writePath(header, emission.getSourceRoot(), inline);
        directories.keySet().forEach(directory -> writePath(header, directory, inline));
        out.u8(2).uleb(DW_LNCT_path).uleb(form).uleb(DW_LNCT_directory_index).uleb(DW_FORM_udata);
        out.uleb(files.size());
        for (int i = 0; i < directoryIndices.length; i++) {
            writePath(header, files.get(i), inline);
            out.uleb(directoryIndices[i]);
        }
    }

    private static void writePath(SectionContribution header, String path, boolean inline) {
        if (inline) {
            header.bytes.string(path);
        } else {
            header.writeFixup(SectionContribution.FixupKind.LINE_STRING, path, 0);
        }
    }
}
