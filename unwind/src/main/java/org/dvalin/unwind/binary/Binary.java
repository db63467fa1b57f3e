package org.dvalin.unwind.binary;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.dvalin.unwind.UnwindTables;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.symbols.SourceFrame;
import org.jspecify.annotations.Nullable;

/** A file that contains code of a capture. Thread-safe. */
interface Binary extends Closeable {
    /** The placeholder for a file that was not found. Its addresses are file offsets. */
    Binary MISSING = new Binary() {
        @Override
        public long computeBias(Mapping mapping) {
            return mapping.start() - (mapping.kind() == Mapping.Kind.ELF ? mapping.offset() : 0);
        }

        @Override
        public List<SourceFrame> findFrames(long address) {
            return List.of();
        }
    };

    /** A runtime address minus the corresponding address in this file. */
    long computeBias(Mapping mapping);

    default @Nullable UnwindTables tables() {
        return null;
    }

    /** The inline stack at an address of this file, innermost first. */
    List<SourceFrame> findFrames(long address);

    @Override
    default void close() throws IOException {}
}
