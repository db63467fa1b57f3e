package org.dvalin.unwind.capture;

import static org.dvalin.formats.capture.Perf.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.SpillBuffer;
import org.dvalin.model.Architecture;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.capture.Mapping.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The samples of a {@code perf.data}, in time order. Each CPU fills its own buffer, so the file is not sorted. One pass
 * indexes the records, and replaying them assigns each sample the mappings of its process at that time. A sample's
 * registers and stack are not read until it is walked.
 */
final class PerfRecording implements Capture {
    private static final String KERNEL = "[kernel.kallsyms]";
    private static final int NO_PROCESS = -1;

    /** The location of a sample's fields after its time, and the state of its process at that time. */
    record Sample(SampleLocation location, long time, int threadId, String threadName, AddressSpace space) {}

    record SampleLocation(ByteSource source, long start, long end, int event, long ip, int mode) {}

    private record TimedAction(long time, Runnable effect) {}

    private final ByteSource file;
    private final ReaderContext context;
    private final PerfHeader header;
    private final SpillBuffer decompressed;
    private final List<TimedAction> timeline = new ArrayList<>();
    private final Map<Integer, AddressSpace> spaces = new HashMap<>();
    private final Map<Integer, String> threadNames = new HashMap<>();
    private final List<Sample> samples = new ArrayList<>();
    /** The user call chains that the kernel wrote on return to user mode, by cookie: a count, then the addresses. */
    private final Map<Long, ByteSource> deferredCallChains = new HashMap<>();

    private @Nullable Mapping kernel;
    private long lostCount;

    private PerfRecording(ByteSource file, ReaderContext context) {
        this.file = file;
        this.context = context;
        header = new PerfHeader(file, context.warnings());
        decompressed = new SpillBuffer(file + ": compressed records", Path.of(System.getProperty("java.io.tmpdir")));
    }

    static PerfRecording read(ByteSource file, ReaderContext context) throws IOException {
        PerfRecording recording = new PerfRecording(file, context);
        try {
            recording.buildIndex();
            return recording;
        } catch (IOException | RuntimeException e) {
            recording.close();
            throw e;
        }
    }

    private void buildIndex() throws IOException {
        List<BadInputException> errors = new ArrayList<>();
        PerfRecordScanner records = new PerfRecordScanner();
        scan(records, header.openData(), errors);
        if (records.hasCompressed()) {
            try {
                records.decompress(decompressed);
            } catch (BadInputException e) {
                errors.add(e);
            }
            scan(new PerfRecordScanner(), decompressed.getContents().cursor(), errors);
        }
        timeline.sort(Comparator.comparingLong(TimedAction::time));
        timeline.forEach(action -> action.effect().run());
        timeline.clear();
        if (samples.isEmpty()) {
            throw errors.isEmpty() ? new BadInputException(file, "contains no samples") : errors.get(0);
        }
        errors.forEach(error -> context.warnings().accept(error.getMessage() + "; the records after it are missing"));
        if (lostCount != 0) {
            context.warnings()
                    .accept(file + ": perf lost " + Long.toUnsignedString(lostCount) + " records while recording");
        }
    }

    private void scan(PerfRecordScanner records, Cursor in, List<BadInputException> errors) {
        try {
            records.scan(in, this::indexRecord);
        } catch (BadInputException e) {
            errors.add(e);
        }
    }

    private void indexRecord(int type, int misc, Cursor in) {
        switch (type) {
            case PERF_RECORD_SAMPLE -> indexSample(misc, in);
            case PERF_RECORD_MMAP, PERF_RECORD_MMAP2 -> indexMapping(type, misc, in);
            case PERF_RECORD_COMM -> indexComm(misc, in);
            case PERF_RECORD_FORK -> indexFork(misc, in);
            case PERF_RECORD_CALLCHAIN_DEFERRED ->
                deferredCallChains.put(in.u64(), in.source().slice(in.source().name(), in.position(), in.remaining()));
            case PERF_RECORD_LOST -> lostCount += in.skip(8).u64();
            case PERF_RECORD_HEADER_ATTR -> header.addEvent(PerfEvent.read(in), in);
            case PERF_RECORD_HEADER_FEATURE -> header.readFeature(in.u64(), in);
            case PERF_RECORD_HEADER_BUILD_ID -> header.readBuildId(misc, in);
            default -> {}
        }
    }

