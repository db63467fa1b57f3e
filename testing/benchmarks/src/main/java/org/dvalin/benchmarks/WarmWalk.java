package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.dvalin.model.Architecture;
import org.dvalin.testing.SavedStack;
import org.dvalin.unwind.DwarfWalker;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The JMH half of {@link WalkBenchmark}: one whole walk of a saved stack. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class WarmWalk {
    @Param("")
    public String directory;

    @Param("true")
    public boolean framePointerCache;

    private final StackTrace trace = new StackTrace(64);
    private SavedStack stack;
    private DwarfWalker walker;

    @Setup
    public void loadStack() throws IOException {
        stack = new SavedStack(Path.of(directory));
        walker = framePointerCache
                ? new DwarfWalker(Architecture.X86_64)
                : DwarfWalker.withoutFramePointerCache(Architecture.X86_64);
    }

    @Benchmark
    public WalkEnd walk() {
        return stack.walk(walker, trace);
    }

    @TearDown
    public void checkFrames() throws IOException {
        stack.close();
        if (!Arrays.equals(trace.toArray(), stack.getAddresses())) {
            throw new IllegalStateException("the frames are not those that libunwind found");
        }
    }
}
