package org.dvalin.unwind.capture;

import static org.dvalin.formats.capture.Perf.*;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.SpillBuffer;

/** Iterates over the records of a recording, and decompresses those written by {@code perf record -z}. */
final class PerfRecordScanner {
    private static final int HEADER_SIZE = 8;
    /** Real recordings have compression ratios in the tens or hundreds. */
    private static final int MAX_EXPANSION_RATIO = 4096;

    /** Receives a record, with the cursor at its body and limited to it. */
    interface Visitor {
        void visit(int type, int misc, Cursor body);
    }

    private final List<ByteSource> compressed = new ArrayList<>();

    /** Visits the uncompressed records and defers the compressed ones. Throws at the first error. */
    void scan(Cursor in, Visitor visitor) {
        long limit = in.limit();
        while (in.hasMore()) {
            int type = in.i32();
            int misc = in.u16();
            int size = in.u16();
            if (size < HEADER_SIZE || size - HEADER_SIZE > in.remaining()) {
                throw in.error("a record is truncated or corrupt");
            }
            long end = in.position() + size - HEADER_SIZE;
            in.limit(end);
            long trailing = 0;
            switch (type) {
                case PERF_RECORD_HEADER_TRACING_DATA -> trailing = in.u32();
                case PERF_RECORD_AUXTRACE -> trailing = in.u64();
                case PERF_RECORD_COMPRESSED -> deferCompressed(in.remaining(), in);
                case PERF_RECORD_COMPRESSED2 -> deferCompressed(in.u64(), in);
                default -> visitor.visit(type, misc, in);
            }
            in.limit(limit).seek(end).skip(trailing);
        }
    }

    private void deferCompressed(long size, Cursor in) {
        compressed.add(in.source().slice(in.source().name(), in.position(), in.requireCount(size, 1)));
    }

    boolean hasCompressed() {
        return !compressed.isEmpty();
    }

    /** Appends the deferred records. They are chunks of one zstd stream, which perf never terminates. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream requires an Enumeration.
    void decompress(SpillBuffer output) throws IOException {
        long maxSize = MAX_EXPANSION_RATIO
                * compressed.stream().mapToLong(ByteSource::size).sum();
        Iterator<ByteSource> chunks = compressed.iterator();
        InputStream joined = new SequenceInputStream(new Enumeration<InputStream>() {
            @Override
            public boolean hasMoreElements() {
                return chunks.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return new ByteArrayInputStream(chunks.next().toArray());
            }
        });
        ByteSource file = compressed.get(0);
        try (InputStream in = new ZstdInputStreamNoFinalizer(joined).setContinuous(true)) {
            for (byte[] chunk = readChunk(in, file); chunk.length > 0; chunk = readChunk(in, file)) {
                if (output.size() > maxSize) {
                    throw new BadInputException(file, "expands past the limit of " + MAX_EXPANSION_RATIO + " times");
                }
                output.append(ByteSource.of(file.name(), chunk));
            }
        }
    }

    private static byte[] readChunk(InputStream in, ByteSource file) {
        try {
            return in.readNBytes(1 << 16);
        } catch (IOException e) {
            throw new BadInputException(file, "corrupt compressed data: " + e.getMessage());
        }
    }
}
