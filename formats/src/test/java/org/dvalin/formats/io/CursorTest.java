package org.dvalin.formats.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.dvalin.formats.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CursorTest {
    @TempDir
    Path directory;

    @Test
    void valuesRoundTripAcrossWindowBoundaries() throws IOException {
        long[] values =
                new Random(1).longs(20_000).map(value -> value >> (value & 63)).toArray();
        ByteSink out = new ByteSink();
        for (long value : values) {
            out.uleb(value).sleb(value).u64(value).string("名" + value).u16((int) value);
        }
        try (InputFile file = InputFile.open(Files.write(directory.resolve("values"), out.toArray()))) {
            Cursor in = file.bytes().cursor();
            for (long value : values) {
                assertThat(new long[] {in.uleb(), in.sleb(), in.u64()}).containsOnly(value);
                assertThat(in.string()).isEqualTo("名" + value);
                assertThat(in.u16()).isEqualTo(value & 0xffff);
            }
            assertThat(in.hasMore()).isFalse();
        }
    }

    @Test
    void offsetsPastFourGibibytesAreRead() throws IOException {
        Path path = directory.resolve("sparse");
        try (RandomAccessFile sparse = new RandomAccessFile(path.toFile(), "rw")) {
            sparse.seek(5L << 30);
            sparse.write(new byte[] {1, 2, 3, 4});
        }
        try (InputFile file = InputFile.open(path)) {
            assertThat(file.bytes().loadIntoMemory().cursor(5L << 30).u32()).isEqualTo(0x04030201);
        }
    }

    @Test
    void readPastLimitReportsSourceAndOffset() {
        Cursor in = ByteSource.of("app: .debug_info", new byte[16]).cursor(6).limit(8);

        assertThatThrownBy(in::u32)
                .isInstanceOf(BadInputException.class)
                .hasMessage("app: .debug_info+0x6: truncated: the data ends at 0x8");
        assertThatThrownBy(() -> in.bytes(Integer.MAX_VALUE)).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> in.skip(-1)).isInstanceOf(BadInputException.class);
    }
}
