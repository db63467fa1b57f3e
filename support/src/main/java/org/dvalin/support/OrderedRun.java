package org.dvalin.support;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Maps items in parallel and delivers the results in order. There is no dedicated consumer thread: the worker that
 * completes the next item calls the sink.
 */
public final class OrderedRun<I, T> {
    /** Receives the results in item order, on one thread at a time. */
    public interface ResultConsumer<T> {
        void accept(int index, T result) throws IOException;
    }

    /** Lets other threads proceed while one processes a large item, and bounds the number of buffered results. */
    private static final int ITEMS_AHEAD_PER_THREAD = 256;

    private final int threadCount;
    private final String stage;
    private final List<I> items;
    private final Supplier<? extends Function<? super I, ? extends T>> worker;
    private final ResultConsumer<T> sink;

    private final Map<Integer, T> finished = new HashMap<>();
    private int started;
    private int delivered;
    private boolean delivering;
    private int failedIndex = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    public OrderedRun(
            int threadCount,
            String stage,
            List<I> items,
            Supplier<? extends Function<? super I, ? extends T>> worker,
            ResultConsumer<T> sink) {
        this.threadCount = threadCount;
        this.stage = stage;
        this.items = items;
        this.worker = worker;
        this.sink = sink;
    }

    public void run() throws IOException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 1; i < Math.min(threadCount, items.size()); i++) {
            Thread thread = new Thread(this::processItems, "dvalin-worker-" + i);
            thread.setDaemon(true);
            thread.start();
            threads.add(thread);
        }
        processItems();
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            recordFailure(-1, e);
        }
        rethrowFailure();
    }

    private void processItems() {
        int index = -1;
        try {
            Function<? super I, ? extends T> function = worker.get();
            while ((index = claimNextItem()) >= 0) {
                for (T next = publishResult(
                                index,
                                Objects.requireNonNull(function.apply(items.get(index)), "worker returned null"));
                        next != null;
                        next = takeNextResult()) {
                    index = delivered;
                    sink.accept(index, next);
                }
            }
        } catch (Throwable e) {
            recordFailure(index, e);
        }
    }

    private synchronized int claimNextItem() throws InterruptedException {
        while (failure == null && started - delivered >= ITEMS_AHEAD_PER_THREAD * threadCount) {
            wait();
        }
        return failure == null && started < items.size() ? started++ : -1;
    }

    /** Returns a result for this thread to deliver, unless another is delivering or the next is not ready. */
    private synchronized @Nullable T publishResult(int index, T result) {
        if (delivering || index != delivered) {
            finished.put(index, result);
            return null;
        }
        delivering = true;
        return result;
    }

    private synchronized @Nullable T takeNextResult() {
        T next = finished.remove(++delivered);
        delivering = next != null;
        notifyAll();
        return next;
    }

    private synchronized void recordFailure(int index, Throwable cause) {
        if (index < failedIndex) {
            failedIndex = index;
            failure = cause;
        }
        notifyAll();
    }

    private synchronized void rethrowFailure() throws IOException {
        if (failure instanceof IOException e) {
            throw e;
        } else if (failure instanceof RuntimeException e) {
            throw e;
        } else if (failure instanceof Error e) {
            throw e;
        } else if (failure != null) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while " + stage);
        }
    }
}
