package org.dvalin.benchmarks;

import java.io.IOException;
import java.util.List;

/** Measures dvalin and comparable tools in the same run. Throws if either returns a wrong result. */
interface Benchmark {
    List<MarkdownTable> run() throws IOException;
}
