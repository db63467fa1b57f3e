package org.dvalin.unwind.capture;

import static org.dvalin.formats.capture.Perf.*;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of a {@code perf.data} (Linux, perf.data-file-format.txt). A file stores it before and after the
 * records, and a piped recording in dedicated records.
 */
final class PerfHeader {
    private static final int PIPE_HEADER_SIZE = 16;
    private static final int MAX_BUILD_ID_LENGTH = 20;
    private static final int AARCH64_PC_BIT = 32;

    private final ByteSource file;
    private final List<PerfEvent> events = new ArrayList<>();
    private final List<String> names = new ArrayList<>();
    private final Long2IntOpenHashMap eventById = new Long2IntOpenHashMap();
    private final Map<String, String> buildIds = new HashMap<>();
    private @Nullable String machine;
    private long dataStart = PIPE_HEADER_SIZE;
    private long dataEnd;

    PerfHeader(ByteSource file, Consumer<String> warnings) {
        this.file = file;
        dataEnd = file.size();
        Cursor in = file.cursor(8);
        if (in.u64() == PIPE_HEADER_SIZE) {
            return;
        }
        readEvents(in.u64(), in.u64(), in.u64());
        dataStart = in.u64();
        long size = in.u64();
        BitSet features = BitSet.valueOf(in.skip(16).bytes(HEADER_FEAT_BITS / 8));
        if (features.get(HEADER_DIR_FORMAT)) {
            throw new BadInputException(file, "part of a recording made with --threads, which is not supported");
        }
        if (size == 0) {
            warnings.accept(file + ": perf did not finish this recording; its build ids are missing");
        } else if (size < 0 || size > file.size() - dataStart) {
            warnings.accept(file + ": truncated at " + file.size() + " bytes; later samples and build ids are missing");
        } else {
            dataEnd = dataStart + size;
            readFeatures(features, warnings);
        }
    }

    private void readEvents(long entrySize, long offset, long size) {
        Cursor in = file.slice(file + ": events", offset, size).cursor();
        if (entrySize < 80) {
            throw in.error("attr_size must be >= 80, got " + entrySize);
        }
        for (long position = 0; position <= size - entrySize; position += entrySize) {
            PerfEvent event = PerfEvent.read(in.seek(position));
            addEvent(event, file.slice(file + ": event ids", in.u64(), in.u64()).cursor());
        }
    }

    /** Adds an event whose records have one of the remaining ids in {@code ids}. */
    void addEvent(PerfEvent event, Cursor ids) {
        while (ids.remaining() >= Long.BYTES) {
            if (eventById.put(ids.u64(), events.size()) != 0) {
                throw ids.error("two events have the same id");
            }
        }
        events.add(event);
    }

    private void readFeatures(BitSet features, Consumer<String> warnings) {
        try {
            Cursor table = file.cursor(dataEnd);
            features.stream()
                    .forEach(feature -> readFeature(
                            feature,
                            file.slice(file + ": feature " + feature, table.u64(), table.u64())
                                    .cursor()));
        } catch (BadInputException e) {
            warnings.accept(e.getMessage() + "; build ids and the names of events may be missing");
        }
    }

    void readFeature(long feature, Cursor in) {
        if (feature == HEADER_ARCH) {
            machine = readString(in);
        } else if (feature == HEADER_EVENT_DESC) {
            long count = in.u32();
            long attributeSize = in.u32();
            for (long i = 0; i < count; i++) {
                long ids = in.skip(attributeSize).u32();
                names.add(readString(in));
                in.skip(Long.BYTES * ids);
            }
        } else if (feature == HEADER_BUILD_ID) {
            while (in.hasMore()) {
                long start = in.position();
                int misc = in.skip(4).u16();
                int size = in.u16();
                readBuildId(misc, in);
                in.seek(Math.max(in.position(), start + size));
            }
        }
    }

    void readBuildId(int misc, Cursor in) {
        byte[] id = in.skip(4).bytes(MAX_BUILD_ID_LENGTH + 4);
        int length = (misc & PERF_RECORD_MISC_BUILD_ID_SIZE) == 0 ? MAX_BUILD_ID_LENGTH : id[MAX_BUILD_ID_LENGTH];
        buildIds.put(in.string(), formatBuildId(id, length));
    }

    static String formatBuildId(byte[] padded, int length) {
        return HexFormat.of().formatHex(padded, 0, Math.min(MAX_BUILD_ID_LENGTH, length & 0xff));
    }

    private static String readString(Cursor in) {
        return in.paddedString(in.u32());
    }

    /** A cursor over the records. */
    Cursor openData() {
        return file.cursor(dataStart).limit(dataEnd);
    }

    @Nullable
    String findBuildId(String path) {
        return buildIds.get(path);
    }

    PerfEvent getEvent(int index) {
        if (index >= events.size()) {
            throw new BadInputException(file, "has records but describes no event");
        }
        return events.get(index);
    }

    String getEventName(int index) {
        return index < names.size() ? names.get(index) : "event " + index;
    }

    /** Returns the index of a sample's event. The cursor is left at the start of the sample. */
    int findSampleEvent(Cursor in) {
        int offset = getEvent(0).getIdOffset();
        return offset < 0 ? 0 : findEventByIdAt(in, in.position() + offset);
    }

    /**
     * Returns the event that determines a non-sample record's layout. If layouts differ, each record ends with its
     * event id.
     */
    PerfEvent findRecordEvent(Cursor in) {
        boolean identified = getEvent(0).sampleIdAll() && getEvent(0).has(PERF_SAMPLE_IDENTIFIER);
        return getEvent(identified ? findEventByIdAt(in, in.limit() - Long.BYTES) : 0);
    }

    private int findEventByIdAt(Cursor in, long offset) {
        long start = in.position();
        int index = eventById.get(in.seek(offset).u64());
        in.seek(start);
        return index;
    }

    /** If the file is truncated, the mask of sampled registers still distinguishes the two architectures. */
    Architecture detectArchitecture() {
        if (machine == null) {
            boolean isAArch64 = events.stream().anyMatch(event -> (event.userRegisters() >> AARCH64_PC_BIT & 1) != 0);
            return isAArch64 ? Architecture.AARCH64 : Architecture.X86_64;
        }
        return switch (machine) {
            case "x86_64" -> Architecture.X86_64;
            case "aarch64", "arm64" -> Architecture.AARCH64;
            default ->
                throw new BadInputException(file, "recorded on " + machine + "; only x86-64 and AArch64 are supported");
        };
    }
}
