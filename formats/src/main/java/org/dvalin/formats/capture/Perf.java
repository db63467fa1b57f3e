package org.dvalin.formats.capture;

/** Constants of Linux's {@code perf_event.h} and of the {@code perf.data} format, with their original names. */
public final class Perf {
    private Perf() {}

    /** {@code PERFILE2} as a little-endian word. */
    public static final long PERF_MAGIC = 0x32454c4946524550L;

    // Records
    public static final int PERF_RECORD_MMAP = 1;
    public static final int PERF_RECORD_LOST = 2;
    public static final int PERF_RECORD_COMM = 3;
    public static final int PERF_RECORD_FORK = 7;
    public static final int PERF_RECORD_SAMPLE = 9;
    public static final int PERF_RECORD_MMAP2 = 10;
    public static final int PERF_RECORD_CALLCHAIN_DEFERRED = 22;
    public static final int PERF_RECORD_HEADER_ATTR = 64;
    public static final int PERF_RECORD_HEADER_TRACING_DATA = 66;
    public static final int PERF_RECORD_HEADER_BUILD_ID = 67;
    public static final int PERF_RECORD_AUXTRACE = 71;
    public static final int PERF_RECORD_HEADER_FEATURE = 80;
    public static final int PERF_RECORD_COMPRESSED = 81;
    public static final int PERF_RECORD_COMPRESSED2 = 83;

    // A record's misc field
    public static final int PERF_RECORD_MISC_CPUMODE_MASK = 7;
    public static final int PERF_RECORD_MISC_KERNEL = 1;
    public static final int PERF_RECORD_MISC_USER = 2;
    public static final int PERF_RECORD_MISC_MMAP_DATA = 1 << 13;
    public static final int PERF_RECORD_MISC_COMM_EXEC = 1 << 13;
    public static final int PERF_RECORD_MISC_FORK_EXEC = 1 << 13;
    public static final int PERF_RECORD_MISC_MMAP_BUILD_ID = 1 << 14;
    public static final int PERF_RECORD_MISC_BUILD_ID_SIZE = 1 << 15;

    // Sample fields (perf_event_attr.sample_type)
    public static final long PERF_SAMPLE_IP = 1;
    public static final long PERF_SAMPLE_TID = 1 << 1;
    public static final long PERF_SAMPLE_TIME = 1 << 2;
    public static final long PERF_SAMPLE_ADDR = 1 << 3;
    public static final long PERF_SAMPLE_READ = 1 << 4;
    public static final long PERF_SAMPLE_CALLCHAIN = 1 << 5;
    public static final long PERF_SAMPLE_ID = 1 << 6;
    public static final long PERF_SAMPLE_CPU = 1 << 7;
    public static final long PERF_SAMPLE_PERIOD = 1 << 8;
    public static final long PERF_SAMPLE_STREAM_ID = 1 << 9;
    public static final long PERF_SAMPLE_RAW = 1 << 10;
    public static final long PERF_SAMPLE_BRANCH_STACK = 1 << 11;
    public static final long PERF_SAMPLE_REGS_USER = 1 << 12;
    public static final long PERF_SAMPLE_STACK_USER = 1 << 13;
    public static final long PERF_SAMPLE_IDENTIFIER = 1 << 16;
    public static final long PERF_SAMPLE_BRANCH_HW_INDEX = 1 << 17;
    public static final long PERF_SAMPLE_BRANCH_COUNTERS = 1 << 19;

    public static final long PERF_SAMPLE_REGS_ABI_64 = 2;

    // Fields of PERF_SAMPLE_READ (perf_event_attr.read_format)
    public static final long PERF_FORMAT_TOTAL_TIME_ENABLED = 1;
    public static final long PERF_FORMAT_TOTAL_TIME_RUNNING = 1 << 1;
    public static final long PERF_FORMAT_ID = 1 << 2;
    public static final long PERF_FORMAT_GROUP = 1 << 3;
    public static final long PERF_FORMAT_LOST = 1 << 4;

    // Markers in a call chain
    public static final long PERF_CONTEXT_KERNEL = -128;
    public static final long PERF_CONTEXT_USER = -512;
    public static final long PERF_CONTEXT_USER_DEFERRED = -640;
    public static final long PERF_CONTEXT_MAX = -4095;

    // Feature sections, which follow the data section
    public static final int HEADER_BUILD_ID = 2;
    public static final int HEADER_ARCH = 6;
    public static final int HEADER_EVENT_DESC = 12;
    public static final int HEADER_DIR_FORMAT = 24;
    public static final int HEADER_FEAT_BITS = 256;
}
