package org.dvalin.formats.macho;

import static org.dvalin.formats.macho.MachO.FAT_MAGIC;
import static org.dvalin.formats.macho.MachO.FAT_MAGIC_64;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/** Selects one slice of a universal binary ({@code fat_header} and {@code fat_arch}). */
final class UniversalHeader {
    /** A class file has the same magic number, followed by a version of at least this value. */
    private static final int MIN_CLASS_FILE_VERSION = 45;

    private UniversalHeader() {}

    static boolean isUniversal(ByteSource file) {
        if (file.size() < 8) {
            return false;
        }
        Cursor in = file.cursor();
        int magic = Integer.reverseBytes(in.i32());
        return (magic == FAT_MAGIC || magic == FAT_MAGIC_64) && readUnsigned(in, false) < MIN_CLASS_FILE_VERSION;
    }

    private record Slice(Architecture architecture, ByteSource bytes) {}

    static List<Architecture> listArchitectures(ByteSource file) {
        return findSlices(file, null).stream().map(Slice::architecture).toList();
    }

    private static List<Slice> findSlices(ByteSource file, @Nullable Architecture requested) {
        Cursor in = file.cursor();
        boolean isWide = Integer.reverseBytes(in.i32()) == FAT_MAGIC_64;
        List<Slice> matches = new ArrayList<>();
        for (long count = readUnsigned(in, false); count > 0; count--) {
            Architecture architecture = MachOFile.toArchitecture(Integer.reverseBytes(in.i32()));
            long offset = readUnsigned(in.skip(4), isWide);
            long size = readUnsigned(in, isWide);
            in.skip(isWide ? 8 : 4);
            if (architecture != null && (requested == null || requested == architecture)) {
                matches.add(new Slice(architecture, file.slice(file.name(), offset, size)));
            }
        }
        if (matches.isEmpty()) {
            throw new BadInputException(
                    file,
                    "the universal binary has no slice for " + (requested == null ? "X86_64 or AARCH64" : requested));
        }
        return matches;
    }

    /** The same address has other code in each slice, so one is never selected by default from several. */
    static ByteSource selectSlice(ByteSource file, @Nullable Architecture requested) {
        List<Slice> matches = findSlices(file, requested);
        if (matches.size() > 1) {
            throw new BadInputException(
                    file, "a universal binary with " + matches.size() + " slices; select one with --arch");
        }
        return matches.get(0).bytes();
    }

    private static long readUnsigned(Cursor in, boolean isWide) {
        return isWide ? Long.reverseBytes(in.u64()) : Integer.toUnsignedLong(Integer.reverseBytes(in.i32()));
    }
}
