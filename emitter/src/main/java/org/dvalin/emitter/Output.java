package org.dvalin.emitter;

import java.io.IOException;

/**
 * An output format and destination, such as an ELF object at a path.
 *
 * @param <R> the result type of {@link #write}
 */
@FunctionalInterface
public interface Output<R> {
    /**
     * Encodes and writes the debug info. {@link Emitter#emit} calls this method.
     *
     * @param emission the program, its units and the emitter's options
     * @return the output-specific result
     * @throws IOException if a file cannot be read or written
     */
    R write(Emission emission) throws IOException;
}
