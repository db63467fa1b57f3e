package org.dvalin.writer.codeview.pdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The MSF container (LLVM's "The MSF File Format"), with blocks of 4,096 bytes. */
class MsfWriterTest {
    private static final int BLOCK_SIZE = 4096;

    @TempDir
    Path directory;

    private ByteBuffer file;

    /** Writes the streams, last first. A null stream is never written. */
    private void writeStreams(byte[]... streams) throws IOException {
        Path path = directory.resolve("out.pdb");
        try (FileChannel out = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            MsfWriter writer = new MsfWriter(out);
            for (int index = streams.length - 1; index >= 0; index--) {
                if (streams[index] != null) {
                    writer.write(index, new ByteSink().bytes(streams[index]));
                }
            }
            writer.finish();
        }
        file = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private byte[] readBlock(int index) {
        return Arrays.copyOfRange(file.array(), index * BLOCK_SIZE, (index + 1) * BLOCK_SIZE);
    }

    /** Follows BlockMapAddr to the blocks of the stream directory. */
    private byte[] readDirectory() {
        ByteSink blocks = new ByteSink();
        for (int offset = file.getInt(52) * BLOCK_SIZE; blocks.size() < file.getInt(44); offset += 4) {
            blocks.bytes(readBlock(file.getInt(offset)));
        }
        return Arrays.copyOf(blocks.toArray(), file.getInt(44));
    }

    @Test
    void writesSuperblock() throws IOException {
        writeStreams(new byte[1]);
        assertBytes(readBlock(0), """
                'Microsoft C/C++ MSF 7.00' 0d0a1a 'DS' 000000
                00100000 01000000  # BlockSize, FreeBlockMapBlock
                06000000           # NumBlocks: this, two free block maps, the stream, the directory, the block map
                0c000000 00000000  # NumDirectoryBytes, reserved
                05000000 00*4040   # BlockMapAddr
                """);
        assertThat(file.capacity()).isEqualTo(6 * BLOCK_SIZE);
    }

    @Test
    void directoryListsSizesThenBlocksInStreamOrder() throws IOException {
        writeStreams(HexListing.parse("aa*4096"), null, HexListing.parse("bb*4097"));
        assertBytes(readDirectory(), """
                03000000 00100000 00000000 01100000  # count and sizes
                05000000                             # stream 0
                03000000 04000000                    # stream 2, which was written first
                """);
        assertBytes(readBlock(4), "bb 00*4095");
        assertBytes(readBlock(5), "aa*4096");
    }

    @Test
    void onlyBlocksPastEndOfFileAreFree() throws IOException {
        writeStreams(new byte[6 * BLOCK_SIZE]);
        assertBytes(readBlock(1), "00 f8 ff*4094  # 11 blocks are used");
    }

    @Test
    void streamSkipsFreeBlockMapsOfSecondInterval() throws IOException {
        byte[] stream = new byte[4095 * BLOCK_SIZE];
        stream[4094 * BLOCK_SIZE] = 0x77;
        writeStreams(stream);
        byte[] streamDirectory = readDirectory();
        assertBytes(
                Arrays.copyOfRange(streamDirectory, streamDirectory.length - 12, streamDirectory.length),
                "ff0f0000 00100000 03100000  # blocks 4095, 4096 and 4099");
        assertBytes(readBlock(4099), "77 00*4095");
        assertBytes(readBlock(4097), "ff*4096  # the map of blocks 32,768 and up");
    }
}
