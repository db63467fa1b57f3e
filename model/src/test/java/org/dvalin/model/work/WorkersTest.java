package org.dvalin.model.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private static final List<Integer> ITEMS =
            IntStream.range(0, 20_000).boxed().toList();

    private final Workers workers = new Workers(4, Progress.NONE);

    @Test
    void resultsAndProgressArriveInOrder() {
        List<Long> progress = new ArrayList<>();
        Workers observed = new Workers(4, (stage, done, total) -> progress.add(done));
        assertThat(observed.<Integer, Integer>map("test", ITEMS, () -> item -> item))
                .isEqualTo(ITEMS);
        assertThat(progress).isSorted().hasSize(ITEMS.size()).endsWith(20_000L);
    }

    @Test
    void throwsFailureWithLowestIndexEvenIfItOccursLast() {
        CompletableFuture<Boolean> laterFailed = new CompletableFuture<>();
        assertThatThrownBy(() -> workers.<Integer>forEach("test", ITEMS, () -> item -> {
                    if (item == 5 ? laterFailed.join() : item == 9 && laterFailed.complete(true)) {
                        throw new IllegalStateException("item " + item);
                    }
                }))
                .hasMessage("item 5");
    }

    @Test
    void lookaheadIsBounded() throws IOException {
        AtomicInteger started = new AtomicInteger();
        workers.<Integer, Integer>stream(
                "test",
                ITEMS,
                () -> item -> {
                    started.incrementAndGet();
                    return item;
                },
                item -> {
                    LockSupport.parkNanos(item == 0 ? 50_000_000 : 0);
                    assertThat(started.get() - item).isLessThanOrEqualTo(1024);
                });
    }

    @Test
    void sinkFailureAbortsRun() {
        assertThatThrownBy(() -> workers.<Integer, Integer>stream("test", ITEMS, () -> item -> item, item -> {
                    throw new IOException("disk full at " + item);
                }))
                .isInstanceOf(IOException.class)
                .hasMessage("disk full at 0");
    }

    @Test
    void nullResultFailsInsteadOfDeadlocking() {
        assertThatThrownBy(() -> workers.<Integer, Integer>map("test", ITEMS, () -> item -> item == 3 ? null : item))
                .hasMessage("worker returned null");
    }

    @Test
    void emptyInputYieldsNoResults() {
        assertThat(workers.<Integer, Integer>map("test", List.of(), () -> item -> item))
                .isEmpty();
    }
}
