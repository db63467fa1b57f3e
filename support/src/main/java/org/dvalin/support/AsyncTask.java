package org.dvalin.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * A task that runs concurrently with the thread that submitted it. Closing it awaits completion, so it cannot outlive
 * the files it uses.
 */
public final class AsyncTask<T> implements AutoCloseable {
    private final CompletableFuture<T> future;

    public AsyncTask(Supplier<T> job, boolean onOwnThread) {
        future = CompletableFuture.supplyAsync(
                job, onOwnThread ? task -> new Thread(task, "dvalin-async-task").start() : Runnable::run);
    }

    /** Waits for the task, and returns its result or rethrows its exception. */
    public T awaitResult() {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    @Override
    public void close() {
        future.handle((result, failure) -> true).join();
    }
}