    private void indexSample(int misc, Cursor in) {
        int index = header.findSampleEvent(in);
        PerfEvent event = header.getEvent(index);
        in.skip(event.computeSize(PERF_SAMPLE_IDENTIFIER));
        long ip = event.has(PERF_SAMPLE_IP) ? in.u64() : 0;
        int process = event.has(PERF_SAMPLE_TID) ? in.i32() : NO_PROCESS;
        int thread = event.has(PERF_SAMPLE_TID) ? in.i32() : NO_PROCESS;
        long time = event.has(PERF_SAMPLE_TIME) ? in.u64() : -1;
        SampleLocation location = new SampleLocation(
                in.source(), in.position(), in.limit(), index, ip, misc & PERF_RECORD_MISC_CPUMODE_MASK);
        timeline.add(new TimedAction(Math.max(0, time), () -> {
            String name = threadNames.getOrDefault(thread, thread == 0 ? "swapper" : "");
            samples.add(new Sample(location, time, thread, name, getAddressSpace(process)));
        }));
    }

    private void indexMapping(int type, int misc, Cursor in) {
        long time = readTime(in);
        int process = in.i32();
        long start = in.skip(4).u64();
        long end = start + in.u64();
        long offset = in.u64();
        byte[] identity = type == PERF_RECORD_MMAP2 ? in.bytes(32) : null;
        String buildId = identity == null || (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) == 0 || identity[0] == 0
                ? null
                : PerfHeader.formatBuildId(Arrays.copyOfRange(identity, 4, 24), identity[0]);
        String path = in.string();
        if ((misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL) {
            if (path.startsWith(KERNEL)) {
                String id = buildId == null ? header.findBuildId(KERNEL) : buildId;
                kernel = new Mapping(Kind.KERNEL, start, end, offset, path, id, null);
            }
        } else if (start < end && (misc & PERF_RECORD_MISC_MMAP_DATA) != 0) {
            timeline.add(new TimedAction(
                    time, () -> spaces.put(process, getAddressSpace(process).unload(start, end))));
        } else if (start < end) {
            timeline.add(new TimedAction(time, () -> load(process, createMapping(start, end, offset, path, buildId))));
        }
    }

    private Mapping createMapping(long start, long end, long offset, String path, @Nullable String buildId) {
        if (!path.equals("[vdso]") && (!path.startsWith("/") || path.startsWith("//anon"))) {
            return Mapping.anonymous(start, end);
        }
        String id = buildId == null ? header.findBuildId(path) : buildId;
        return new Mapping(Kind.ELF, start, end, offset, CoreMappings.stripDeletedSuffix(path), id, null);
    }

    private void load(int process, Mapping mapping) {
        spaces.put(
                process,
                getAddressSpace(process)
                        .load(mapping.start(), mapping.end(), context.modules().apply(mapping)));
    }

    private void indexComm(int misc, Cursor in) {
        long time = readTime(in);
        int process = in.i32();
        int thread = in.i32();
        String name = in.string();
        timeline.add(new TimedAction(time, () -> {
            threadNames.put(thread, name);
            if ((misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
                spaces.remove(process);
            }
        }));
    }

    private void indexFork(int misc, Cursor in) {
        long time = readTime(in);
        int process = in.i32();
        int parentProcess = in.i32();
        int thread = in.i32();
        int parentThread = in.i32();
        timeline.add(new TimedAction(time, () -> {
            threadNames.put(thread, threadNames.getOrDefault(parentThread, ""));
            // perf sets this flag on the records that it synthesizes for processes that were already running.
            if (process != parentProcess && (misc & PERF_RECORD_MISC_FORK_EXEC) == 0) {
                spaces.put(process, getAddressSpace(parentProcess));
            }
        }));
    }

    private long readTime(Cursor in) {
        int fromEnd = header.findRecordEvent(in).getTimeOffsetFromEnd();
        long start = in.position();
        long time = fromEnd == 0 ? 0 : in.seek(in.limit() - fromEnd).u64();
        in.seek(start);
        return time;
    }

    private AddressSpace getAddressSpace(int process) {
        return spaces.getOrDefault(process, AddressSpace.EMPTY);
    }

    @Override
    public int getStackCount() {
        return samples.size();
    }

    @Override
    public boolean isSampled() {
        return true;
    }

    @Override
    public @Nullable Mapping kernel() {
        return kernel;
    }

    @Override
    public IntFunction<@Nullable WalkResult> newWalker() {
        Architecture architecture = header.detectArchitecture();
        SampleWalker walker = new SampleWalker(header, architecture, deferredCallChains, context.warnings());
        return index -> {
            try {
                return walker.walk(samples.get(index));
            } catch (BadInputException e) {
                context.warnings().accept(file + ": some samples are corrupt and were omitted");
                return null;
            }
        };
    }

    @Override
    public void close() throws IOException {
        decompressed.close();
    }
}
