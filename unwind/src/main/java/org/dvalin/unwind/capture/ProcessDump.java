package org.dvalin.unwind.capture;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.Memory;
import org.dvalin.unwind.Registers;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.Walker;
import org.jspecify.annotations.Nullable;

/** A process snapshot from a core file or a minidump. */
record ProcessDump(List<StoppedThread> threads, AddressSpace space, Memory memory, Supplier<Walker> walkers)
        implements Capture {
    /** Twice the number of frames that fit in an 8 MiB stack, so that a stack overflow is shown completely. */
    static final int MAX_DEPTH = 1 << 20;

    /** A trace of the maximum depth takes 9 MiB, so it is allocated only for a thread that needs it. */
    private static final int DEFAULT_DEPTH = 1 << 12;

    record StoppedThread(long id, String name, String event, Registers registers) {}

    @Override
    public int getStackCount() {
        return threads.size();
    }

    @Override
    public boolean isSampled() {
        return false;
    }

    @Override
    public IntFunction<@Nullable WalkResult> newWalker() {
        Walker walker = walkers.get();
        StackTrace defaultTrace = new StackTrace(DEFAULT_DEPTH);
        return index -> {
            StoppedThread thread = threads.get(index);
            StackTrace trace = defaultTrace;
            WalkEnd end = walker.walk(space, thread.registers(), memory, trace);
            if (end == WalkEnd.DEPTH_LIMIT) {
                trace = new StackTrace(MAX_DEPTH);
                end = walker.walk(space, thread.registers(), memory, trace);
            }
            return new WalkResult(thread.id(), thread.name(), thread.event(), -1, space, null, trace, end);
        };
    }
}
