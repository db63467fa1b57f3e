package org.dvalin.model.work;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dvalin.support.AsyncTask;
import org.dvalin.support.OrderedRun;

/**
 * Processes the items of a job in parallel, with the same results and exceptions as sequential execution.
 *
 * @param threads the thread count, from 1 to {@link #MAX_THREADS}
 * @param progress the progress listener
 */
public record Workers(int threads, Progress progress) {
    /** The maximum thread count. */
    public static final int MAX_THREADS = 1024;

    /**
     * Consumes results in order, on one thread at a time.
     *
     * @param <T> the result type
     */
    @FunctionalInterface
    public interface Sink<T> {
        /**
         * Consumes the next result.
         *
         * @param result the result of the next item
         * @throws IOException if the result cannot be written, which aborts the job
         */
        void accept(T result) throws IOException;
    }

    public Workers {
        if (threads < 1 || threads > MAX_THREADS) {
            throw new IllegalArgumentException("threads must be from 1 to " + MAX_THREADS + ", got " + threads);
        }
    }

    /**
     * Returns the default settings.
     *
     * @return one thread per available processor, up to {@link #MAX_THREADS}, without a progress listener
     */
    public static Workers onAllCores() {
        return new Workers(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()), Progress.NONE);
    }

    /**
     * Maps each item and passes the results to {@code sink} in item order. Workers run a bounded number of items ahead
     * of the sink. If items fail, the exception of the one with the lowest index is thrown.
     *
     * @param worker creates one function per thread, which may reuse buffers across items
     */
    public <I, T> void stream(
            String stage, List<I> items, Supplier<? extends Function<? super I, ? extends T>> worker, Sink<T> sink)
            throws IOException {
        OrderedRun.ResultConsumer<T> consumer = (index, result) -> {
            sink.accept(result);
            progress.report(stage, index + 1L, items.size());
        };
        new OrderedRun<I, T>(threads, stage, items, worker, consumer).run();
    }

    /** Maps each item, and returns the results in order. */
    public <I, T> List<T> map(
            String stage, List<I> items, Supplier<? extends Function<? super I, ? extends T>> worker) {
        List<T> results = new ArrayList<>(items.size());
        try {
            this.<I, T>stream(stage, items, worker, results::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return results;
    }

    /** Runs an action on each item. */
    public <I> void forEach(String stage, List<I> items, Supplier<? extends Consumer<? super I>> worker) {
        this.<I, I>map(stage, items, () -> {
            Consumer<? super I> action = worker.get();
            return item -> {
                action.accept(item);
                return item;
            };
        });
    }

    /** Starts a single-threaded task concurrently with the caller. If {@code threads} is 1, it runs synchronously. */
    public <T> AsyncTask<T> submitAsync(Supplier<T> job) {
        return new AsyncTask<>(job, threads > 1);
    }
}
