package org.dvalin.unwind.capture;

import java.util.Map;
import java.util.TreeMap;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.unwind.Memory;
import org.jspecify.annotations.Nullable;

/** The memory ranges of a core or minidump. Not thread-safe. */
final class DumpMemory implements Memory {
    private record Region(long start, long end, long fileOffset) {}

    private final ByteSource file;
    private final Cursor in;
    private final TreeMap<Long, Region> regions = new TreeMap<>();
    private Region lastRegion = new Region(0, 0, 0);
    private boolean truncated;

    DumpMemory(ByteSource file) {
        this.file = file;
        in = file.cursor();
    }

    /** Adds the part of a range that the file contains. The ranges of a minidump may overlap or repeat. */
    void addRegion(long start, long fileOffset, long size) {
        long availableSize = fileOffset < 0 || size < 0 ? 0 : Math.max(0, Math.min(size, file.size() - fileOffset));
        truncated |= availableSize != size;
        long end = start + availableSize;
        Region first = findRegion(start);
        if (end > start && (first == null || first.end < end)) {
            regions.subMap(start, end).values().removeIf(inner -> inner.end <= end);
            regions.put(start, new Region(start, end, fileOffset));
        }
    }

    /** Whether any range extends past the end of the file. */
    boolean isTruncated() {
        return truncated;
    }

    /** Returns the bytes from {@code address} to the end of its range; empty if the dump lacks the address. */
    ByteSource sliceFrom(long address) {
        String name = file + ": memory at 0x" + Long.toHexString(address);
        Region region = findRegion(address);
        return region == null
                ? ByteSource.empty(name)
                : file.slice(name, region.fileOffset + address - region.start, region.end - address);
    }

    private @Nullable Region findRegion(long address) {
        if (address < lastRegion.start || address >= lastRegion.end) {
            Map.Entry<Long, Region> floor = regions.floorEntry(address);
            if (floor == null || address >= floor.getValue().end) {
                return null;
            }
            lastRegion = floor.getValue();
        }
        return lastRegion;
    }

    @Override
    public boolean hasWord(long address) {
        Region region = findRegion(address);
        return region != null && region.end - address >= Long.BYTES;
    }

    @Override
    public long word(long address) {
        Region region = findRegion(address);
        return region == null
                ? 0
                : in.seek(region.fileOffset + address - region.start).u64();
    }

    @Override
    public long stackEnd(long stackPointer) {
        Region region = findRegion(stackPointer);
        return region == null ? stackPointer : region.end;
    }
}
