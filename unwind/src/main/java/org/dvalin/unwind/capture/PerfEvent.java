package org.dvalin.unwind.capture;

import static org.dvalin.formats.capture.Perf.*;

import org.dvalin.formats.io.Cursor;

/**
 * The fields of a {@code perf_event_attr} that determine the layout of an event's records (perf_event_open(2)).
 *
 * @param sampleIdAll whether non-sample records end with the thread, the time and the event id
 */
record PerfEvent(long sampleType, long readFormat, long branchType, long userRegisters, boolean sampleIdAll) {
    private static final int SAMPLE_ID_ALL_BIT = 18;
    private static final int SIZE_WITH_USER_REGISTERS = 96;

    /** Reads an attribute block and leaves the cursor after it. */
    static PerfEvent read(Cursor in) {
        long start = in.position();
        long size = Math.max(64, in.skip(4).u32());
        long sampleType = in.skip(16).u64();
        long readFormat = in.u64();
        boolean sampleIdAll = (in.u64() >> SAMPLE_ID_ALL_BIT & 1) != 0;
        boolean hasUserRegistersField = size >= SIZE_WITH_USER_REGISTERS;
        long branchType = hasUserRegistersField ? in.seek(start + 72).u64() : 0;
        long userRegisters = hasUserRegistersField ? in.u64() : 0;
        in.seek(start + size);
        return new PerfEvent(sampleType, readFormat, branchType, userRegisters, sampleIdAll);
    }

    boolean has(long field) {
        return (sampleType & field) != 0;
    }

    /** Returns the total size of those one-word {@code fields} that the event has. */
    int computeSize(long fields) {
        return Long.BYTES * Long.bitCount(sampleType & fields);
    }

    /** The offset of the event id in a sample, or -1. */
    int getIdOffset() {
        if (has(PERF_SAMPLE_IDENTIFIER)) {
            return 0;
        }
        return has(PERF_SAMPLE_ID)
                ? computeSize(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
                : -1;
    }

    /** The distance of the time field from the end of a non-sample record, or 0 if there is none. */
    int getTimeOffsetFromEnd() {
        long after = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
        return sampleIdAll && has(PERF_SAMPLE_TIME) ? Long.BYTES + computeSize(after) : 0;
    }

    /** Moves from after a sample's time to its call chain. */
    void skipToCallChain(Cursor in) {
        in.skip(computeSize(
                PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD));
        if (has(PERF_SAMPLE_READ)) {
            int values = (readFormat & PERF_FORMAT_GROUP) == 0 ? 1 : in.requireCount(in.u64(), Long.BYTES);
            int times = Long.bitCount(readFormat & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
            int wordsPerValue = 1 + Long.bitCount(readFormat & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
            in.skip(Long.BYTES * (times + (long) values * wordsPerValue));
        }
    }

    /** Moves from after a sample's call chain to its user registers. */
    void skipToRegisters(Cursor in) {
        if (has(PERF_SAMPLE_RAW)) {
            in.skip(in.u32());
        }
        if (has(PERF_SAMPLE_BRANCH_STACK)) {
            long branches = in.requireCount(in.u64(), 24);
            in.skip((branchType & PERF_SAMPLE_BRANCH_HW_INDEX) == 0 ? 0 : Long.BYTES);
            in.skip(branches * ((branchType & PERF_SAMPLE_BRANCH_COUNTERS) == 0 ? 24 : 32));
        }
    }
}
