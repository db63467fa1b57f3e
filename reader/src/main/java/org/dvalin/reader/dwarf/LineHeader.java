package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.dwarf.InitialLength;
import org.dvalin.formats.io.Cursor;
import org.jspecify.annotations.Nullable;

/** The header of a unit's line program, including its file table (DWARF 5 section 6.2.4). */
public final class LineHeader {
    /** {@code PATH_MAX} on Linux. */
    private static final int MAX_PATH_LENGTH = 4096;

    final int minimumInstructionLength;
    final boolean defaultIsStatement;
    final int lineBase;
    final int lineRange;
    final byte[] operandCounts;
    final long programStart;

    private final long end;
    private final int version;
    private final int segmentSelectorSize;
    private final boolean withFiles;
    private final List<String> directories = new ArrayList<>();
    private final List<@Nullable String> files = new ArrayList<>();

    /** Reads the header for the cursor's current unit, or returns null if the unit has no line table. */
    public static @Nullable LineHeader of(DieCursor die) {
        return die.root().lineTable() == DieCursor.NO_OFFSET ? null : new LineHeader(die, true);
    }

    /** The same without the files, for a caller that only runs the program. */
    public static @Nullable LineHeader readWithoutFiles(DieCursor die) {
        return die.root().lineTable() == DieCursor.NO_OFFSET ? null : new LineHeader(die, false);
    }

    private LineHeader(DieCursor die, boolean withFiles) {
        Cursor in = die.getSectionCursor(DebugSection.LINE);
        InitialLength length =
                InitialLength.read(in.limit(in.source().size()).seek(die.root().lineTable()));
        int offsetSize = length.offsetSize();
        end = length.end();
        version = in.limit(end).u16();
        if (version < 2 || version > 5) {
            throw in.error("unknown line table version " + version);
        }
        segmentSelectorSize = version == 5 ? in.skip(1).u8() : 0;
        long headerLength = in.unsigned(offsetSize);
        programStart = in.position() + headerLength;
        minimumInstructionLength = in.u8();
        defaultIsStatement = in.skip(version >= 4 ? 1 : 0).u8() != 0;
        lineBase = (byte) in.u8();
        lineRange = in.u8();
        operandCounts = in.bytes(in.u8() - 1L);
        if (lineRange == 0) {
            throw in.error("the line table's line_range is 0");
        }
        this.withFiles = withFiles;
        if (!withFiles) {
            return;
        }
        requirePathLength(in, die.root().directory());
        if (version == 5) {
            readEntries(in, die, offsetSize, false);
            readEntries(in, die, offsetSize, true);
        } else {
            readDwarf4Entries(in);
        }
        // Counts files instead of bytes: type units share their compile unit's header and are much smaller than it, so
        // a byte count would exceed the limit.
        die.countBytesRead(DebugSection.LINE, files.size());
    }

    private void readEntries(Cursor in, DieCursor die, int offsetSize, boolean areFiles) {
        int[] entryFormat = new int[2 * in.u8()];
        for (int i = 0; i < entryFormat.length; i++) {
            entryFormat[i] = (int) in.uleb();
        }
        for (int remaining = in.requireCount(in.uleb(), 1); remaining > 0; remaining--) {
            String path = null;
            long directory = 0;
            for (int i = 0; i < entryFormat.length; i += 2) {
                int form = entryFormat[i + 1];
                if (entryFormat[i] == DW_LNCT_path && form == DW_FORM_string) {
                    path = in.string();
                } else {
                    long value = Forms.readValue(in, form, offsetSize, die.unit());
                    path = entryFormat[i] == DW_LNCT_path ? die.readIndirectString(form, value) : path;
                    directory = entryFormat[i] == DW_LNCT_directory_index ? value : directory;
                }
            }
            if (areFiles) {
                addFile(in, path, directory);
            } else {
                directories.add(path == null ? "" : requirePathLength(in, path));
            }
        }
    }

    private void readDwarf4Entries(Cursor in) {
        directories.add("");
        for (String path = in.string(); !path.isEmpty(); path = in.string()) {
            directories.add(requirePathLength(in, path));
        }
        files.add(null);
        for (String path = in.string(); !path.isEmpty(); path = in.string()) {
            readDwarf4File(in, path);
        }
    }

    void readDwarf4File(Cursor in, String path) {
        if (!withFiles) {
            return;
        }
        addFile(in, path, in.uleb());
        in.uleb();
        in.uleb();
    }

    private void addFile(Cursor in, @Nullable String name, long directory) {
        if (directory < 0 || directory >= directories.size()) {
            throw in.error("a file is in directory " + directory + ", which the line table does not have");
        }
        // Directory 0 is the compilation directory; paths remain relative to it.
        files.add(
                name == null || name.isEmpty()
                        ? null
                        : joinPath(
                                directory == 0 ? "" : directories.get((int) directory), requirePathLength(in, name)));
    }

    /** Bounds memory use: joining copies the directory and the file name, which any number of files may share. */
    private static String requirePathLength(Cursor in, String path) {
        if (path.length() > MAX_PATH_LENGTH) {
            throw in.error("a path is longer than the limit of " + MAX_PATH_LENGTH + " characters");
        }
        return path;
    }

    /** Resolves {@code path} against {@code directory}, unless it is absolute on Unix or on Windows. */
    public static String joinPath(String directory, String path) {
        boolean absolute =
                path.startsWith("/") || path.startsWith("\\") || path.startsWith(":\\", 1) || path.startsWith(":/", 1);
        return absolute || directory.isEmpty() ? path : directory + (directory.endsWith("/") ? "" : "/") + path;
    }

    /** Returns a file's path, absolute or relative to the compilation directory; null if {@code index} has no path. */
    public @Nullable String getFile(long index) {
        return index >= 0 && index < files.size() ? files.get((int) index) : null;
    }

    /** Whether {@code index} is in the file table. The file may still have no name. */
    public boolean hasFile(long index) {
        return index >= (version == 5 ? 0 : 1) && index < files.size();
    }

    /** The exclusive upper bound of file indices. */
    public int fileCount() {
        return files.size();
    }

    public int getSegmentSelectorSize() {
        return segmentSelectorSize;
    }

    public int version() {
        return version;
    }

    /** The size of the program in bytes, excluding the header. */
    public long getProgramSize() {
        return end - programStart;
    }

    /** The offset in {@code .debug_line} just past the program. */
    public long end() {
        return end;
    }
}
