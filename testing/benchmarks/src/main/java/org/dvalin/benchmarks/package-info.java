/** What {@code scripts/benchmark} runs. To add one, implement {@link Benchmark} and list it in {@link Benchmarks}. */
@NullMarked
package org.dvalin.benchmarks;

import org.jspecify.annotations.NullMarked;
