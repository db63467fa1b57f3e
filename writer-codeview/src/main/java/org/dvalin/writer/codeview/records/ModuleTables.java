package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The files and inlinees that one module uses, in order of first use. Not thread-safe. */
public final class ModuleTables {
    private static final int FILE_ENTRY_SIZE = 8;

    private final CodeViewFileTable sources;
    private final IntArrayList files = new IntArrayList();
    /** By a file's index, the offset of its checksum entry; 0 until it is used. */
    private final int[] fileIds;

    private final InlineeTable inlineeTable;
    /** Methods by their ids, one for each function id in use. */
    private final IntArrayList inlinees = new IntArrayList();

    private final BitSet usedIds = new BitSet();

    public ModuleTables(CodeViewIndex codeViewIndex) {
        sources = codeViewIndex.files();
        inlineeTable = codeViewIndex.inlinees();
        fileIds = new int[sources.count()];
        clear();
    }

    /** The tables of an object, whose units form one module and must therefore use the same file ids. */
    public static ModuleTables ofWholeProgram(CodeViewIndex codeViewIndex) {
        ModuleTables tables = new ModuleTables(codeViewIndex);
        for (int file = 0; file < codeViewIndex.files().count(); file++) {
            tables.internFile(file);
        }
        codeViewIndex.inlinees().getRepresentatives().forEach(tables::addInlinee);
        return tables;
    }

    public void clear() {
        files.forEach(file -> fileIds[file] = 0);
        files.clear();
        // LLVM ignores a ChangeFile annotation to offset 0, so that entry is a placeholder.
        files.add(CodeViewFileTable.UNKNOWN);
        inlinees.clear();
        usedIds.clear();
    }

    /** Returns the offset of the file's checksum entry, which lines and annotations use as the file id. */
    int internFile(@Nullable String file) {
        return internFile(sources.indexOf(file));
    }

    int internFile(int file) {
        if (fileIds[file] == 0) {
            fileIds[file] = FILE_ENTRY_SIZE * files.size();
            files.add(file);
        }
        return fileIds[file];
    }

    void addInlinee(int method) {
        if (!usedIds.get(inlineeTable.id(method))) {
            usedIds.set(inlineeTable.id(method));
            inlinees.add(method);
        }
    }

    /** The module's files, as indices of {@link CodeViewFileTable}. */
    public int[] files() {
        return files.toIntArray();
    }

    /** Writes the inlinee lines and the file checksums. */
    public void writeTo(RecordSink out) {
        int mark = out.beginSubsection(DEBUG_S_INLINEELINES);
        out.bytes().u32(CV_INLINEE_SOURCE_LINE_SIGNATURE);
        for (int i = 0; i < inlinees.size(); i++) {
            int method = inlinees.getInt(i);
            out.bytes()
                    .u32(inlineeTable.id(method))
                    .u32(internFile(inlineeTable.file(method)))
                    .u32(inlineeTable.line(method));
        }
        out.bytes().endLength(mark);
        mark = out.beginSubsection(DEBUG_S_FILECHKSMS);
        for (int i = 0; i < files.size(); i++) {
            // The model has no checksums, and the output must not depend on the source files on disk.
            out.bytes()
                    .u32(sources.offset(files.getInt(i)))
                    .u8(0)
                    .u8(CHKSUM_TYPE_NONE)
                    .u16(0);
        }
        out.bytes().endLength(mark);
    }
}
